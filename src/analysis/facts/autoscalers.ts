import type { HorizontalPodAutoscaler, KubeObject } from '../../kube/types';
import type { Trial } from './trial';

export function autoscalerOf({ store }: Trial, { kind, metadata }: KubeObject): HorizontalPodAutoscaler | undefined {
  return store
    .list('HorizontalPodAutoscaler', metadata.namespace)
    .find(({ spec: { scaleTargetRef: target } }) => target.kind === kind && target.name === metadata.name);
}
