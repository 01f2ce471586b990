import { code, groupsOf, memoize, named } from '../../base';
import { subjectKey } from '../../cluster';
import { type KubeObject, objectKey, refOf, roleRefOf, within } from '../../kube';
import { accountPathOf, sourcesRunningAs } from '../access/accounts';
import { hasLeftFiles } from '../access/baseline';
import { type Loss, lossesIn } from '../access/losses';
import { missingRoleOf } from '../access/missing-roles';
import { missingSubjectsOf } from '../access/missing-subjects';
import { describePermissions } from '../access/phrases';
import type { Fix, Place } from '../finding';
import { setting } from '../fixes/proposals';
import { names } from '../reports/phrases';
import { placeOfPruned, prunedIn } from '../reports/pruning';
import type { Trial } from '../trial';
import { type Report, rule } from './rule';

interface Cause {
  /** A clause. */
  readonly text: string;
  readonly at: Place | undefined;
  /** It takes effect only where what left the files is deleted. */
  readonly isDeferred?: boolean;
  readonly proposals?: Fix[];
}

export const permissionsLost = rule('permissions-lost', 'upgrade', function* (trial, { install = trial }) {
  const losses = lossesIn(trial).filter((loss) => !isToldAtBinding(install, loss));
  for (const group of groupsOf(losses, ({ sources }) => sources[0].object)) yield reportOf(trial, group);
});

function isToldAtBinding(install: Trial, { binding }: Loss): boolean {
  const written = binding && install.store.get(binding.kind, binding.metadata.namespace, binding.metadata.name);
  if (!written || !install.outcomeOf(written)) return false;
  return !!missingRoleOf(install, written) || missingSubjectsOf(install, written).length > 0;
}

function reportOf(trial: Trial, losses: readonly [Loss, ...Loss[]]): Report {
  const [{ sources, grant }] = losses;
  const { text, at, isDeferred } = causeOf(trial, losses[0]);
  const [permissions, ...others] = describePermissions(losses.flatMap((loss) => loss.permissions));
  const what = permissions
    ? `${permissions}${others.length > 0 ? ', and more' : ''}`
    : `what ${named(grant.roleRef)} allows`;
  const who = `${names(sources.map(({ object }) => object))} ${sources.length > 1 ? 'lose' : 'loses'}`;
  const fixes = losses.map((loss) => causeOf(trial, loss).proposals?.[0]);
  const [fix] = fixes;
  return {
    at,
    effect: 'harms',
    about: objectKey(refOf(sources[0].object)),
    message: `${who} ${what}${isDeferred ? ' on a new cluster, or once the old object is deleted' : ''}: ${text}.`,
    related: [
      ...sources.map((source) => trial.party(source.object, ...accountPathOf(source))),
      ...losses.flatMap(({ binding }) => (binding ? trial.party(binding, 'subjects') : [])),
    ],
    proposals: fix && !fixes.includes(undefined) ? [{ ...fix, edits: fixes.flatMap((each) => each?.edits ?? []) }] : [],
  };
}

const prunedByKey = memoize((trial: Trial) => new Map(prunedIn(trial).map((each) => [objectKey(each.ref), each])));

function causeOf(trial: Trial, loss: Loss): Cause {
  const { sources, formerly, account, grant, binding } = loss;
  const own = (object: KubeObject | undefined, ...path: Place['path']): Place | undefined =>
    object && trial.outcomeOf(object) ? trial.at(object, ...path) : undefined;
  const atWorkload = sources.map((source) => own(source.object, ...accountPathOf(source))).find(Boolean);
  const departureOf = (object: KubeObject, at: Place | undefined): Cause => {
    const pruned = prunedByKey(trial).get(objectKey(refOf(object)));
    const text = `${named(object)} ${pruned ? 'is deleted, as it has' : 'has'} left the files`;
    return {
      text,
      at: at ?? (pruned ? placeOfPruned(pruned) : trial.at(object, 'metadata', 'name')),
      isDeferred: !pruned,
    };
  };
  if (!binding) return departureOf(grant.binding, atWorkload);
  const index = (binding.subjects ?? []).findIndex(
    (subject) =>
      subjectKey(subject, binding.metadata.namespace) === subjectKey(grant.subject, binding.metadata.namespace),
  );
  if (index < 0) {
    const at = own(binding, 'subjects', ...(binding.subjects?.length === 1 ? [0, 'name'] : []));
    return { text: `${named(binding)} no longer names ${named(grant.subject)}`, at: at ?? atWorkload };
  }
  if (formerly.name !== account.name) {
    const subject = grant.subject.kind === 'ServiceAccount' ? own(binding, 'subjects', index) : undefined;
    const isVacated = sourcesRunningAs(trial, formerly).length === 0 && account.name !== 'default';
    return {
      text: `the pods now run as ${named(account)}, while ${named(binding)} names ${code(formerly.name)}`,
      at: atWorkload,
      proposals: setting(
        `Bind ServiceAccount ${account.name}`,
        isVacated && subject ? within(subject, 'name') : undefined,
        account.name,
      ),
    };
  }
  const role = roleRefOf(binding);
  const atBinding = own(binding, 'roleRef', 'name');
  if (grant.role && hasLeftFiles(trial, role)) return departureOf(grant.role, atBinding ?? atWorkload);
  return {
    text: `${named(role)} now allows nothing`,
    at: own(trial.store.find(role), 'rules') ?? atBinding ?? atWorkload,
  };
}
