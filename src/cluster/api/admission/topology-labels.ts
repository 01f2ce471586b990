// Models PodTopologyLabels admission, in plugin/pkg/admission/podtopologylabels/admission.go.
import { isKind, type Labels, type Pod, type Release, ZONE_LABEL } from '../../../kube';
import type { Objects } from '../../store/store';
import type { Plugin } from './plugin';

const COPIED = [ZONE_LABEL, 'topology.kubernetes.io/region'];

/** The labels of a pod once it is on a node: its own, and the node's zone and region. */
export function labelsOnNode(
  { metadata: { labels } }: Pod,
  nodeName: string,
  store: Objects,
  release: Release,
): Labels | undefined {
  const node = release.enables('PodTopologyLabelsAdmission') ? store.get('Node', undefined, nodeName) : undefined;
  const copied = node && Object.entries(node.metadata.labels ?? {}).filter(([key]) => COPIED.includes(key));
  return copied?.length ? { ...labels, ...Object.fromEntries(copied) } : labels;
}

/** For a pod that names its node itself, and so is never bound. */
export const copyTopologyLabels: Plugin = ({ object, old, store, release }) => {
  if (old || !isKind(object, 'Pod') || !object.spec.nodeName) return undefined;
  const labels = labelsOnNode(object, object.spec.nodeName, store, release);
  if (labels) object.metadata.labels = labels;
  return undefined;
};
