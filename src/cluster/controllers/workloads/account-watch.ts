import { podShapeOf } from '../../../kube';
import { watch, type Watch } from '../../controller';
import { index } from '../../store/indexes';

/** Wakes the workloads that run as a new ServiceAccount, so that the order within one apply costs no time. */
export function serviceAccountCreated(kind: string): Watch {
  const byAccount = index(
    kind,
    (workload) => ('spec' in workload ? workload.spec : undefined),
    (_, workload) => [
      `${workload.metadata.namespace ?? ''} ${podShapeOf(workload)?.spec.serviceAccountName ?? 'default'}`,
    ],
  );
  return watch('ServiceAccount', ({ before, object: { metadata } }, store) =>
    before || store.count(kind, metadata.namespace) === 0
      ? undefined
      : byAccount.get(store, `${metadata.namespace ?? ''} ${metadata.name}`),
  );
}
