import type { Change } from '../../cluster/journal/journal';
import { sum } from '../../kube/collections';
import { own, valueAt } from '../../kube/json';
import { controllerOf, isDeleting, isKind } from '../../kube/object';
import { isActive, isReady, isTerminating } from '../../kube/pod';
import { summaryOf } from '../../kube/pod-status';
import { matches } from '../../kube/selector';
import { SERVICE_NAME_LABEL } from '../../kube/service';
import type { KubeObject, Pod } from '../../kube/types';
import { code, duration, named } from '../../kube/wording';
import { podSelectorOf, podShapeOf } from '../../kube/workload';
import { listAt } from '../../kube/written';
import type { Terminal } from '../command/command';
import { splitPair } from '../command/targets';
import { parseQuery, textOf } from '../print/jsonpath';
import type { Step } from '../run';
import { CommandError, type Client } from '../send/client';

import type { Claim, Expectation, Measure } from './expect';

/** What an expectation may look back on. */
export interface Past {
  readonly steps: readonly Step[];
  readonly lastCommand: Step | undefined;
  readonly wasCutShort: boolean;
}

/** Throws what was found instead, if the expectation does not hold. */
export function verify(expectation: Expectation, client: Client, terminal: Terminal, past: Past): void {
  const { claim } = expectation;
  if (claim.type === 'success' || claim.type === 'refusal' || claim.type === 'output')
    verifyCommand(claim, past.lastCommand);
  else verifyState(expectation, client, expectation.namespace ?? terminal.namespace, past);
}

function verifyState(
  { subject, claim, selector = {} }: Expectation,
  client: Client,
  namespace: string,
  past: Past,
): void {
  const target = subject === undefined ? undefined : splitPair({ client }, subject);
  const ref = target && {
    kind: target.resource.id,
    name: target.name,
    namespace: target.resource.namespaced ? namespace : undefined,
  };
  const object = ref && client.cluster.store.find(ref);
  if (claim.type === 'existence' && !claim.exists) {
    if (object)
      throw new CommandError(
        `${named(object)} ${isDeleting(object) ? 'is being deleted, but still exists' : 'exists'}.`,
      );
  } else if (ref && !object) throw new CommandError(`${named(ref)} does not exist.`);
  else if (claim.type === 'field' && target && object) {
    const found = parseQuery(claim.path)(client.api.serve(object, target.resource)).map(textOf).join(' ');
    const actual =
      object.kind === 'Secret'
        ? claim.isEqual
          ? 'something else'
          : 'that value'
        : found === ''
          ? 'not set'
          : code(found);
    if ((found === claim.value) !== claim.isEqual)
      throw new CommandError(`${code(claim.path)} of ${named(object)} is ${actual}.`);
  } else if (claim.type === 'count') {
    const changes = claim.always ? windowOf(past.steps) : [];
    const isTheirs = object ? podsOf(object, client, changes) : ({ metadata }: Pod) => metadata.namespace === namespace;
    const weigh =
      claim.measure === 'backends'
        ? backendsOf(object)
        : podWeight(claim.measure, (pod) => matches(selector, pod.metadata.labels) && isTheirs(pod));
    const { store } = client.cluster;
    verifyCount(
      claim,
      sum(store.list(claim.measure === 'backends' ? 'EndpointSlice' : 'Pod'), weigh),
      changes,
      weigh,
      past,
    );
  }
}

function verifyCommand(
  claim: Extract<Claim, { type: 'success' | 'refusal' | 'output' }>,
  step: Step | undefined,
): void {
  if (!step) throw new CommandError('No command has run yet.');
  if (claim.type === 'success') {
    if (step.exitCode !== 0) throw new CommandError('The last command failed.');
  } else if (claim.type === 'refusal' && step.exitCode === 0) throw new CommandError('The last command succeeded.');
  else if (!(claim.type === 'output' ? step.stdout : step.stderr).includes(claim.text))
    throw new CommandError(`The last command's ${claim.type} does not hold that text.`);
}

type Weigh = (object: KubeObject | undefined) => number;

/** From the last command that changed something, or from earlier if the cluster was not at rest then. */
function windowOf(steps: readonly Step[]): Change[] {
  let first = Math.max(
    0,
    steps.findLastIndex(({ changes }) => changes.some(({ agent }) => agent.actor === 'kubectl')),
  );
  while (steps[first - 1]?.ending.type === 'running') first--;
  return steps.slice(first).flatMap(({ changes }) => changes);
}

function verifyCount(
  claim: Extract<Claim, { type: 'count' }>,
  now: number,
  changes: readonly Change[],
  weigh: Weigh,
  { steps, wasCutShort }: Past,
): void {
  const { least, most, measure, always } = claim;
  if (always && wasCutShort) throw new CommandError('The run was cut short, so this cannot be known.');
  const excess = (total: number): number => Math.max(least - total, total - most);
  let worst = { total: now, atMs: steps.at(-1)?.endMs ?? 0 };
  // Backwards, so that the earliest of equal extremes is the one named.
  let total = now;
  for (const { type, object, before, atMs } of changes.toReversed()) {
    const after = total;
    total += weigh(before) - (type === 'DELETED' ? 0 : weigh(object));
    for (const each of [after, total]) if (excess(each) >= excess(worst.total)) worst = { total: each, atMs };
  }
  if (excess(worst.total) <= 0) return;
  const moment = duration(worst.atMs - (steps[0]?.startMs ?? 0));
  const found = `${worst.total} ${worst.total === 1 ? measure.replace(/s$/, '') : measure}`;
  throw new CommandError(always ? `Found ${found} at ${moment}.` : `Found ${found}.`);
}

const POD_WEIGHTS: Record<Exclude<Measure, 'backends'>, (pod: Pod) => boolean | number> = {
  ready: (pod) => isActive(pod) && isReady(pod),
  pending: (pod) => isActive(pod) && pod.status?.phase === 'Pending',
  terminating: isTerminating,
  pods: isActive,
  restarts: (pod) => summaryOf(pod).restarts,
};

function podWeight(measure: keyof typeof POD_WEIGHTS, isCounted: (pod: Pod) => boolean): Weigh {
  return (object) => (isKind(object, 'Pod') && isCounted(object) ? Number(POD_WEIGHTS[measure](object)) : 0);
}

function backendsOf(service: KubeObject | undefined): Weigh {
  if (!isKind(service, 'Service')) throw new CommandError('Only a Service has backends.');
  const { name, namespace } = service.metadata;
  return (slice) =>
    isKind(slice, 'EndpointSlice') &&
    slice.metadata.namespace === namespace &&
    own(slice.metadata.labels, SERVICE_NAME_LABEL) === name
      ? listAt(slice, 'endpoints').filter((endpoint) => valueAt(endpoint, ['conditions', 'ready']) !== false).length
      : 0;
}

/** The pods that a workload owns, that a Service or budget selects, or that are on a node or in a namespace. */
function podsOf(subject: KubeObject, { cluster }: Client, changes: readonly Change[]): (pod: Pod) => boolean {
  const { name, namespace, uid } = subject.metadata;
  if (isKind(subject, 'Node')) return ({ spec }) => spec.nodeName === name;
  if (isKind(subject, 'Namespace')) return ({ metadata }) => metadata.namespace === name;
  if (!podShapeOf(subject)) {
    const selector = podSelectorOf(subject);
    if (!selector) throw new CommandError(`${named(subject)} has no pods to count.`);
    return ({ metadata }) => metadata.namespace === namespace && matches(selector, metadata.labels);
  }
  const gone = new Map(changes.map(({ object }) => [object.metadata.uid, object]));
  return (pod) => {
    const parentUid = controllerOf(pod)?.uid ?? '';
    const parent = cluster.store.byUid(parentUid) ?? gone.get(parentUid);
    return [pod.metadata.uid, parentUid, parent && controllerOf(parent)?.uid].includes(uid);
  };
}
