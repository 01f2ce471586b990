// Which policies are in force. Models staging/src/k8s.io/apiserver/pkg/admission/plugin/policy/generic/policy_source.go.

import { deepEqual, groupBy } from '../../../../base';
import {
  byName,
  isKind,
  kindOf,
  type KubeObject,
  type Origin,
  type PodSpec,
  type ValidatingAdmissionPolicy,
  type ValidatingAdmissionPolicyBinding,
} from '../../../../kube';
import type { Objects } from '../../../store/store';

export const POLICY = 'ValidatingAdmissionPolicy';
export const BINDING = 'ValidatingAdmissionPolicyBinding';

/** The API server reads its policies once a second, so a new one does not judge what is sent with it. */
const REFRESH_MS = 1000;

/** An object that admission reads though the store lacks it: a policy, a binding, a parameter or a mutating webhook. */
export interface Standing {
  readonly object: KubeObject;
  readonly origin: Origin | undefined;
  /** Why it may not be in force, as a sentence. Such a policy tells what it would do, and refuses nothing. */
  readonly presumption?: string;
}

export interface BoundPolicy {
  readonly policy: ValidatingAdmissionPolicy;
  readonly binding: ValidatingAdmissionPolicyBinding;
  readonly presumption?: string;
}

type Known = Pick<Standing, 'object' | 'presumption'>;

const NONE: readonly BoundPolicy[] = [];

export class PolicySource {
  readonly #byKind: ReadonlyMap<string, readonly Standing[]>;
  /** Whether any binding has had a policy. */
  hasBound = false;
  /** The specs of the pods that were admitted since the policies were last read. */
  readonly admittedSpecs = new Set<PodSpec>();
  #stored: readonly (readonly KubeObject[])[] | undefined;
  #bound = NONE;
  #readInStep = -1;
  #readAtMs = 0;

  constructor(readonly standing: readonly Standing[] = []) {
    this.#byKind = groupBy(standing, ({ object }) => kindOf(object));
  }

  standingOf(kind: string): readonly Standing[] {
    return this.#byKind.get(kind) ?? [];
  }

  /** Each binding with its policy. A command always finds those that an earlier one sent. */
  inForce({ store, step, nowMs }: { store: Objects; step: number; nowMs: number }): readonly BoundPolicy[] {
    if (step === this.#readInStep && nowMs < this.#readAtMs + REFRESH_MS) return this.#bound;
    [this.#readInStep, this.#readAtMs] = [step, nowMs];
    this.admittedSpecs.clear();
    const stored = [store.list(POLICY), store.list(BINDING)];
    if (!deepEqual(stored, this.#stored)) {
      this.#stored = stored;
      this.#bound = bind(stored.flat(), [...this.standingOf(POLICY), ...this.standingOf(BINDING)]);
      this.hasBound ||= this.#bound.length > 0;
    }
    return this.#bound;
  }
}

/** A presumed version is tried beside the one that is surely in force, unless the two say the same. */
function bind(stored: readonly KubeObject[], standing: readonly Standing[]): BoundPolicy[] {
  const known = [...stored.map((object) => ({ object })), ...standing.filter(({ presumption }) => !presumption)];
  const sure = pairsAmong(known);
  const sureByName = new Map(sure.map((pair) => [pair.binding.metadata.name, pair]));
  const presumed = pairsAmong([...known, ...standing.filter(({ presumption }) => presumption)]).filter((pair) => {
    const twin = sureByName.get(pair.binding.metadata.name);
    return !(twin && deepEqual(twin.policy.spec, pair.policy.spec) && deepEqual(twin.binding.spec, pair.binding.spec));
  });
  return [...sure, ...presumed];
}

/** Of two versions of an object, the later one counts. One in a beta version is stored unchecked, and is not played. */
function pairsAmong(known: readonly Known[]): BoundPolicy[] {
  const stable = known.filter(({ object }) => object.apiVersion.endsWith('/v1'));
  const latest = new Map(stable.map((each) => [`${each.object.kind} ${each.object.metadata.name}`, each]));
  return [...latest.values()]
    .flatMap(({ object: binding, presumption }) => {
      if (!isKind(binding, BINDING)) return [];
      const found = latest.get(`${POLICY} ${binding.spec.policyName}`);
      const policy = found?.object;
      return isKind(policy, POLICY) ? { policy, binding, presumption: presumption ?? found?.presumption } : [];
    })
    .sort((a, b) => byName(a.policy, b.policy) || byName(a.binding, b.binding));
}
