import { isJsonObject, type JsonObject, valueAt } from '../../base';
import { BINDING, POLICY } from '../../cluster';
import { kindOf, labelsAt, listAt, matches, textAt, writtenNameOf } from '../../kube';

/** The objects that one binding names as its parameters. */
export interface ParameterRef {
  readonly kind: string;
  readonly namespace: string;
  readonly isNamed: (body: JsonObject) => boolean;
}

/** Reads policies and bindings as they are written, so they need not be valid. */
export function parameterRefsAmong(bodies: readonly JsonObject[]): ParameterRef[] {
  const policies = bodies.filter((body) => body.kind === POLICY && valueAt(body, ['spec', 'paramKind']));
  return bodies
    .filter(({ kind }) => kind === BINDING)
    .flatMap((binding) =>
      policies
        .filter((policy) => writtenNameOf(policy) === textAt(binding, 'spec', 'policyName'))
        .flatMap((policy) => refOf(policy, valueAt(binding, ['spec', 'paramRef']))),
    );
}

function refOf(policy: JsonObject, paramRef: unknown): ParameterRef | [] {
  if (!isJsonObject(paramRef)) return [];
  const type = (key: string): string => textAt(policy, 'spec', 'paramKind', key);
  const name = textAt(paramRef, 'name');
  const selector = {
    matchLabels: labelsAt(paramRef, 'selector', 'matchLabels'),
    matchExpressions: listAt(paramRef, 'selector', 'matchExpressions').map((term) => ({
      key: textAt(term, 'key'),
      operator: textAt(term, 'operator'),
      values: listAt(term, 'values').map(String),
    })),
  };
  return {
    kind: kindOf({ apiVersion: type('apiVersion'), kind: type('kind') }),
    namespace: textAt(paramRef, 'namespace'),
    isNamed: (body) => (name ? writtenNameOf(body) === name : matches(selector, labelsAt(body, 'metadata', 'labels'))),
  };
}

/** What the bindings among `policies` name, in any namespace. */
export function parametersAmong<T>(
  policies: readonly T[],
  ofKind: (kind: string) => readonly T[],
  bodyOf: (item: T) => JsonObject,
): T[] {
  const refs = parameterRefsAmong(policies.map(bodyOf));
  return [...new Set(refs.flatMap(({ kind, isNamed }) => ofKind(kind).filter((item) => isNamed(bodyOf(item)))))];
}
