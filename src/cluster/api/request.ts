import type { ApiWarning, KubeObject, Origin, Refusal } from '../../kube';
import type { Agent, Why } from '../journal/journal';
import type { Derivation } from '../journal/origins';
import type { State } from '../state';
import { checkQuota, LIFECYCLE, MUTATING, VALIDATING } from './admission';
import type { Plugin, Review } from './admission/plugin';
import { checkPolicies } from './admission/policy';
import { refusalToDelete } from './kinds';

/** Who writes, and why. */
export interface Writer {
  readonly agent: Agent;
  readonly why: Why;
  readonly origin?: Origin | Derivation;
  readonly dryRun?: boolean;
  /** The version in which a client sends the object, which may be stored in another. */
  readonly apiVersion?: string;
}

/** Writes what a new cluster has. */
export const BOOTSTRAP: Writer = {
  agent: { actor: 'cluster' },
  why: { reason: 'bootstrap', text: 'A new cluster has it.' },
};

/** One write, by a client or a controller. Its resource is the kind of `object`. */
export interface Request {
  readonly writer: Writer;
  readonly verb: 'create' | 'update' | 'delete';
  readonly subresource?: 'status' | 'scale' | 'binding' | 'eviction' | 'finalize';
  readonly object: KubeObject;
  readonly old?: KubeObject;
}

export type WriteResult<T = KubeObject> =
  | { readonly object: T; readonly warnings: readonly ApiWarning[]; readonly refusal?: undefined }
  | { readonly refusal: Refusal; readonly object?: undefined; readonly warnings?: undefined };

export const NO_WARNINGS: readonly ApiWarning[] = [];

/** Defaults, mutates and validates `review.object` in place. It runs between the lifecycle plugins and validating admission. */
export type Check = (review: Review) => Refusal | undefined;

export type Admission = Pick<WriteResult, 'refusal'> & { readonly warnings: readonly ApiWarning[] };

export const ADMITTED: Admission = { warnings: NO_WARNINGS };

/**
 * Every write passes here before it is stored. Models the admission chain of createHandler() in
 * staging/src/k8s.io/apiserver/pkg/endpoints/handlers/create.go.
 */
export function admit(state: State, request: Request, check?: Check): Admission {
  const { writer, verb, object, old } = request;
  const undeletable = verb === 'delete' && refusalToDelete(object);
  if (undeletable) return { refusal: undeletable, warnings: NO_WARNINGS };
  // The built-in plugins judge whole objects: not a status, a binding, or the bookkeeping of a controller.
  if (!check) return state.policies.inForce(state).length > 0 ? admitByPolicies(state, request) : ADMITTED;
  const review: Review = {
    object,
    old,
    isDryRun: writer.dryRun ?? false,
    release: state.release,
    store: state.store,
    knowledge: state.knowledge,
    warnings: [],
    lookUp: (ref, path) => state.lookUp(ref, { actor: writer.agent.actor, subject: object, path }),
  };
  const refusal =
    firstRefusal(LIFECYCLE, review) ??
    check(review) ??
    firstRefusal(VALIDATING, review) ??
    checkPolicies(state, request, review.warnings) ??
    checkQuota(review);
  return { refusal, warnings: review.warnings };
}

function admitByPolicies(state: State, request: Request): Admission {
  const warnings: ApiWarning[] = [];
  return { refusal: checkPolicies(state, request, warnings), warnings };
}

export function mutate(review: Review): Refusal | undefined {
  return firstRefusal(MUTATING, review);
}

function firstRefusal(plugins: readonly Plugin[], review: Review): Refusal | undefined {
  for (const plugin of plugins) {
    const refusal = plugin(review);
    if (refusal) return refusal;
  }
  return undefined;
}
