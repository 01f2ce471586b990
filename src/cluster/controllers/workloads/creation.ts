import type { FieldPath } from '../../../kube/json';
import type { Refusal } from '../../../kube/refusal';
import type { KubeObject, Pod, Unsaved } from '../../../kube/types';
import { named } from '../../../kube/wording';
import { podShapeOf } from '../../../kube/workload';
import type { Api } from '../../api/controller-api';
import { wakeAt, type Wake } from '../../clock/wake';
import { watch, type Watch } from '../../controller';
import type { Why } from '../../journal/journal';
import type { WorkloadWait } from '../../journal/workload-notes';
import { index } from '../../store/indexes';
import { Slot } from '../../store/memory';

/** The controller manager's work queues double their delay from 5 ms to 1,000 s. */
const RETRY_FIRST_MS = 5;
const RETRY_MAX_MS = 1_000_000;
/** A workload may make its pods twice over in one step, and this many more, before it counts as going in circles. */
const SPARE_PODS = 10;
const TEMPLATE: FieldPath = ['spec', 'template'];

/** By uid: how many reconciles in a row could not create something. */
const failures = new Slot<number>();

/** What one reconcile creates. It stops at the first refusal, as a slow start does, and says when to try again. */
export class Creation {
  refusal: Refusal | undefined;
  #refused: { readonly kind: string; readonly path: FieldPath } | undefined;
  #isCircling = false;
  #allowance: number | undefined;
  #created = 0;

  /** `podsWanted` is how many pods the owner needs when none is lost. */
  constructor(
    private readonly api: Api,
    private readonly owner: KubeObject,
    private readonly podsWanted = 0,
  ) {}

  get isBlocked(): boolean {
    return this.#isCircling || this.refusal !== undefined;
  }

  create<T extends KubeObject>(object: Unsaved<T>, why: Why, from: FieldPath): T | undefined {
    if (this.isBlocked) return undefined;
    const { object: created, refusal } = this.api.create(object, why, from);
    if (!refusal) return created;
    this.refusal = refusal;
    this.#refused = { kind: object.kind, path: from };
    // Nothing can be created in a namespace that is being deleted, not even an Event.
    if (refusal.reason !== 'namespace-terminating') this.api.event('Warning', 'FailedCreate', explain(refusal));
    return undefined;
  }

  createPod(pod: Unsaved<Pod>, why: Why): Pod | undefined {
    this.#allowance ??= 2 * this.podsWanted + SPARE_PODS - this.api.tally('pods', 0);
    this.#isCircling = this.#created >= this.#allowance;
    const created = this.create(pod, why, TEMPLATE);
    if (!created) return undefined;
    this.#created++;
    this.api.event('Normal', 'SuccessfulCreate', `Created pod ${created.metadata.name}.`);
    return created;
  }

  /** Ends the reconcile: says what holds the owner up, which is `otherwise` if nothing was refused. */
  finish(otherwise?: WorkloadWait): Wake | undefined {
    const { api, owner } = this;
    const { uid } = owner.metadata;
    if (this.#created > 0) api.tally('pods', this.#created);
    const obstacle = this.#obstacle();
    api.waitsFor(obstacle ?? otherwise);
    if (!obstacle) {
      api.memory(failures).delete(uid);
      return undefined;
    }
    const failed = api.memory(failures).get(uid) ?? 0;
    api.memory(failures).set(uid, failed + 1);
    const retry = wakeAt(api.nowMs + Math.min(RETRY_FIRST_MS * 2 ** failed, RETRY_MAX_MS), 'retry');
    return this.#isCircling ? { ...retry, what: obstacle.text } : retry;
  }

  #obstacle(): WorkloadWait | undefined {
    const { owner, refusal } = this;
    if (this.#isCircling) {
      const text = `${named(owner)} replaces its pods again and again: each new one fails or is removed.`;
      return { reason: 'pods-lost', text, path: TEMPLATE };
    }
    if (!refusal || !this.#refused || refusal.reason === 'namespace-terminating') return undefined;
    const { kind, path } = this.#refused;
    const text = `${named(owner)} cannot create a ${kind}. ${explain(refusal)}`;
    return { reason: 'create-refused', kind, refusal, text, path };
  }
}

export function explain({ message, errors }: Refusal): string {
  return [message, ...errors.map(({ field, type, explanation }) => `${field}: ${type}: ${explanation}`)].join(' ');
}

/** Wakes the workloads that run as a new ServiceAccount, so that the order within one apply costs no time. */
export function accountCreated(kind: string): Watch {
  const byAccount = index(
    kind,
    (workload) => ('spec' in workload ? workload.spec : undefined),
    (_, workload) => [
      `${workload.metadata.namespace ?? ''} ${podShapeOf(workload)?.spec.serviceAccountName ?? 'default'}`,
    ],
  );
  return watch('ServiceAccount', ({ before, object: { metadata } }, store) =>
    before || store.count(kind, metadata.namespace) === 0
      ? undefined
      : byAccount.get(store, `${metadata.namespace ?? ''} ${metadata.name}`),
  );
}
