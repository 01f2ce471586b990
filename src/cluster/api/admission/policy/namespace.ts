import { isKind, type Labels, type Namespace } from '../../../../kube';
import type { State } from '../../../state';

export const NAME_LABEL = 'kubernetes.io/metadata.name';

/** Undefined if its labels are unknown, as are those of a real cluster's `default`. */
export function knownNamespace({ store, knowledge, origins }: State, name: string): Namespace | undefined {
  const stored = store.get('Namespace', undefined, name);
  if (stored && (knowledge.knowsAll('Namespace') || origins.of(stored.metadata.uid))) return stored;
  const found = knowledge.elsewhere?.find({ kind: 'Namespace', name })?.object;
  return isKind(found, 'Namespace') ? found : undefined;
}

/** What every namespace has. */
export function labelsOfUnknown(name: string): Labels {
  return { [NAME_LABEL]: name };
}
