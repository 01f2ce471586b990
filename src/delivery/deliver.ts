import type { Cluster } from '../cluster';
import { asJson, type KubeObject, type Manifest, objectKey, possibleKeysOf, refOf } from '../kube';
import { announceAll, Client, type Outcome, type Step } from '../kubectl';
import type { Schedule, Destination } from './applier';
import type { Delivery } from './delivery';
import { type Dispatch, sendStage, sendStages } from './stages';
import { applierOf } from './tools';
import { objectsTrackedBy, withDeployed } from './tracking';

export interface DeliverOptions {
  /** The step that delivered the set's earlier version: what it sent is pruned, and is what Helm merges against. */
  readonly previous?: Step;
  readonly keepsGoing?: Dispatch['keepsGoing'];
}

/** Sends a set of manifests as its tool does, and runs the cluster until it is at rest. */
export function deliver(
  cluster: Cluster,
  manifests: readonly Manifest[],
  delivery: Delivery,
  { previous, keepsGoing = false }: DeliverOptions = {},
): Step {
  const { method, namespace, prune } = delivery;
  const applier = applierOf(delivery);
  const { command, ...request } = applier.invocation(method);
  const client = new Client(cluster, applier.user);
  const options = { ...request, why: { reason: 'apply', text: `\`${command}\` asked for it.` } };
  const dispatch: Dispatch = { applier, client, options, namespace, keepsGoing };
  const dropped = previous ? droppedSince(previous, manifests, namespace) : noLongerSent(cluster, manifests, delivery);
  const schedule = applier.schedule(manifests, { cluster, delivery, previous, dropped });
  for (const stage of schedule.stages) announceAll(cluster, stage.manifests, namespace);

  const { leftovers = () => dropped.map(({ ref }) => ref) } = schedule;
  const failures = sendStages({ ...schedule, leftovers: prune ? leftovers : undefined }, dispatch);
  const step = { ...client.toStep(command, cluster.settle()), failures };
  return failures.length > 0 && !keepsGoing ? step : { ...step, dryRuns: dryRunHooks(schedule, dispatch) };
}

function droppedSince(previous: Step, manifests: readonly Manifest[], namespace: string): Destination['dropped'] {
  const kept = possibleKeysOf(manifests, namespace);
  return previous.outcomes.flatMap(({ ref, written: body }) =>
    body && !kept.has(objectKey(ref)) ? { ref, body } : [],
  );
}

/** What has the deployer's marks and has left the set, with what that takes along. A release keeps track by itself. */
function noLongerSent({ store }: Cluster, manifests: readonly Manifest[], delivery: Delivery): Destination['dropped'] {
  const { trackedBy, namespace, method } = delivery;
  if (!trackedBy || method === 'helm') return [];
  const [applier, kept] = [applierOf(delivery), possibleKeysOf(manifests, namespace)];
  const isDropped = (object: KubeObject): boolean =>
    !kept.has(objectKey(refOf(object))) && !applier.keeps(asJson(object)) && !applier.isHook(asJson(object));
  return withDeployed(store, objectsTrackedBy(store, trackedBy).filter(isDropped))
    .filter(isDropped)
    .map((object) => ({ ref: refOf(object), body: asJson(object) }));
}

/** These depend on what else runs when the hook's event comes, which a dry run cannot know. */
const CIRCUMSTANTIAL = ['quota', 'already-exists', 'namespace-terminating', 'service-account-missing'];

/** Sends hooks to a fork of the cluster as the delivery left it, where what they need of the set and of each other exists. */
function dryRunHooks({ otherHooks = [], send }: Schedule, dispatch: Dispatch): Outcome[] {
  if (otherHooks.length === 0) return [];
  const client = new Client(dispatch.client.cluster.fork(), dispatch.applier.user);
  const stage = { name: 'a dry run', manifests: otherHooks, resolvesLate: true };
  const outcomes = sendStage(stage, send, { ...dispatch, client });
  return outcomes.filter(({ refusal }) => !refusal || !CIRCUMSTANTIAL.includes(refusal.reason));
}
