// Models staging/src/k8s.io/apiserver/pkg/admission/plugin/policy/matching/matching.go.

import { code } from '../../../../base';
import {
  type Doubt,
  type Draft,
  groupOf,
  isEmptySelector,
  isKind,
  type LabelSelector,
  matches,
  matchesKnown,
  NAMESPACE_NAME_LABEL,
  type registration,
  versionIn,
} from '../../../../kube';
import type { State } from '../../../state';
import type { Resource } from '../../client';
import type { Codec } from '../../decode/codec';
import type { Attributes } from './attributes';

type Rule = Draft<registration.INamedRuleWithOperations>;

export interface Criteria {
  readonly resourceRules?: readonly Rule[];
  readonly excludeResourceRules?: readonly Rule[];
  readonly matchPolicy?: string;
  readonly namespaceSelector?: LabelSelector;
  readonly objectSelector?: LabelSelector;
}

export interface Match {
  /** The version in which the policy reads the object. */
  readonly codec: Codec;
  readonly doubt?: Doubt;
}

export function matchOf(state: State, criteria: Criteria, attributes: Attributes): Match | undefined {
  const { resourceRules = [], excludeResourceRules = [], matchPolicy, namespaceSelector, objectSelector } = criteria;
  const versions = matchPolicy === 'Exact' ? [] : attributes.equivalents;
  const codec = resourceRules.length > 0 ? versionMatching(resourceRules, versions, attributes) : attributes.codec;
  if (!codec || versionMatching(excludeResourceRules, versions, attributes)) return undefined;
  if (objectSelector && !selectsObject(objectSelector, attributes)) return undefined;
  const selects = !namespaceSelector || selectsNamespace(state, namespaceSelector, attributes);
  if (typeof selects === 'boolean') return selects ? { codec } : undefined;
  return { codec, doubt: selects };
}

function versionMatching(
  rules: readonly Rule[],
  versions: readonly Codec[],
  attributes: Attributes,
): Codec | undefined {
  const isMatched = ({ resource }: Codec): boolean => rules.some((rule) => covers(rule, resource, attributes));
  return isMatched(attributes.codec) ? attributes.codec : versions.find(isMatched);
}

const has = (items: readonly string[] = [], wanted: string): boolean => items.includes(wanted) || items.includes('*');

/** Whether the rule lists the request's operation, resource and subresource. */
export function namesRequest({ operations, resources = [] }: Rule, { operation, codec, request }: Attributes): boolean {
  const isResource = (text: string): boolean => {
    const [resource = '', subresource = ''] = text.split('/');
    return has([resource], codec.resource.plural) && has([subresource], request.subresource ?? '');
  };
  return has(operations, operation) && resources.some(isResource);
}

function covers(rule: Rule, { apiVersion, namespaced }: Resource, attributes: Attributes): boolean {
  const { apiGroups, apiVersions, resourceNames = [], scope = '*' } = rule;
  return (
    has(apiGroups, groupOf(apiVersion)) &&
    namesRequest(rule, attributes) &&
    has(apiVersions, versionIn(apiVersion)) &&
    has([scope], namespaced ? 'Namespaced' : 'Cluster') &&
    (resourceNames.length === 0 || resourceNames.includes(attributes.name))
  );
}

/** A Scale, an Eviction and a Binding carry none of their object's labels. */
function selectsObject(selector: LabelSelector, { request: { object, old, subresource } }: Attributes): boolean {
  if (subresource && subresource !== 'status' && subresource !== 'finalize') return matches(selector, {});
  return matches(selector, object.metadata.labels) || (!!old && matches(selector, old.metadata.labels));
}

/** A doubt, if the answer rests on the labels of a namespace that is unknown. */
function selectsNamespace(state: State, selector: LabelSelector, { namespace, request }: Attributes): boolean | Doubt {
  if (namespace === undefined || isEmptySelector(selector)) return true;
  const known = isKind(request.object, 'Namespace') ? request.object : state.knownNamespace(namespace);
  if (known) return matches(selector, known.metadata.labels);
  const labels = { [NAMESPACE_NAME_LABEL]: namespace };
  const byName = matchesKnown(selector, labels, (key) => key === NAMESPACE_NAME_LABEL);
  if (byName !== undefined) return byName;
  return matches(selector, labels)
    ? { isLikely: true, text: `Only a label of Namespace ${code(namespace)} could exempt it.` }
    : { isLikely: false, text: `It selects namespaces by their labels, and those of ${code(namespace)} are unknown.` };
}
