import { isKind, type KubeObject, type Labels, meets, type PodSpec, type ResourceQuota } from '../../kube';
import { podAffinityTermsOf } from '../api/kinds/drafts';

/** What scopes can ask of an object, as labels named after them. */
export type ScopeLabels = Labels & { kind: string };

export function quotaScopesOf(object: KubeObject): ScopeLabels {
  if (isKind(object, 'PersistentVolumeClaim')) {
    const className = object.spec.volumeAttributesClassName;
    return { kind: object.kind, ...(className && { VolumeAttributesClass: className }) };
  }
  if (!isKind(object, 'Pod')) return { kind: 'other' };
  const { spec, status } = object;
  return {
    kind: object.kind,
    [spec.activeDeadlineSeconds === undefined ? 'NotTerminating' : 'Terminating']: '',
    [status?.qosClass === 'BestEffort' ? 'BestEffort' : 'NotBestEffort']: '',
    ...(spec.priorityClassName && { PriorityClass: spec.priorityClassName }),
    ...(usesCrossNamespaceAffinity(spec) && { CrossNamespacePodAffinity: '' }),
  };
}

/** Models podMatchesScopeFunc() in pkg/quota/v1/evaluator/core/pods.go. */
export function inScope({ spec: { scopes = [], scopeSelector } }: ResourceQuota, scopeLabels: ScopeLabels): boolean {
  return [
    ...scopes.map((scopeName) => ({ scopeName, operator: 'Exists', values: [] })),
    ...(scopeSelector?.matchExpressions ?? []),
  ].every(
    ({ scopeName: key, operator, values }) =>
      scopeLabels.kind === (key === 'VolumeAttributesClass' ? 'PersistentVolumeClaim' : 'Pod') &&
      meets({ key, operator, values }, scopeLabels),
  );
}

function usesCrossNamespaceAffinity(spec: PodSpec): boolean {
  return podAffinityTermsOf(spec).some(
    ({ namespaces = [], namespaceSelector }) => namespaces.length > 0 || namespaceSelector,
  );
}
