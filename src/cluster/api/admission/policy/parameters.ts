// Models CollectParams() in staging/src/k8s.io/apiserver/pkg/admission/plugin/policy/generic/policy_dispatcher.go.

import { code, firstOfEach, type JsonObject, named } from '../../../../base';
import {
  byName,
  type Doubt,
  formatSelector,
  type KubeObject,
  matches,
  type ObjectMeta,
  type registration,
} from '../../../../kube';
import type { State } from '../../../state';
import { served } from '../../decode/read';
import { discover } from '../../versions/discovery';
import type { BoundPolicy } from './source';

export type Parameters =
  /** The policy is evaluated once for each. */
  | { readonly each: readonly (JsonObject | null)[]; readonly doubt?: Doubt; readonly fault?: undefined }
  /** The policy cannot be configured, unless that is in doubt. */
  | { readonly fault: string; readonly doubt?: Doubt };

export function parametersOf(
  state: State,
  { policy, binding }: BoundPolicy,
  namespace: string | undefined,
): Parameters {
  const [{ paramKind }, { paramRef }] = [policy.spec, binding.spec];
  if (!paramKind) return { each: [null] };
  const { codec } = discover(state, paramKind.apiVersion ?? '', paramKind.kind ?? '');
  if (!codec) return { fault: `The cluster does not serve its \`paramKind\`, ${code(paramKind.kind ?? '')}.` };
  if (!paramRef) return { each: [null] };
  const { id: kind, source } = codec.resource;
  // The scope of an undefined kind is a guess, and so is the namespace that its objects are given.
  const isScoped = source !== 'assumed';
  const namespaced = codec.resource.namespaced;
  if (isScoped && !namespaced && paramRef.namespace)
    return { fault: `Its \`paramRef\` names a namespace, but ${code(kind)} has none.` };
  const home = namespaced ? paramRef.namespace || namespace : undefined;
  if (isScoped && namespaced && !home)
    return { fault: `Its \`paramRef\` names no namespace, and the object has none to seek ${code(kind)} in.` };
  const found = candidatesOf(state, kind).filter(
    (object) =>
      isReferenced(paramRef, object.metadata) &&
      (object.metadata.namespace === home || (!isScoped && !paramRef.namespace)),
  );
  if (found.length > 0) return { each: found.sort(byName).map((object) => served(codec, object)) };
  const { name, selector = {} } = paramRef;
  const sought = name
    ? named({ kind, name })
    : `${paramKind.kind ?? ''} with the labels ${code(formatSelector(selector))}`;
  const fault = `Its parameters, ${sought}${home ? ` in namespace ${code(home)}` : ''}, do not exist.`;
  const isAbsent = name ? state.knowledge.knows({ kind, name, namespace: home }) : state.knowledge.knowsAll(kind, home);
  if (isAbsent) return paramRef.parameterNotFoundAction === 'Deny' ? { fault } : { each: [] };
  const sighting = name ? state.knowledge.elsewhere?.find({ kind, name, namespace: home }) : undefined;
  if (!sighting) return { fault, doubt: { isLikely: false, text: `Its parameters, ${sought}, are not at hand.` } };
  const doubt = { isLikely: true, text: `Its parameters, ${sought}, are taken from elsewhere in the workspace.` };
  return { each: [served(codec, sighting.object)], doubt };
}

function isReferenced(
  { name, selector }: Pick<registration.IParamRef, 'name' | 'selector'>,
  metadata: Pick<ObjectMeta, 'name' | 'labels'>,
): boolean {
  return name ? metadata.name === name : matches(selector, metadata.labels);
}

/** Another set's version wins over a snapshot's, and the stored one over a presumed one. */
function candidatesOf({ store, policies }: State, kind: string): KubeObject[] {
  const standing = (isPresumed: boolean): KubeObject[] =>
    policies.standingOf(kind).flatMap(({ object, presumption }) => (!!presumption === isPresumed ? object : []));
  return firstOfEach(
    [...standing(false), ...store.list(kind), ...standing(true)],
    ({ metadata }) => `${metadata.namespace ?? ''} ${metadata.name}`,
  );
}
