import type { DraftOf } from '../drafts';
import { roundUp, withFallback } from './quantities';

export const RBAC_GROUP = 'rbac.authorization.k8s.io';

export function defaultAutoscaler(autoscaler: DraftOf<'HorizontalPodAutoscaler'>): void {
  const spec = (autoscaler.spec ??= {});
  spec.minReplicas ??= 1;
  spec.metrics ??= [
    { type: 'Resource', resource: { name: 'cpu', target: { type: 'Utilization', averageUtilization: 80 } } },
  ];
  const { behavior } = spec;
  if (!behavior) return;
  const every15Seconds = (type: string, value: number) => ({ type, value, periodSeconds: 15 });
  behavior.scaleUp = {
    stabilizationWindowSeconds: 0,
    selectPolicy: 'Max',
    policies: [every15Seconds('Pods', 4), every15Seconds('Percent', 100)],
    ...behavior.scaleUp,
  };
  behavior.scaleDown = { selectPolicy: 'Max', policies: [every15Seconds('Percent', 100)], ...behavior.scaleDown };
}

export function defaultLimitRange(range: DraftOf<'LimitRange'>): void {
  for (const item of (range.spec ??= {}).limits ?? []) {
    [item.max, item.min, item.default, item.defaultRequest, item.maxLimitRequestRatio].forEach(roundUp);
    if (item.type !== 'Container') continue;
    const limits = withFallback(item.default, item.max);
    const requests = withFallback(withFallback(item.defaultRequest, limits), item.min);
    if (limits) item.default = limits;
    if (requests) item.defaultRequest = requests;
  }
}

export function defaultQuota(quota: DraftOf<'ResourceQuota'>): void {
  roundUp((quota.spec ??= {}).hard);
}

export function defaultBinding(binding: DraftOf<'RoleBinding'>): void {
  (binding.roleRef ??= {}).apiGroup ||= RBAC_GROUP;
  for (const subject of binding.subjects ?? [])
    if (subject.kind === 'User' || subject.kind === 'Group') subject.apiGroup ??= RBAC_GROUP;
}
