// The one loop through a tool's stages, for a set and for a scenario's `helm` line alike.
import { duration, list, mapDefined, named } from '../base';
import { asJson, type KubeObject, type Manifest, type ObjectRef, refOf } from '../kube';
import {
  applyAll,
  Client,
  isCutShort,
  type Item,
  type Outcome,
  pruneAll,
  qualifiedKind,
  resolveAll,
  type StageFailure,
  type StageRecord,
  waitUntil,
} from '../kubectl';
import type { Applier, Schedule, Send, SendContext, Stage } from './applier';
import { withMarksOf } from './tracking';

export interface Dispatch extends SendContext {
  readonly applier: Applier;
  readonly namespace: string;
  /** Sends what follows a failure too, though the tool would not, so that those objects can be checked. */
  readonly keepsGoing?: boolean;
  /**
   * How long the tool waits for a stage. It goes on as soon as the stage is healthy. Without a limit, the cluster comes
   * to rest between two stages.
   */
  readonly timeoutMs?: number;
}

export function sendStages({ stages, send, leftovers }: Schedule, dispatch: Dispatch): StageFailure[] {
  const { applier, client, keepsGoing, timeoutMs } = dispatch;
  const failures: StageFailure[] = [];
  // A tool may check an object in one stage and send it in another. It is refused only once.
  const refusedAt = new Set<Outcome['origin']>();
  const pending = (manifests: readonly Manifest[]): readonly Manifest[] =>
    refusedAt.size === 0 ? manifests : manifests.filter(({ origin }) => !refusedAt.has(origin));
  for (const [i, stage] of stages.entries()) {
    const manifests = pending(stage.manifests);
    if (timeoutMs === undefined && manifests.length > 0 && client.outcomes.length > 0) client.cluster.settle();
    const [startMs, sentBefore] = [client.cluster.nowMs, client.outcomes.length];
    if (stage.prunesFirst) prune(applier, client, stage.prunesFirst);
    const outcomes = sendStage({ ...stage, manifests }, send, dispatch);
    if (leftovers && stage.prunes) prune(applier, client, leftovers());
    const refused = outcomes.filter(({ refusal }) => refusal);
    const awaited = stage.awaitsAll ? client.outcomes.filter(({ written }) => written) : outcomes;
    const unhealthy = refused.length > 0 ? [] : awaitHealth(stage, awaited, dispatch);
    const record = { ...recordOf(stage, client), startMs, outcomes: client.outcomes.slice(sentBefore) };
    const faulty = [...refused.map(({ ref }) => ref), ...unhealthy.map(({ object }) => refOf(object))];
    if (faulty.length > 0) client.stages.push({ ...record, result: 'failed', faulty });
    else if (record.outcomes.length > 0 || record.endMs > startMs) client.stages.push({ ...record, result: 'done' });
    // A run that goes on leaves what is stuck as it is, for the rules to explain.
    const isEvidence = keepsGoing && [{ unhealthy }, ...failures].some((each) => each.unhealthy.length > 0);
    if (refused.length === 0 && !isEvidence) stage.cleanUp?.(client, unhealthy.length === 0);
    if (refused.length + unhealthy.length === 0) continue;
    for (const { origin } of refused) refusedAt.add(origin);
    const later = [...heldBack(stage, refused), ...stages.slice(i + 1).flatMap((each) => each.manifests)];
    const failure = { tool: applier.name, stage: stage.name, refused, unhealthy, unsent: [...new Set(pending(later))] };
    failures.push(failure);
    if (keepsGoing) continue;
    for (const each of stages.slice(i + 1)) if (each.manifests.length > 0) client.stages.push(recordOf(each, client));
    if (unhealthy.length > 0) client.fail(explained(failure, timeoutMs));
    break;
  }
  return failures;
}

/** Of a stage that is not sent. */
function recordOf({ name, title = name, manifests }: Stage, { cluster: { nowMs } }: Client): StageRecord {
  return { title, result: 'unsent', manifests, outcomes: [], startMs: nowMs, endMs: nowMs };
}

/** Returns what became of the stage's own objects. */
export function sendStage(stage: Stage, usualSend: Send, dispatch: Dispatch): Outcome[] {
  const { applier, client, namespace, keepsGoing } = dispatch;
  const from = client.outcomes.length;
  stage.prepare?.(dispatch);
  let hasStopped = false;
  const send = (item: Item): Outcome | undefined => {
    const marked = applier.tracks ? withMarksOf(client.cluster.store.find(item.ref), item) : item;
    const outcome = hasStopped ? undefined : (stage.send ?? usualSend)(marked, dispatch);
    if (outcome?.refusal && !keepsGoing && stage.stopsAt?.(outcome)) hasStopped = true;
    return outcome;
  };
  for (const manifests of stage.resolvesLate ? stage.manifests.map((each) => [each]) : [stage.manifests]) {
    const items = passingDryRun(stage, resolveAll(client, manifests, { namespace }), dispatch);
    const isHeldBack = !!stage.dryRun && !keepsGoing && items.length < manifests.length;
    applyAll(client, isHeldBack ? [] : items, send, ({ resource }, { ref, result }) =>
      client.print(`${qualifiedKind(resource)}/${ref.name} ${result}`),
    );
  }
  return client.outcomes.slice(from).filter(({ result }) => result !== 'deleted');
}

/** Refuses the others. */
function passingDryRun({ dryRun }: Stage, items: Item[], { client, applier, options, keepsGoing }: Dispatch): Item[] {
  if (!dryRun) return items;
  // A run that goes on gets the same answers by sending, but for a Pod: it may need another object of its stage.
  const tried = keepsGoing ? items.filter(({ ref }) => ref.kind === 'Pod') : items;
  if (tried.length === 0) return items;
  const context = { client: new Client(client.cluster.fork(), applier.user), options };
  const refused = new Set<Item>();
  for (const item of tried) {
    const refusal = dryRun(item, context);
    if (!refusal) continue;
    client.refuse(item, refusal);
    refused.add(item);
  }
  return items.filter((item) => !refused.has(item));
}

function heldBack({ manifests, stopsAt, dryRun }: Stage, refused: readonly Outcome[]): readonly Manifest[] {
  if (dryRun && refused.length > 0) return manifests;
  const last = stopsAt && refused.find(stopsAt);
  return last ? manifests.slice(manifests.findIndex(({ origin }) => origin === last.origin) + 1) : [];
}

function prune(applier: Applier, client: Client, leftovers: readonly ObjectRef[]): void {
  const isPrunable = (live: KubeObject): boolean => !applier.isHook(asJson(live)) && !applier.keeps(asJson(live));
  pruneAll(client, {
    candidates: () => mapDefined(leftovers, (ref) => client.api.get(ref)).filter(isPrunable),
    applied: [],
    report: (object) => client.print(`${qualifiedKind(object)}/${object.metadata.name} pruned`),
  });
}

/** The objects that are unhealthy when the tool stops waiting. */
function awaitHealth({ healthCheck }: Stage, sent: readonly Outcome[], dispatch: Dispatch): StageFailure['unhealthy'] {
  const { client, timeoutMs } = dispatch;
  const { cluster } = client;
  if (!healthCheck) return [];
  const unhealthy = (): StageFailure['unhealthy'] =>
    mapDefined(sent, ({ after }) => {
      const object = after && cluster.store.byUid(after.metadata.uid);
      const fault = object && healthCheck(object);
      return fault && { object, ...fault };
    });
  // A run that is cut short proves nothing.
  if (timeoutMs === undefined) return isCutShort(cluster.settle()) ? [] : unhealthy();
  const isOver = (faults: StageFailure['unhealthy']): boolean =>
    faults.length === 0 || faults.some(({ isFinal }) => isFinal);
  waitUntil(cluster, () => isOver(unhealthy()), timeoutMs);
  return unhealthy();
}

function explained({ tool, stage, unhealthy }: StageFailure, timeoutMs: number | undefined): string {
  const final = timeoutMs === undefined ? unhealthy : unhealthy.filter(({ isFinal }) => isFinal);
  const causes = final.map(({ object, text }) => `${named(object)} ${text}`);
  if (causes.length > 0) return `${tool} stops at ${stage}: ${list(causes, 'and', 3)}.`;
  const awaited = unhealthy.map(({ object }) => named(object));
  const advice = unhealthy.flatMap(({ advice }) => advice ?? []).slice(0, 1);
  const timedOut = `${tool} timed out at ${stage}, after ${duration(timeoutMs ?? 0)} of waiting for ${list(awaited, 'and', 3)}.`;
  return [timedOut, ...advice].join(' ');
}
