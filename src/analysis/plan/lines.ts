// One change, as lines for a person to read.
import { count, duration, isJsonObject, type Json, list, truncated, withoutKeys } from '../../base';
import type { ChangeAction, ObjectChange } from './changes';
import type { Consequence } from './consequences';
import type { FieldChange } from './fields';

export interface Line {
  /** As in a diff. `!` is for harm, and `#` for a remark. */
  readonly mark: '-' | '+' | '~' | '!' | '#' | ' ';
  readonly text: string;
}

export const MARKS: Record<ChangeAction, Line['mark']> = {
  delete: '-',
  refuse: '!',
  replace: '!',
  update: '~',
  create: '+',
  leave: '#',
};
const PREDICATES: Record<ChangeAction, string> = {
  delete: 'is deleted',
  refuse: 'is refused',
  replace: 'is deleted and made anew',
  update: 'changes',
  create: 'is created',
  leave: 'leaves the files, but stays in the cluster',
};
const MILD = new Set<Consequence['type']>(['connection-dropped', 'connection-gained', 'permission-gained']);
/** A checksum, or what has been encrypted. */
const OPAQUE = /^(?:[\da-f]{64}|[A-Za-z\d+/]{80,}=*)$/;
const [FIELDS_SHOWN, TEXT_LINES_SHOWN, VALUE_WIDTH] = [8, 6, 90];

export function consequenceLine({ type, text }: Consequence): Line {
  return { mark: MILD.has(type) ? '#' : '!', text };
}

export function isOnlyRelabelled({ action, fields }: ObjectChange): boolean {
  return action === 'update' && fields.length > 0 && fields.every(({ versionLabel }) => versionLabel);
}

export function isRunHook({ action, hook }: ObjectChange): boolean {
  return !!hook && action !== 'refuse' && action !== 'delete';
}

/** `pods` says what happens to the object's pods, if anything does. */
export function changeLines(change: ObjectChange, name: string, pods: string): Line[] {
  const text = `${change.kind} ${name} ${predicateOf(change)}${pods && `: ${pods}`}`;
  return [
    { mark: isRunHook(change) ? '+' : MARKS[change.action], text },
    ...detailsOf(change).map((detail): Line => ({ mark: ' ', text: `    ${detail}` })),
  ];
}

export function predicateOf(change: ObjectChange): string {
  const { action, formerly, heldBy } = change;
  if (heldBy)
    return `stays in the cluster, terminating: its deletion waits for ${heldBy.length > 1 ? 'finalizers' : 'finalizer'} ${list(heldBy)}`;
  return isRunHook(change) ? 'is sent as a hook' : formerly ? `takes the place of ${formerly}` : PREDICATES[action];
}

/** Why it is refused, or else its first fields. */
export function detailsOf(change: ObjectChange): string[] {
  const { kind, faults = [] } = change;
  const schema = kind === 'CustomResourceDefinition' ? change.fields.filter(isInSchema) : [];
  const fields = change.fields.filter((field) => !field.versionLabel && !(schema.length > 0 && isInSchema(field)));
  const hidden = fields.length - FIELDS_SHOWN;
  return [
    ...faults,
    ...fields.slice(0, FIELDS_SHOWN).flatMap(fieldLines),
    ...(hidden > 0 ? [`and ${count(hidden, 'more field')}`] : []),
    ...(schema.length > 0 ? [schemaLine(schema)] : []),
  ];
}

const isInSchema = ({ path }: FieldChange): boolean => path.includes('.schema.openAPIV3Schema');

/** A generated schema changes in hundreds of places. What it loses matters most: the API server prunes it. */
function schemaLine(fields: readonly FieldChange[]): string {
  const lost = fields.flatMap(
    ({ path, after }) => (after === undefined && /\.properties\.([^.]+)$/.exec(path)?.[1]) || [],
  );
  const loss = lost.length > 0 ? `, and loses ${list([...new Set(lost)], 'and', FIELDS_SHOWN)}` : '';
  return `its schema changes in ${count(fields.length, 'place')}${loss}`;
}

export function describePods({ action, restarts, rollout, hook }: ObjectChange): string {
  if (!rollout || hook) return '';
  const { podsBefore, podsAfter, fewestReady, durationMs } = rollout;
  if (action === 'create') return podsAfter > 0 ? count(podsAfter, 'pod') : '';
  const scale = podsBefore === podsAfter ? [] : [`${podsBefore} → ${count(podsAfter, 'pod')}`];
  const ready = fewestReady === 0 ? 'for a time none is' : `at least ${count(fewestReady, 'stays', 'stay')}`;
  const restart = `${count(restarts, 'pod restarts', 'pods restart')} in ${duration(durationMs)}, and ${ready} ready`;
  return [...scale, ...(restarts > 0 ? [restart] : [])].join('; ');
}

function fieldLines({ label, before, after, secret }: FieldChange): string[] {
  if (secret) {
    const keys = [before, after].flatMap((value) => (isJsonObject(value) ? Object.keys(value) : []));
    const event = before === undefined ? 'added' : after === undefined ? 'removed' : 'changed';
    return [`${label}: ${event}${keys.length > 0 ? `, with ${keys.join(', ')}` : ''} (secret)`];
  }
  if (before === undefined) return [`${label}: added ${shown(withoutName(after, label))}`];
  if (after === undefined) return [`${label}: removed, was ${shown(withoutName(before, label))}`];
  if (typeof before !== 'string' || typeof after !== 'string') return [`${label}: ${shown(before)} → ${shown(after)}`];
  if (before.includes('\n') || after.includes('\n')) return [`${label}:`, ...textLines(before, after)];
  if (OPAQUE.test(before) && OPAQUE.test(after)) return [`${label}: changed`];
  const [from, to] = whereTheyDiffer(withShortDigest(before), withShortDigest(after));
  return [`${label}: ${shown(from)} → ${shown(to)}`];
}

/** The label of a list's item has its name already. */
function withoutName(value: Json | undefined, label: string): Json | undefined {
  return isJsonObject(value) && label.endsWith(']') ? withoutKeys(value, 'name') : value;
}

/** The lines that only one of two texts has. */
function textLines(before: string, after: string): string[] {
  const only = (mark: string, text: string, other: string): string[] => {
    const others = new Set(other.split('\n'));
    const lines = text.split('\n').filter((line) => !others.has(line));
    const hidden = lines.length - TEXT_LINES_SHOWN;
    const told = lines.slice(0, TEXT_LINES_SHOWN).map((line) => clipped(line.trim()));
    return [...told, ...(hidden > 0 ? [`and ${count(hidden, 'more line')}`] : [])].map((line) => `  ${mark} ${line}`);
  };
  const lines = [...only('-', before, after), ...only('+', after, before)];
  return lines.length > 0 ? lines : ['  the same lines, in another order or number'];
}

const withShortDigest = (text: string): string => text.replace(/(@sha256:[\da-f]{12})[\da-f]{52}$/, '$1…');

/** Long values lose the start that they share, such as an image's registry, so that clipping keeps the difference. */
function whereTheyDiffer(before: string, after: string): [string, string] {
  const context = VALUE_WIDTH / 3;
  let shared = 0;
  while (shared < before.length && before[shared] === after[shared]) shared++;
  if (Math.max(before.length, after.length) <= VALUE_WIDTH / 2 || shared <= context) return [before, after];
  return [`…${before.slice(shared - context)}`, `…${after.slice(shared - context)}`];
}

function shown(value: Json | undefined): string {
  const isPlain = typeof value === 'string' && /^[^\s"]+$/.test(value) && !/^(?:[\d.]+|true|false)$/.test(value);
  return clipped(isPlain ? value : JSON.stringify(value));
}

function clipped(text: string): string {
  return truncated(text, VALUE_WIDTH);
}
