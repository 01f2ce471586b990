// What the tool sends or prunes, object by object.
import { firstOfEach, groupBy, groupsOf, type JsonObject, memoize, shortKind } from '../../base';
import { applierOf } from '../../delivery';
import {
  isDeleting,
  isKind,
  type KubeObject,
  objectKey,
  type ObjectRef,
  refOf,
  type Refusal,
  textsAt,
  writtenRefOf,
} from '../../kube';
import type { Outcome, Run } from '../../kubectl';
import { changesObject, faultsOf } from '../impact/fates';
import { impactOf } from '../impact/impact';
import type { PodSample } from '../impact/peaks';
import type { SimulationInput } from '../input';
import { leftIn } from '../relations/left';
import { CONTENT_HASH } from '../reports/pruning';
import type { Simulation } from '../simulate';
import { CopiedSecrets } from './copied-secrets';
import { type FieldChange, fieldsBetween, shownVersions, type Versions, writtenVersions } from './fields';

/** Gravest first. To `leave` is to go from the files and stay in the cluster. */
export const ACTIONS = ['delete', 'refuse', 'replace', 'update', 'create', 'leave'] as const;
export type ChangeAction = (typeof ACTIONS)[number];

/** What happens to a workload's pods. */
export interface PodChange {
  readonly podsBefore: number;
  readonly podsAfter: number;
  readonly fewestReady: number;
  readonly durationMs: number;
}

export interface ObjectChange {
  readonly action: ChangeAction;
  /** Without its group. */
  readonly kind: string;
  readonly namespace?: string;
  readonly name: string;
  readonly fields: readonly FieldChange[];
  /** The pods that are replaced. */
  readonly restarts: number;
  /** Missing if no pod starts or stops. */
  readonly rollout?: PodChange;
  /** Why it is refused, a sentence each. */
  readonly faults?: readonly string[];
  /** The name that a generator gave to its earlier contents. `fields` then holds what differs from those. */
  readonly formerly?: string;
  /** The finalizers that keep it in the cluster although it is deleted. */
  readonly heldBy?: readonly string[];
  /** The tool runs it at each delivery. */
  readonly hook?: true;
}

/** A change, with what a plan does not print. */
export interface DetailedChange {
  readonly ref: ObjectRef;
  readonly change: ObjectChange;
  readonly refusal?: Refusal;
  /** The object before and after, without defaults or Secret values. */
  readonly versions: () => Versions;
}

export function changesIn({ input, shown, upgrade }: Simulation): DetailedChange[] {
  const context = contextOf(shown, input);
  const left = (upgrade ? leftIn(upgrade) : []).map((object) => removed('leave', refOf(object), context));
  return [...changesBy(context), ...left];
}

/** What the first command of a run does. A dry run answers as if it wrote, and stores nothing. */
export function changesByCommand(run: Run): DetailedChange[] {
  const stored = new Set(run.steps[0]?.changes.map(({ object }) => objectKey(refOf(object))));
  return changesBy(contextOf(run)).filter(({ ref, refusal }) => refusal ?? stored.has(objectKey(ref)));
}

function changesBy(context: Context): DetailedChange[] {
  const [step] = context.run.steps;
  const outcomes = [...(step?.outcomes ?? []), ...(step?.dryRuns ?? []).filter(({ refusal }) => refusal)];
  return groupsOf(outcomes, ({ ref }) => objectKey(ref))
    .flatMap((each) => changeOf(each, context) ?? [])
    .sort((a, b) => ACTIONS.indexOf(a.change.action) - ACTIONS.indexOf(b.change.action));
}

function removed(action: 'delete' | 'leave', ref: ObjectRef, context: Context): DetailedChange {
  const stored = context.storedBefore(ref);
  const before = stored && { stored, written: context.writtenBefore(ref) };
  const heldBy = action === 'delete' ? context.finalizersHolding(ref) : [];
  return {
    ref,
    change: { ...removalOf(action, ref), ...(heldBy.length > 0 && { heldBy }) },
    versions: () => context.copies.hideIn(shownVersions(before, undefined)),
  };
}

export function removalOf(action: 'delete' | 'leave', ref: ObjectRef): ObjectChange {
  return { action, ...identityOf(ref), fields: [], restarts: 0 };
}

function identityOf({ kind, namespace, name }: ObjectRef): Pick<ObjectChange, 'kind' | 'namespace' | 'name'> {
  return { kind: shortKind(kind), ...(namespace && { namespace }), name };
}

interface Context {
  readonly run: Run;
  readonly copies: CopiedSecrets;
  readonly isHook: (body: JsonObject) => boolean;
  readonly storedBefore: (ref: ObjectRef) => KubeObject | undefined;
  readonly writtenBefore: (ref: ObjectRef) => JsonObject | undefined;
  /** None if it is gone once the command has come to rest. */
  readonly finalizersHolding: (ref: ObjectRef) => readonly string[];
  /** The object that a generator made under another hash, if there is just one. */
  readonly predecessorOf: (ref: ObjectRef) => KubeObject | undefined;
}

function contextOf(run: Run, input?: SimulationInput): Context {
  const namespace = input?.delivery.namespace;
  const stored = new Map(run.start.map((object) => [objectKey(refOf(object)), object]));
  const bodies = input?.baseline.type === 'manifests' ? input.baseline.manifests.map(({ body }) => body) : [];
  const written = new Map(bodies.map((body) => [objectKey(writtenRefOf(body, namespace)), body]));
  const stemOf = (ref: ObjectRef): string => objectKey({ ...ref, name: ref.name.replace(CONTENT_HASH, '') });
  const generated = groupBy(
    run.start.filter(({ metadata }) => CONTENT_HASH.test(metadata.name)),
    (object) => stemOf(refOf(object)),
  );
  return {
    run,
    copies: CopiedSecrets.in(run),
    isHook: (body) => !!input && applierOf(input.delivery).isHook(body),
    storedBefore: (ref) => stored.get(objectKey(ref)),
    writtenBefore: (ref) => written.get(objectKey({ ...ref, namespace: ref.namespace ?? namespace })),
    finalizersHolding(ref) {
      const change = lastChangesIn(run).get(objectKey(ref));
      const object = change ? change.type !== 'DELETED' && change.object : stored.get(objectKey(ref));
      if (!object || !isDeleting(object)) return [];
      return [
        ...(object.metadata.finalizers ?? []),
        ...(isKind(object, 'Namespace') ? textsAt(object, 'spec', 'finalizers') : []),
      ];
    },
    predecessorOf(ref) {
      const [only, other] = (CONTENT_HASH.test(ref.name) && generated.get(stemOf(ref))) || [];
      return other ? undefined : only;
    },
  };
}

const lastChangesIn = memoize(
  ({ steps: [step] }: Run) => new Map(step?.changes.map((change) => [objectKey(refOf(change.object)), change])),
);

/** A tool may write one object several times, as it does to replace it. */
function changeOf(outcomes: readonly [Outcome, ...Outcome[]], context: Context): DetailedChange | undefined {
  const [{ ref }] = outcomes;
  const { after, written } = outcomes.findLast((each) => each.written) ?? outcomes.at(-1) ?? {};
  const before = context.storedBefore(ref);
  const action = actionOf(outcomes, before);
  if (!action) return undefined;
  if (action === 'delete') return removed(action, ref, context);
  const predecessor = action === 'create' ? context.predecessorOf(ref) : undefined;
  const earlier = before ?? (predecessor && { ...predecessor, metadata: { ...predecessor.metadata, name: ref.name } });
  const writtenBefore = context.writtenBefore(predecessor ? refOf(predecessor) : ref);
  const faults = outcomes.flatMap(({ refusal }) => (refusal ? faultsOf(refusal) : []));
  const from = earlier && { stored: earlier, written: writtenBefore };
  const to = after && action !== 'refuse' ? { stored: after, written } : undefined;
  const change: ObjectChange = {
    action,
    ...identityOf(ref),
    fields: from && to ? fieldsBetween(from, to).map((field) => context.copies.hideInField(field)) : [],
    ...rolloutOf(ref, context.run),
    ...(action === 'refuse' && { faults: firstOfEach(faults, (fault) => fault) }),
    ...(predecessor && { formerly: predecessor.metadata.name }),
    ...(written && context.isHook(written) && { hook: true }),
  };
  return {
    ref,
    change,
    refusal: action === 'refuse' ? outcomes.at(-1)?.refusal : undefined,
    versions: () => context.copies.hideIn(to ? shownVersions(from, to) : writtenVersions(from, written)),
  };
}

function actionOf(outcomes: readonly Outcome[], before: KubeObject | undefined): ChangeAction | undefined {
  const has = (...results: Outcome['result'][]): boolean => outcomes.some(({ result }) => results.includes(result));
  if (outcomes.at(-1)?.result === 'refused') return 'refuse';
  // `kubectl replace` keeps the object, unless it is forced.
  const isAnother = outcomes.some(({ after }) => after && after.metadata.uid !== before?.metadata.uid);
  if (has('created', 'replaced') && isAnother) return before ? 'replace' : 'create';
  if (has('deleted', 'pruned')) return 'delete';
  return outcomes.some(changesObject) ? 'update' : undefined;
}

function rolloutOf(ref: ObjectRef, run: Run): Pick<ObjectChange, 'restarts' | 'rollout'> {
  const workload = impactOf(run).workloads[objectKey(ref)];
  if (!workload) return { restarts: 0 };
  const { series, created, counts, lengthMs } = workload;
  const podsAt = (sample: PodSample | undefined): number => (sample ? sample.ready + sample.starting : 0);
  const [podsBefore, podsAfter] = [podsAt(series[0]), podsAt(series.at(-1))];
  if (created === 0 && podsBefore === podsAfter) return { restarts: 0 };
  const stopped = podsBefore + created - podsAfter;
  return {
    restarts: Math.min(podsBefore, created, stopped, podsAfter),
    rollout: { podsBefore, podsAfter, fewestReady: counts.ready.least.value, durationMs: lengthMs },
  };
}
