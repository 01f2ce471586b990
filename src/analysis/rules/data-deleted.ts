import { isDeleting, isKind } from '../../kube/object';
import type { KubeObject } from '../../kube/types';
import { code, count, named } from '../../kube/wording';
import { groupsOf } from '../facts/groups';
import { some } from '../facts/phrases';
import type { Trial } from '../facts/trial';
import { rule, type Report } from './rule';

const PRUNED = 'has left the files, and pruning is on';

export const dataDeleted = rule('data-deleted', 'upgrade', function* (trial) {
  const isDoomed = (object: KubeObject): boolean => {
    const now = trial.store.byUid(object.metadata.uid);
    return !isDeleting(object) && (!now || isDeleting(now));
  };
  const { start } = trial.run;
  const namespaces = start.filter((object) => isKind(object, 'Namespace') && isDoomed(object));
  for (const namespace of namespaces) {
    const message = `${named(namespace)} is deleted with everything in it, claims included: it ${PRUNED}.`;
    yield { at: trial.at(namespace, 'metadata', 'name'), impact: 'harms', message };
  }
  const told = new Set<string | undefined>(namespaces.map(({ metadata }) => metadata.name));
  const claims = start.filter(
    (object) => isKind(object, 'PersistentVolumeClaim') && isDoomed(object) && !told.has(object.metadata.namespace),
  );
  if (claims.length === 0) return;
  const byUid = new Map(start.map((object) => [object.metadata.uid, object]));
  const condemned = new Map(
    trial.incidents('claim-condemned').map(({ subject, incident }) => [incident.ref.uid, subject]),
  );
  const ownerOf = (claim: KubeObject): KubeObject => {
    const { uid } = claim.metadata;
    return byUid.get(condemned.get(uid)?.metadata.uid ?? trial.cluster.state.origins.rootOf(uid)) ?? claim;
  };
  for (const group of groupsOf(claims, ownerOf)) yield reportClaims(trial, ownerOf(group[0]), group);
});

function reportClaims(trial: Trial, owner: KubeObject, claims: readonly KubeObject[]): Report {
  const names = some(claims.map(({ metadata }) => code(metadata.name)));
  const consequence = `Deletes ${count(claims.length, 'claim')} and the data in ${claims.length > 1 ? 'them' : 'it'} (${names})`;
  if (!isKind(owner, 'StatefulSet') || !trial.outcomeOf(owner)) {
    const message = `${consequence}: ${claims.includes(owner) ? 'it' : named(owner)} ${PRUNED}.`;
    return { at: trial.at(owner, 'metadata', 'name'), impact: 'harms', message };
  }
  const policy = trial.at(owner, 'spec', 'persistentVolumeClaimRetentionPolicy', 'whenScaled');
  return {
    at: trial.at(owner, 'spec', 'replicas'),
    impact: 'harms',
    message: `${consequence}: the StatefulSet shrinks, and its \`whenScaled\` policy is \`Delete\`.`,
    related: [{ at: policy, message: 'The retention policy' }],
  };
}
