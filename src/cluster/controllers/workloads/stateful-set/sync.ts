import { code, count, named } from '../../../../base';
import {
  type ControllerRevision,
  isDeleting,
  isFinished,
  type Labels,
  type Pod,
  POD_INDEX_LABEL,
  POD_NAME_LABEL,
  refOf,
  resolveIntOrPercent,
  REVISION_HASH_LABEL,
  type StatefulSet,
  TEMPLATE_PATH,
} from '../../../../kube';
import type { Api } from '../../../api/controller-api';
import type { WorkloadWait } from '../../../journal/workload-notes';
import { Slot } from '../../../store/memory';
import type { Creation } from '../creation';
import { templateIn } from '../history';
import { deletePod, podFrom } from '../pods';
import { applyRetention, createClaims, staleClaim, volumesWithClaims } from './claims';
import { isWithin, ordinalIn, type Range, rangeOf, type StatefulPods } from './pods';

const REPLICAS = ['spec', 'replicas'];
const POLICY = ['spec', 'podManagementPolicy'];
const CLAIM_TEMPLATES = ['spec', 'volumeClaimTemplates'];
const STRATEGY = ['spec', 'updateStrategy'];

/** By uid: the last generation for which the retention policy was applied to the claims of condemned pods. */
const retentionGenerations = new Slot<number | undefined>();

interface Revisions {
  /** What the pods had before the rollout. */
  readonly current: ControllerRevision;
  readonly update: ControllerRevision;
}

/**
 * One sync of a StatefulSet: creates missing pods, deletes the condemned ones (those outside its range of ordinals),
 * and then replaces one outdated pod.
 * Models updateStatefulSet() in pkg/controller/statefulset/stateful_set_control.go.
 */
export class StatefulSetSync {
  wait: WorkloadWait | undefined;
  readonly #range: Range;
  readonly #isOrdered: boolean;
  /** The ordinals of the pods that are not available, rising. */
  readonly #unavailable: readonly number[];
  readonly #lackingClaims: readonly number[];

  constructor(
    private readonly api: Api,
    private readonly set: StatefulSet,
    private readonly pods: StatefulPods,
    private readonly revisions: Revisions,
    private readonly creation: Creation,
  ) {
    this.#range = rangeOf(set);
    this.#isOrdered = set.spec.podManagementPolicy !== 'Parallel';
    this.#lackingClaims = pods.lackingClaims(set);
    const notYetAvailable = pods.readyPods.notYetAvailable(api.nowMs, set.spec.minReadySeconds);
    this.#unavailable = [
      ...pods.unhealthy.items,
      ...notYetAvailable.map((pod) => ordinalIn(set.metadata.name, pod)),
    ].sort((a, b) => a - b);
  }

  run(): void {
    for (const ordinal of [...this.pods.mislabelled.items]) this.#relabel(ordinal);
    if (this.#isOrdered ? this.#createInOrder() && this.#deleteCondemnedInOrder() : this.#scaleInParallel())
      this.#update();
  }

  /** Whether every pod is there and available. */
  #createInOrder(): boolean {
    const gap = this.pods.firstGap(this.#range.start);
    const [lackingClaim = Infinity] = this.#lackingClaims;
    const last = Math.min(gap, lackingClaim);
    const pod = this.#pod(this.#unavailable.find((ordinal) => ordinal <= last && isWithin(this.#range, ordinal)));
    if (pod) {
      this.#processUnavailable(pod);
      this.#waitFor(pod, POLICY);
    } else if (lackingClaim < gap) this.#createMissingClaims(lackingClaim);
    else if (gap < this.#range.end) this.#create(gap);
    return !pod && last >= this.#range.end;
  }

  /**
   * Whether no condemned pod is left. They go from the highest down, but an unavailable one waits for any unavailable
   * pod below it.
   * Models processCondemned() in pkg/controller/statefulset/stateful_set_control.go.
   */
  #deleteCondemnedInOrder(): boolean {
    const [ordinal = NaN] = this.pods.outside(this.#range);
    const pod = this.#pod(ordinal);
    if (!pod) return true;
    this.#applyRetentionToCondemned();
    const blocker = this.#unavailable.includes(ordinal) ? this.#pod(this.#unavailable[0]) : undefined;
    if (isDeleting(pod)) this.#waitFor(pod, POLICY);
    else if (blocker && blocker !== pod) this.#waitFor(blocker, POLICY);
    else this.#deleteCondemned(pod);
    return false;
  }

  /**
   * Scales under the `Parallel` policy. Returns whether the update may go ahead: no pod was missing, and nothing is
   * blocked.
   */
  #scaleInParallel(): boolean {
    const { pods, creation } = this;
    for (const ordinal of this.#unavailable) {
      const pod = this.#pod(ordinal);
      if (pod && isWithin(this.#range, ordinal)) this.#processUnavailable(pod);
    }
    const firstGap = pods.firstGap(this.#range.start);
    const [lackingClaim] = this.#lackingClaims;
    const end = lackingClaim === undefined ? this.#range.end : endOfBatch(this.#range, lackingClaim);
    for (let gap = firstGap; gap < end && !creation.isBlocked; gap = pods.firstGap(gap + 1)) this.#create(gap);
    for (const ordinal of this.#lackingClaims) if (ordinal < end) this.#createMissingClaims(ordinal);
    if (creation.isBlocked || lackingClaim !== undefined) return false;
    this.#applyRetentionToCondemned();
    for (const ordinal of [...pods.outside(this.#range)]) {
      const pod = this.#pod(ordinal);
      if (pod && !isDeleting(pod)) this.#deleteCondemned(pod);
    }
    return firstGap >= this.#range.end;
  }

  /** From the highest ordinal down, one at a time unless `maxUnavailable` allows more, whatever the pod management policy. */
  #update(): void {
    const { set, pods } = this;
    const { start, end } = this.#range;
    const { type, rollingUpdate } = set.spec.updateStrategy ?? {};
    const ordinal = pods.lastOutdated(this.revisions.update.metadata.name, end);
    const pod = ordinal >= start ? this.#pod(ordinal) : undefined;
    if (!pod) return;
    const blocker = this.#pod(this.#unavailable.findLast((other) => other > ordinal && other < end));
    if (type === 'OnDelete') {
      const text = `${named(set)} updates ${named(pod)} only when it is deleted.`;
      this.wait = { reason: 'on-delete', text, path: [...STRATEGY, 'type'] };
    } else if (ordinal < start + (rollingUpdate?.partition ?? 0)) {
      const text = `${named(set)} leaves ${named(pod)} and those below it on the old template.`;
      this.wait = { reason: 'partition', text, path: [...STRATEGY, 'rollingUpdate', 'partition'] };
    } else if ((rollingUpdate?.maxUnavailable ?? 1) !== 1) this.#updateWithinBudget(ordinal);
    else if (blocker) this.#waitFor(blocker, STRATEGY);
    else this.#deleteOutdated(pod);
  }

  /** Models updateStatefulSetAfterInvariantEstablished() in pkg/controller/statefulset/stateful_set_control.go. */
  #updateWithinBudget(highest: number): void {
    const { start, end } = this.#range;
    const { maxUnavailable = 1, partition = 0 } = this.set.spec.updateStrategy?.rollingUpdate ?? {};
    const unavailable = this.#unavailable.filter((ordinal) => isWithin(this.#range, ordinal));
    let budget = Math.max(1, resolveIntOrPercent(maxUnavailable, end - start, Math.floor)) - unavailable.length;
    const blocker = this.#pod(unavailable.at(-1));
    if (budget <= 0 && blocker) this.#waitFor(blocker, STRATEGY);
    const update = this.revisions.update.metadata.name;
    for (let at = highest; at >= start + partition && budget > 0; at = this.pods.lastOutdated(update, at)) {
      const pod = this.#pod(at);
      if (!pod || isDeleting(pod)) continue;
      this.#deleteOutdated(pod);
      budget--;
    }
  }

  #deleteOutdated(pod: Pod): void {
    const text = `${named(pod)} is the highest pod of ${named(this.set)} that lacks the template of revision ${this.revisions.update.revision}.`;
    deletePod(this.api, pod, { reason: 'outdated', text, field: TEMPLATE_PATH });
  }

  #create(ordinal: number): void {
    const { api, set, creation } = this;
    const name = `${set.metadata.name}-${ordinal}`;
    const stale = staleClaim(api, set, name);
    if (stale) {
      const text = `${named(set)} creates Pod ${code(name)} only when ${named(stale)} is gone.`;
      this.wait = { reason: 'claim', ref: refOf(stale), text, path: CLAIM_TEMPLATES };
      return;
    }
    createClaims(api, set, name, creation);
    const revision = this.#revisionFor(ordinal);
    const labels = { ...identityLabels(name, ordinal), [REVISION_HASH_LABEL]: revision.metadata.name };
    const pod = podFrom(set, templateIn(revision), { name, labels });
    const volumes = volumesWithClaims(set, name, pod.spec.volumes);
    const spec = { ...pod.spec, volumes, hostname: name, subdomain: set.spec.serviceName || undefined };
    const turn = this.#isOrdered && ordinal > this.#range.start ? ', and those before it are ready' : '';
    const text = `${named(set)} wants ${count(set.spec.replicas ?? 1, 'pod')}: number ${ordinal} is missing${turn}.`;
    const created = creation.createPod({ ...pod, spec }, { reason: 'replica-count', text, field: REPLICAS });
    if (created) applyRetention(api, set, created);
  }

  #revisionFor(ordinal: number): ControllerRevision {
    const { type, rollingUpdate } = this.set.spec.updateStrategy ?? {};
    const held = type === 'OnDelete' ? 0 : (rollingUpdate?.partition ?? this.set.status?.currentReplicas ?? 0);
    return ordinal < this.#range.start + held ? this.revisions.current : this.revisions.update;
  }

  /** Models processReplica() in pkg/controller/statefulset/stateful_set_control.go. */
  #processUnavailable(pod: Pod): void {
    const { api, set } = this;
    if (isDeleting(pod)) return;
    if (isFinished(pod)) {
      const text = `${named(pod)} has ended, and ${named(set)} needs its name for a new one.`;
      deletePod(api, pod, { reason: 'ended', text, field: REPLICAS });
    } else if (pod.status?.phase === 'Pending') createClaims(api, set, pod.metadata.name, this.creation);
  }

  /** Kubernetes creates the claims and tries to add them to the pod, which is refused each time. */
  #createMissingClaims(ordinal: number): void {
    const { api, set } = this;
    const pod = this.#pod(ordinal);
    if (!pod) return;
    createClaims(api, set, pod.metadata.name, this.creation);
    applyRetention(api, set, pod);
    const text = `${named(set)} goes no further until ${named(pod)} is deleted: a pod cannot gain the volume of a new claim template.`;
    api.event('Warning', 'FailedUpdate', text);
    this.wait ??= { reason: 'pod', ref: refOf(pod), text, path: CLAIM_TEMPLATES };
  }

  /** Kubernetes updates the claims of condemned pods only once no pod within the range blocks the sync. */
  #applyRetentionToCondemned(): void {
    const { api, set } = this;
    const { uid, generation } = set.metadata;
    if (api.memory(retentionGenerations).get(uid) === generation) return;
    api.memory(retentionGenerations).set(uid, generation);
    for (const ordinal of this.pods.outside(this.#range)) {
      const pod = this.#pod(ordinal);
      if (pod) applyRetention(api, set, pod);
    }
  }

  #deleteCondemned(pod: Pod): void {
    const { start, end } = this.#range;
    applyRetention(this.api, this.set, pod);
    const wanted = end > start ? `only the pods numbered ${start} to ${end - 1}` : 'no pods';
    this.creation.deleteSurplus(pod, {
      reason: 'replica-count',
      text: `${named(this.set)} wants ${wanted}.`,
      field: REPLICAS,
    });
  }

  #relabel(ordinal: number): void {
    const pod = this.#pod(ordinal);
    if (!pod) return;
    const labels = { ...pod.metadata.labels, ...identityLabels(pod.metadata.name, ordinal) };
    const text = `${named(this.set)} labels each of its pods with its name and number.`;
    this.api.update({ ...pod, metadata: { ...pod.metadata, labels } }, { reason: 'identity', text });
  }

  #waitFor(pod: Pod, path: string[]): void {
    const text = `${named(this.set)} goes no further until ${named(pod)} is ${isDeleting(pod) ? 'gone' : 'ready'}.`;
    this.wait = { reason: 'pod', ref: refOf(pod), text, path };
  }

  #pod(ordinal: number | undefined): Pod | undefined {
    return ordinal === undefined ? undefined : this.pods.byOrdinal.get(ordinal);
  }
}

/**
 * Parallel pods are handled in batches of 1, 2, 4 and so on, up to the first batch with a failure.
 * Models slowStartBatch() in pkg/controller/statefulset/stateful_set_control.go.
 */
function endOfBatch({ start, end }: Range, ordinal: number): number {
  return Math.min(end, start + 2 ** (Math.floor(Math.log2(ordinal - start + 1)) + 1) - 1);
}

function identityLabels(name: string, ordinal: number): Labels {
  return { [POD_NAME_LABEL]: name, [POD_INDEX_LABEL]: String(ordinal) };
}
