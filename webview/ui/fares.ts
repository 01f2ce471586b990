// How a connection is told, on a wire and in Details.
import type { ConnectionState } from '../../src/timeline';

type Facts = Pick<ConnectionState, 'answer' | 'change' | 'reason'>;

export const FARE_ICONS = {
  open: 'arrow-right',
  unknown: 'question',
  blocked: 'circle-slash',
  added: 'add',
  cut: 'debug-disconnect',
  removed: 'remove',
};

export type Fare = keyof typeof FARE_ICONS;

export const FARE_NAMES: Record<Fare, string> = {
  open: 'open',
  unknown: 'unknown',
  blocked: 'blocked',
  added: 'added',
  cut: 'cut',
  removed: 'no longer meant',
};

/** Undefined while the connection is not meant. An unknown end alone casts no doubt on it. */
export function fareOf({ answer, change, reason }: Facts): Fare | undefined {
  if (change ?? !answer) return change;
  return answer === 'no' ? 'blocked' : answer === 'unknown' && reason !== undefined ? 'unknown' : 'open';
}

const LEADS: Partial<Record<Fare, string>> = {
  blocked: 'Blocked.',
  added: 'This change adds it.',
  cut: 'This change cuts it.',
  removed: 'This change removes it.',
};

export function describeFare(facts: Facts): string {
  return [LEADS[fareOf(facts) ?? 'open'], facts.reason].filter(Boolean).join(' ');
}
