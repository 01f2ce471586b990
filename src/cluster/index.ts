export { specFaultsOf } from './addons/argo-rollouts/spec';
export { warningOf } from './api/admission/policy';
export { MUTATING_KINDS } from './api/admission/policy/mutators';
export { BINDING, POLICY, type Standing } from './api/admission/policy/source';
export { ROOT_CA_CONFIG_MAP, TOKEN_VOLUME_PREFIX } from './api/admission/service-account';
export type { ApiServer, ApplyRequest, Patch, RequestOptions, Resource, Response } from './api/client';
export { definitionOf } from './api/versions/discovery';
export { schemaErrorsOf } from './api/custom/codec';
export { likelyPlural } from './api/custom/guesses';
export { parseAnnotation } from './api/decode/annotations';
export { isOversized } from './api/decode/request-size';
export { unknownField } from './api/decode/unknown-field';
export { wrongType } from './api/decode/wrong-type';
export type { DeleteOptions } from './api/deletion';
export { applyDefaults, errorsInEveryRelease } from './api/kinds';
export { jsonMerge, withoutNulls } from './api/merge/json-merge';
export { applyPatch, threeWayPatch } from './api/merge/patch';
export { mayBeUnstored } from './api/objects';
export { dataKey, dnsSubdomain, labelValue, qualifiedName } from './api/validation/names';
export { textErrorOf, type TextRule } from './api/validation/text';
export { builtInCodec } from './api/versions/built-in';
export { type Behaviour, behaviourOf, DEFAULT_STARTS_MS, DEFAULT_STOPS_MS, type ImageRule } from './behaviour';
export { Cluster, type Ending } from './cluster';
export { readyEndpointsOf, slicesOf } from './controllers/services/slices';
export { mismatchOf } from './controllers/storage/volume-match';
export { TEMPLATE_HASH_LABEL } from './controllers/workloads/template';
export type { Assumption } from './journal/assumptions';
export type { Change, ClusterEvent, Incident, Journal, Note, Wait } from './journal/journal';
export type { ContainerLaunch } from './journal/launch';
export type { SpecFault } from './journal/workload-notes';
export type { Elsewhere, Scope, Sighting } from './knowledge';
export {
  type DeclaredEnvironment,
  declaredEnvironmentOf,
  environmentOf,
  type Substitution,
  type Variable,
} from './kubelet/environment';
export { hookMs } from './kubelet/probes';
export { serviceVariables } from './kubelet/service-variables';
export type { Limits } from './limits';
export { inScope, quotaScopesOf } from './quota/scopes';
export { usageOf } from './quota/usage';
export * from './rbac';
export { nodeInfoOf, standardNode, SYSTEM_NAMESPACES } from './seed';
export { podsUsingClaim } from './store/claims';
export { byOwner, controlledBy, index, podsByNode } from './store/indexes';
export { Slot } from './store/memory';
export { selected, selecting } from './store/selection';
export type { Objects } from './store/store';
export { ANY_KIND } from './store/view';
