// Helm's four commands. Each models Run() in the file of its name in pkg/action of helm/helm.
import { code, list, named } from '../../base';
import { asJson } from '../../kube';
import { CommandError, qualifiedKind, removeObject, resolveAll, waitUntilGone } from '../../kubectl';
import { annotationOf } from '../annotations';
import type { Rendered, ReleaseRevision } from './history';
import { hookStages } from './hooks';
import { inInstallOrder, inUninstallOrder } from './order';
import { RESOURCE_POLICY } from './ownership';
import type { HelmRelease } from './release';
import { create } from './send';

/** If the render fails, `manifests` has only the definitions in `crds/`, which an install sends before it renders. */
export type RenderedRelease = (revision: number, current?: ReleaseRevision) => Rendered & { readonly problem?: string };

export function install(release: HelmRelease, render: RenderedRelease): void {
  const { history, options, major } = release;
  const last = history.revisions().at(-1);
  const isFree = !last || (options.reusesName && ['uninstalled', 'failed'].includes(last.status));
  if (!isFree && !options.isDryRun)
    throw new CommandError(`There is a release ${release.label} already. Use \`helm upgrade --install\`.`);
  const { problem, ...rendered } = render(1);
  const isServerSide = options.isServerSide ?? major === 4;
  const operation = release.operation(rendered.manifests, {
    action: 'install',
    current: [],
    isServerSide,
    migrates: true,
  });
  if (!options.skipsCrds && !options.isDryRun && release.send({ stages: [operation.definitions()] })) return;
  if (problem !== undefined) throw new CommandError(problem);
  if (release.send({ stages: [operation.check()] })) return;
  if (options.isDryRun) return release.printStatus(1, 'pending-install');
  if (options.createsNamespace && !createNamespace(release, isServerSide)) return;

  const number = (last?.number ?? 0) + 1;
  if (last && last.status !== 'failed') history.setStatus(last.number, 'superseded');
  release.begin(number, 'pending-install', { ...rendered, isServerSide });
  const hasFailed = release.send(operation.schedule()) !== undefined;
  history.setStatus(number, hasFailed ? 'failed' : 'deployed');
  if (!hasFailed) return release.printStatus(number, 'deployed');
  if (!options.rollsBackOnFailure)
    throw new CommandError('The install failed. The release keeps its name: upgrade it or uninstall it.');
  const { timeoutMs, skipsHooks, historyMax } = options;
  const undo = release.with(
    { timeoutMs, skipsHooks, historyMax, wait: major === 4 ? options.wait : undefined },
    'helm uninstall',
  );
  throw undone(release, () => uninstall(undo), 'The install failed, and the release has been uninstalled.');
}

export function upgrade(release: HelmRelease, render: RenderedRelease): void {
  const { history, options } = release;
  const revisions = release.revisions();
  const last = revisions.at(-1);
  if (!last) throw new CommandError(`There is no release ${release.label}. Add \`--install\`.`);
  if (last.status.startsWith('pending-'))
    throw new CommandError(`Another operation is in progress: revision ${last.number} is ${code(last.status)}.`);
  const deployed = revisions.findLast(({ status }) => status === 'deployed');
  const current = deployed ?? (['failed', 'superseded'].includes(last.status) ? last : undefined);
  if (!current) throw new CommandError(`The release ${release.label} has no deployed revision.`);

  const number = last.number + 1;
  const { problem, ...rendered } = render(number, current);
  if (problem !== undefined) throw new CommandError(problem);
  const isServerSide = options.isServerSide ?? release.wasServerSide(last);
  const operation = release.operation(rendered.manifests, {
    ...{ action: 'upgrade', current: release.objectsOf(current), isServerSide },
    migrates: !release.wasServerSide(current),
  });
  if (release.send({ stages: [operation.check()] })) return;
  if (options.isDryRun) return release.printStatus(number, 'pending-upgrade');

  release.begin(number, 'pending-upgrade', { ...rendered, isServerSide });
  if (!release.send(operation.schedule())) {
    history.setStatus(current.number, 'superseded');
    history.setStatus(number, 'deployed');
    release.client.print(`Release "${release.id.name}" has been upgraded. Happy Helming!`);
    return release.printStatus(number, 'deployed');
  }
  history.setStatus(number, 'failed');
  release.cleanUp();
  const good = revisions.findLast(({ status }) => status === 'deployed' || status === 'superseded');
  if (!options.rollsBackOnFailure || !good) throw new CommandError(`The upgrade failed, as revision ${number}.`);
  const undo = release.with({ ...options, cleansUpOnFailure: false }, 'helm rollback');
  throw undone(
    release,
    () => rollback(undo, good.number),
    `The upgrade failed, and has been rolled back to revision ${good.number}.`,
  );
}

/** Revision 0 is the one before the last. */
export function rollback(release: HelmRelease, wanted: number): void {
  const { history, options } = release;
  const revisions = release.revisions();
  const last = revisions.at(-1);
  if (!last) throw new CommandError(`There is no release ${release.label}.`);
  const from = wanted === 0 ? last.number - 1 : wanted;
  const target = revisions.find((each) => each.number === from);
  if (!target) throw new CommandError(`The release ${release.label} has no revision ${from}.`);
  if (!target.record) throw new CommandError(`What revision ${from} holds is not known: the scenario did not make it.`);
  if (options.isDryRun) return;

  const number = last.number + 1;
  const isServerSide = options.isServerSide ?? release.wasServerSide(target);
  const current = release.objectsOf(last);
  const operation = release.operation(target.record.manifests, {
    action: 'rollback',
    current,
    isServerSide,
    migrates: true,
  });
  release.begin(number, 'pending-rollback', { ...target.record, isServerSide });
  const failed = release.send(operation.schedule());
  if (!failed) {
    for (const each of revisions) if (each.status === 'deployed') history.setStatus(each.number, 'superseded');
    history.setStatus(number, 'deployed');
    return release.client.print('Rollback was a success! Happy Helming!');
  }
  // After a hook that fails, Helm leaves the revision pending.
  if (failed.prunes) history.setStatus(number, 'failed');
  if (failed.prunes && release.client.outcomes.some(({ refusal }) => refusal)) {
    history.setStatus(last.number, 'superseded');
    release.cleanUp();
  }
  throw new CommandError(`The rollback to revision ${from} failed, as revision ${number}.`);
}

export function uninstall(release: HelmRelease): void {
  const { client, history, options, major } = release;
  const revisions = release.revisions();
  const last = revisions.at(-1);
  if (!last) throw new CommandError(`There is no release ${release.label}.`);
  if (options.isDryRun) return;
  if (last.status === 'uninstalled' && options.keepsHistory)
    throw new CommandError(`The release ${release.label} is uninstalled already.`);
  if (last.status !== 'uninstalled') {
    const hooks = inInstallOrder(options.skipsHooks ? [] : (last.record?.manifests ?? []), major);
    const runs = (event: string): boolean =>
      !release.send({ stages: hookStages(hooks, event, { ...options, isServerSide: major === 4 }) });
    history.setStatus(last.number, 'uninstalling');
    if (!runs('pre-delete')) return;
    deleteObjects(release, last);
    runs('post-delete');
    history.setStatus(last.number, 'uninstalled');
  }
  if (!options.keepsHistory) history.purge();
  else if (major === 4)
    for (const each of revisions)
      if (each !== last && each.status === 'deployed') history.setStatus(each.number, 'superseded');
  if (client.exitCode === 0) client.print(`release "${release.id.name}" uninstalled`);
}

/** Models deleteRelease(). It reads the resource policy in the revision, and spares an object that has any. */
function deleteObjects(release: HelmRelease, revision: ReleaseRevision): void {
  const { client, options, dispatch } = release;
  const deleted = inUninstallOrder(release.objectsOf(revision), release.major).flatMap(({ ref, body }) => {
    const live = client.api.get(ref);
    if (!live) return [];
    const isKept = annotationOf(revision.record ? body : asJson(live), RESOURCE_POLICY) !== '';
    if (!isKept && removeObject(client, live, dispatch.options, { propagation: options.propagation }).refusal)
      return [];
    client.print(`${qualifiedKind(live)}/${ref.name} ${isKept ? 'kept' : 'deleted'}`);
    return isKept ? [] : live;
  });
  const left = options.wait ? waitUntilGone(client.cluster, deleted, options.timeoutMs) : [];
  if (left.length > 0) client.fail(`Helm timed out, waiting for the deletion of ${list(left.map(named), 'and', 3)}.`);
}

/** Returns whether it is there now. A server-side apply also labels one that was there before. */
function createNamespace({ client, id, dispatch }: HelmRelease, isServerSide: boolean): boolean {
  const { namespace } = id;
  if (!isServerSide && client.api.get({ kind: 'Namespace', name: namespace })) return true;
  const body = { apiVersion: 'v1', kind: 'Namespace', metadata: { name: namespace, labels: { name: namespace } } };
  return resolveAll(client, [{ body }], { namespace }).every(
    (item) => !create(item, dispatch, { isServerSide }).refusal,
  );
}

/** Runs the command that takes a failed one back, and returns the error that ends both. */
function undone({ client }: HelmRelease, undo: () => void, message: string): CommandError {
  client.exitCode = 0;
  client.attempt(undo);
  return new CommandError(client.exitCode === 0 ? message : 'The command failed, and so did taking it back.');
}
