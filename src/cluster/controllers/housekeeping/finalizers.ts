import type { KubeObject } from '../../../kube/types';
import type { Api } from '../../api/controller-api';
import type { Why } from '../../journal/journal';

export function dropFinalizer(api: Api, object: KubeObject, finalizer: string, why: Why): void {
  const current = api.current(object);
  if (!current) return;
  const rest = current.metadata.finalizers?.filter((name) => name !== finalizer);
  api.update({ ...current, metadata: { ...current.metadata, finalizers: rest?.length ? rest : undefined } }, why);
}
