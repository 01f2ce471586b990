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
  /** `*` stands for any text, slashes included; nothing else is special. */
  readonly glob: string;
  readonly behaviour: Behaviour;
}

export const DEFAULT_STARTS_MS = 400;
export const DEFAULT_STOPS_MS = 400;

/** What the rules say of an image. Later ones override earlier ones, key by key; a key that none sets is missing. */
export function behaviourOf(rules: readonly ImageRule[], image: string): Behaviour {
  return rules.reduce<Behaviour>(
    (merged, { glob, behaviour }) => (globMatches(glob, image) ? { ...merged, ...behaviour } : merged),
    {},
  );
}

function globMatches(glob: string, text: string): boolean {
  const [head = '', ...parts] = glob.split('*');
  const tail = parts.pop();
  if (tail === undefined) return text === head;
  let position = head.length;
  for (const part of parts) {
    const found = text.indexOf(part, position);
    if (found < 0) return false;
    position = found + part.length;
  }
  return text.startsWith(head) && text.endsWith(tail) && position <= text.length - tail.length;
}
