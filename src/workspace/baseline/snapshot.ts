import type { Baseline } from '../../analysis';
import type { Scope } from '../../cluster/knowledge';
import { memoize } from '../../kube/collections';
import { isJsonArray, valueAt } from '../../kube/json';
import { withoutSecretValues } from '../../kube/secret';
import type { Source } from '../../manifest';
import { kindIn, metadataOf, textIn } from '../identity';
import { nameOf } from '../io/paths';

/** The key under the List's `metadata` where `drydock snapshot` says what it listed in full, even if it found none. */
export const LISTED = 'drydockListed';

/** Whether this is a cluster's answer, which nobody means to apply. */
export function isSnapshot({ sections }: Source): boolean {
  return valueAt(sections[0]?.document.value, ['metadata', LISTED]) !== undefined;
}

/** The output of `kubectl get -o yaml` is taken to hold all of each kind that it has in a namespace. */
export const snapshotIn = memoize((source: Source): Baseline => {
  const all = source.manifests.map(({ body }) => withoutSecretValues(body));
  const listed = valueAt(source.sections[0]?.document.value, ['metadata', LISTED]);
  const scopes = isJsonArray(listed)
    ? listed.map(textIn)
    : all.map((body) => `${kindIn(body)} ${textIn(metadataOf(body).namespace)}`);
  const closed = [...new Set(scopes)].map((scope): Scope => {
    const [kind = '', namespace] = scope.split(' ');
    return namespace ? { kind, namespace } : { kind };
  });
  return { type: 'snapshot', label: nameOf(source.id), objects: all, closed };
});
