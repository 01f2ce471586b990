import { type FieldPath, groupBy, memoize } from '../../base';
import { isFallbackNamespace } from '../../delivery';
import { accountRef, type AccountRef, isKind, objectKey, type ObjectRef } from '../../kube';
import type { PodSource } from '../relations/pod-sources';
import type { Trial } from '../trial';

export function accountOf({ object, spec: { serviceAccountName = '' } }: PodSource): AccountRef {
  return accountRef(object.metadata.namespace, serviceAccountName || 'default');
}

export function accountPathOf({ path }: PodSource): FieldPath {
  return [...path, 'spec', 'serviceAccountName'];
}

const sourcesByAccount = memoize(({ sources }: Trial) => groupBy(sources.all, (each) => objectKey(accountOf(each))));

export function sourcesRunningAs(trial: Trial, account: ObjectRef): readonly PodSource[] {
  return sourcesByAccount(trial).get(objectKey(account)) ?? [];
}

/** Whether the pods get a token of their account, without which its permissions are of no use to them. */
export function mountsToken(trial: Trial, source: PodSource): boolean {
  const { automountServiceAccountToken: ofPod, volumes = [] } = source.spec;
  const account = trial.find(accountOf(source))?.object;
  const ofAccount = isKind(account, 'ServiceAccount') ? account.automountServiceAccountToken : undefined;
  const projected = volumes.flatMap(({ projected: volume }) => volume?.sources ?? []);
  return (ofPod ?? ofAccount ?? true) || projected.some(({ serviceAccountToken }) => serviceAccountToken);
}

/** On an exact cluster nothing is guessed: what names no namespace does land in `default`. */
export function isNamespaceGuessed({ input: { delivery, exact } }: Trial, namespace: string | undefined): boolean {
  return !exact && isFallbackNamespace(delivery, namespace);
}
