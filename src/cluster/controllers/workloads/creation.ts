import { type FieldPath, named } from '../../../base';
import { type KubeObject, type Pod, type Refusal, TEMPLATE_PATH, type Unsaved } from '../../../kube';
import type { Api } from '../../api/controller-api';
import type { Wake } from '../../clock/wake';
import type { Why } from '../../journal/journal';
import type { WorkloadWait } from '../../journal/workload-notes';
import { requeueWithBackoff, resetBackoff } from '../backoff';
import { deletePod } from './pods';

/**
 * In one step a workload may create twice the pods that it wants, and this many more. Beyond that it is in a hot loop.
 */
const HOT_LOOP_MARGIN = 10;
/** A workload that wants more pods than can be simulated shows this many before the step is cut short. */
const PODS_SHOWN = 500;
const PODS_MADE = 'pods';

/**
 * The objects that one reconcile creates, and when to retry if it was blocked. It stops at the first refusal, like
 * slowStartBatch() in pkg/controller/replicaset/replica_set.go.
 */
export class Creation {
  refusal: Refusal | undefined;
  #refused: { readonly kind: string; readonly path: FieldPath } | undefined;
  #isHotLoop = false;
  #isCutShort = false;
  #madeEarlier: number | undefined;
  #created = 0;

  /**
   * `podsWanted` is how many pods the owner needs if none fails; `retries` is how many replacements its spec allows.
   */
  constructor(
    private readonly api: Api,
    private readonly owner: KubeObject,
    private readonly podsWanted = 0,
    private readonly retries = 0,
  ) {}

  get isBlocked(): boolean {
    return this.#isHotLoop || this.#isCutShort || this.refusal !== undefined;
  }

  create<T extends KubeObject>(object: Unsaved<T>, why: Why, from: FieldPath): T | undefined {
    if (this.isBlocked) return undefined;
    const { object: created, refusal } = this.api.create(object, why, from);
    if (!refusal) return created;
    this.refusal = refusal;
    this.#refused = { kind: object.kind, path: from };
    // Nothing can be created in a namespace that is being deleted, not even an Event.
    if (refusal.reason !== 'namespace-terminating') this.api.event('Warning', 'FailedCreate', refusalMessage(refusal));
    return undefined;
  }

  createPod(pod: Unsaved<Pod>, why: Why): Pod | undefined {
    const made = (this.#madeEarlier ??= this.api.countInStep(PODS_MADE, 0)) + this.#created;
    this.#isHotLoop = made >= 2 * (this.podsWanted + this.retries) + HOT_LOOP_MARGIN;
    this.#isCutShort = made >= PODS_SHOWN && this.api.outgrows(this.podsWanted);
    const created = this.create(pod, why, TEMPLATE_PATH);
    if (!created) return undefined;
    this.#created++;
    this.api.event('Normal', 'SuccessfulCreate', `Created pod ${created.metadata.name}.`);
    return created;
  }

  /**
   * Deletes a pod on a scale-down. That takes it off the hot-loop count, so a later scale-up is not taken for a loop.
   */
  deleteSurplus(pod: Pod, why: Why): void {
    deletePod(this.api, pod, why);
    this.api.countInStep(PODS_MADE, -1);
  }

  /**
   * Ends the reconcile and records what the owner waits for: a refusal or a hot loop if there was one, else
   * `otherwise`.
   */
  finish(otherwise?: WorkloadWait): Wake | undefined {
    const { api } = this;
    if (this.#created > 0) api.countInStep(PODS_MADE, this.#created);
    const wait = this.#wait();
    api.waitsFor(wait ?? otherwise);
    if (wait) return requeueWithBackoff(api, this.owner, this.#isHotLoop ? wait.text : undefined);
    resetBackoff(api, this.owner);
    return undefined;
  }

  #wait(): WorkloadWait | undefined {
    const { owner, refusal } = this;
    if (this.#isHotLoop) {
      const text = `${named(owner)} replaces its pods again and again: each new one fails or is removed.`;
      return { reason: 'pods-lost', text, path: TEMPLATE_PATH };
    }
    if (!refusal || !this.#refused || refusal.reason === 'namespace-terminating') return undefined;
    const { kind, path } = this.#refused;
    const text = `${named(owner)} cannot create a ${kind}. ${refusalMessage(refusal)}`;
    return { reason: 'create-refused', kind, refusal, text, path };
  }
}

export function refusalMessage({ message, errors }: Refusal): string {
  return [message, ...errors.map(({ field, type, explanation }) => `${field}: ${type}: ${explanation}`)].join(' ');
}
