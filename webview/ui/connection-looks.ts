// How a connection is told, on a wire and in Details.
import type { ConnectionState } from '../../src/timeline';

type Facts = Pick<ConnectionState, 'answer' | 'change' | 'reason'>;

export const LOOK_ICONS = {
  open: 'arrow-right',
  unknown: 'question',
  blocked: 'circle-slash',
  added: 'add',
  cut: 'debug-disconnect',
  removed: 'remove',
};

export type ConnectionLook = keyof typeof LOOK_ICONS;

export const LOOK_NAMES: Record<ConnectionLook, string> = {
  open: 'open',
  unknown: 'unknown',
  blocked: 'blocked',
  added: 'added',
  cut: 'cut',
  removed: 'no longer meant',
};

/** Undefined while the connection is not meant. An unknown end alone casts no doubt on it. */
export function lookOf({ answer, change, reason }: Facts): ConnectionLook | undefined {
  if (change ?? !answer) return change;
  return answer === 'no' ? 'blocked' : answer === 'unknown' && reason !== undefined ? 'unknown' : 'open';
}

const LEADS: Partial<Record<ConnectionLook, string>> = {
  blocked: 'Blocked.',
  added: 'This change adds it.',
  cut: 'This change cuts it.',
  removed: 'This change removes it.',
};

export function describeConnection(facts: Facts): string {
  return [LEADS[lookOf(facts) ?? 'open'], facts.reason].filter(Boolean).join(' ');
}
