import { type Objects, selected } from '../../cluster';
import { matches, type Pod, type PodSelector } from '../../kube';

export function namespacesOf(
  store: Objects,
  { holder, namespaces = [], namespaceSelector }: Omit<PodSelector, 'labelsPath'>,
): string[] {
  if (!namespaceSelector && namespaces.length === 0) return [holder.metadata.namespace ?? ''];
  const labelled = store.list('Namespace').filter(({ metadata }) => matches(namespaceSelector, metadata.labels));
  return [...new Set([...namespaces, ...labelled.map(({ metadata }) => metadata.name)])];
}

export function podsCapturedBy(store: Objects, selector: PodSelector): Pod[] {
  return namespacesOf(store, selector).flatMap((namespace) => selected(store, 'Pod', namespace, selector.selector));
}
