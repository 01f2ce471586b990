// What the commands of a run did to the objects that they sent or deleted.
import { code, deepEqual, type JsonObject, withoutKeys } from '../../base';
import type { Change } from '../../cluster';
import {
  type KubeObject,
  LAST_APPLIED,
  type ObjectRef,
  type Origin,
  type Refusal,
  availabilityOf,
  within,
} from '../../kube';
import type { Outcome, Run } from '../../kubectl';
import { differences, type Fate, type FieldDifference } from '../../timeline';
import { inventoryOf, isByUser, type RunObject } from './inventory';
import { Redactor, withoutCopies, withoutSecretKeys } from './redaction';
import type { Instant } from './steps';

export interface ObjectImpact {
  readonly ref: ObjectRef;
  readonly origin: Origin | undefined;
  /** Each thing that commands did to it, once. It is `unchanged` only if none did more. */
  readonly fates: readonly Fate[];
  /** What the commands changed, not what controllers then wrote. A Secret's values are placeholders. */
  readonly fields: readonly FieldDifference[];
}

const FATES: Record<Outcome['result'], Fate> = {
  created: 'created',
  configured: 'changed',
  unchanged: 'unchanged',
  replaced: 'replaced',
  deleted: 'deleted',
  pruned: 'deleted',
  refused: 'refused',
};

export function objectsIn(run: Run): Record<string, ObjectImpact> {
  const listed = [...inventoryOf(run).byKey.values()].filter(
    ({ outcomes, owner, isPlumbing }) => outcomes.length > 0 || !(owner ?? isPlumbing),
  );
  return Object.fromEntries(listed.map((object) => [object.key, impactOn(object, run)]));
}

function impactOn(object: RunObject, run: Run): ObjectImpact {
  const { ref, outcomes } = object;
  // To replace an object, a tool deletes it first.
  const own = outcomes.filter(({ result }, i) => result !== 'deleted' || outcomes[i + 1]?.result !== 'replaced');
  const fates = [...new Set(own.map(fateOf))];
  let fields: FieldDifference[] | undefined;
  return {
    ref,
    origin: originOf(object, run),
    fates: fates.length > 1 ? fates.filter((fate) => fate !== 'unchanged') : fates,
    get fields() {
      return (fields ??= fieldsChangedBy(outcomes));
    },
  };
}

/** Where an object was last written or, if a controller made it, the template that it was made from. */
export function originOf({ outcomes, last }: RunObject, { final }: Run): Origin | undefined {
  return outcomes.findLast(({ origin }) => origin)?.origin ?? (last && final.originOf(last));
}

function fateOf(outcome: Outcome): Fate {
  return outcome.result === 'configured' && !changesObject(outcome) ? 'unchanged' : FATES[outcome.result];
}

function fieldsChangedBy(outcomes: readonly Outcome[]): FieldDifference[] {
  const redactor = new Redactor();
  const shown = (object: KubeObject): JsonObject => redactor.object(withoutCopies(object));
  return outcomes
    .filter(changesObject)
    .flatMap(({ before, after }) => (before && after ? differences(shown(before), shown(after)) : []));
}

/**
 * Whether a write left the cluster with another object than it had. kubectl says "configured" whenever it sent a patch,
 * as it does for `2000m` against a stored `2`, for a null, and for any `stringData`.
 */
export function changesObject({ result, before, after }: Pick<Outcome, 'result' | 'before' | 'after'>): boolean {
  if (result !== 'configured' || !before || !after) return result !== 'unchanged' && result !== 'refused';
  return before !== after && !deepEqual(withoutBookkeeping(before), withoutBookkeeping(after));
}

function withoutBookkeeping(object: KubeObject): object {
  const annotations = withoutKeys(object.metadata.annotations, LAST_APPLIED);
  return { ...object, metadata: { ...object.metadata, annotations, generation: 0, resourceVersion: '' } };
}

export function changesAnything(run: Run): boolean {
  const { byUid } = inventoryOf(run);
  const isNews = (change: Change): boolean => {
    const { type, before, object } = change;
    if (byUid.get(object.metadata.uid)?.isPlumbing) return false;
    if (type !== 'MODIFIED' || availabilityOf(before) !== availabilityOf(object)) return true;
    return isByUser(change) && changesObject({ result: 'configured', before, after: object });
  };
  return run.steps.some(({ changes }) => changes.some(isNews));
}

export interface RefusedWrite {
  readonly ref: ObjectRef;
  readonly at: Instant;
  /** The first field at fault. */
  readonly origin: Origin | undefined;
  /** It follows the object's name: `is refused`. */
  readonly phrase: string;
  /** A sentence for each fault. */
  readonly faults: readonly string[];
}

export function refusalsIn({ steps }: Run): RefusedWrite[] {
  return steps.flatMap(({ outcomes, startMs }, step) =>
    outcomes.flatMap((outcome) => {
      const { ref, refusal } = outcome;
      if (!refusal) return [];
      const at = { step, atMs: startMs };
      return { ref, at, origin: faultyFieldOf(outcome), phrase: refusalPhrase(refusal), faults: faultsOf(refusal) };
    }),
  );
}

export const NOT_EVICTED = 'cannot be evicted';

/** A disruption budget refuses a pod's eviction, and not the pod. */
export function refusalPhrase({ reason }: Refusal): string {
  return reason === 'disruption-budget' ? NOT_EVICTED : 'is refused';
}

export function faultyFieldOf({ origin, written, refusal }: Outcome): Origin | undefined {
  const path = refusal?.errors[0]?.path ?? refusal?.path ?? [];
  return origin && within(origin, ...(written ? withoutSecretKeys(path, written) : path));
}

export function faultsOf({ message, errors }: Refusal): string[] {
  return errors.length === 0 ? [message] : errors.map(({ field, explanation }) => `${code(field)}: ${explanation}`);
}
