import { matchesGlob } from '../base';

/** How containers behave: the keys of an `assume` line. */
export interface Behaviour {
  readonly startsMs?: number;
  readonly stopsMs?: number;
  readonly runsMs?: number;
  readonly exitCode?: number;
  /** `none` takes back an earlier line's failure. */
  readonly fails?: 'pull' | 'crash' | 'unready' | 'none';
}

export interface ImageRule {
  readonly glob: string;
  readonly behaviour: Behaviour;
}

export const DEFAULT_STARTS_MS = 400;
export const DEFAULT_STOPS_MS = 400;

/** What the rules say of an image. Later ones override earlier ones, key by key; a key that none sets is missing. */
export function behaviourOf(rules: readonly ImageRule[], image: string): Behaviour {
  return rules.reduce<Behaviour>(
    (merged, { glob, behaviour }) => (matchesGlob(glob, image) ? { ...merged, ...behaviour } : merged),
    {},
  );
}
