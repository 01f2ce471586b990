import { isDeleting, type KubeObject, objectKey, possibleKeysOf, refOf } from '../../kube';
import { CONTENT_HASH } from '../reports/pruning';
import type { Trial } from '../trial';

/** What the baseline's files made, and the files no longer have. Old generated objects are meant to stay, for a rollback. */
export function leftIn(trial: Trial): KubeObject[] {
  const { baseline, earlier, delivery, manifests } = trial.input;
  if (baseline.type !== 'manifests') return [];
  const sources = new Set(baseline.manifests.map(({ origin }) => origin.source));
  const others = new Set(earlier.map(({ origin }) => origin.source));
  // A tool may pass over an object that is still in the files, as an upgrade does a chart's `crds/`.
  const written = possibleKeysOf(manifests, delivery.namespace);
  const { origins } = trial.cluster;
  return [...trial.store.all()].filter((object) => {
    const { uid, name } = object.metadata;
    const source = !trial.outcomeOf(object) && origins.rootOf(uid) === uid ? origins.of(uid)?.source : undefined;
    if (source === undefined || !sources.has(source) || others.has(source) || CONTENT_HASH.test(name)) return false;
    return !isDeleting(object) && !written.has(objectKey(refOf(object)));
  });
}
