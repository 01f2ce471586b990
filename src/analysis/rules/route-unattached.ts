import { deepEqual, type FieldPath, groupsOf, named, startsWith, valueAt } from '../../base';
import { type KubeObject, listAt, type Reference } from '../../kube';
import { type Attachment, ISTIO_GATEWAY, PARENT_KINDS, type Way, waysIn } from '../../network';
import { sceneOf } from '../connections/worlds';
import { type Place, placeKey } from '../finding';
import { changeTo } from '../fixes/proposals';
import { describeParent, type Detachment, detachmentOf, hostnamesPathOf } from '../inbound/detachments';
import { reportDanglingInMesh } from '../inbound/mesh-names';
import { isDetached, isReleaseGuessedIn, ownWaysIn, placeOf, wayBefore } from '../inbound/ways';
import { type Dangling, danglingIn, reportDangling } from '../near-miss/dangling';
import { lowerFirst, names } from '../reports/phrases';
import type { Simulation } from '../simulate';
import type { Trial } from '../trial';
import { type Report, rule } from './rule';

const isParent = ({ use, ref }: Reference): boolean =>
  use === 'parent' && (PARENT_KINDS.includes(ref.kind) || ref.kind === 'Service');

interface Failure {
  readonly way: Way;
  readonly attachment: Attachment;
  readonly detachment: Detachment;
  /** The parent's field, if it is this change to the parent that turns the route away. */
  readonly cutAt: Place | undefined;
}

export const routeUnattached = rule('route-unattached', 'install', function* (trial, simulation) {
  for (const dangling of danglingIn(trial, isParent)) yield* missingParent(trial, dangling);
  // The routes of other sets count only where this one changes their parent.
  const changesParent = simulation.upgrade && PARENT_KINDS.some((kind) => trial.all(kind).length > 0);
  const ways = changesParent ? waysIn(sceneOf(trial)) : ownWaysIn(trial, 'route', 'mesh');
  const failures = ways.flatMap((way) => failuresOf(trial, simulation, way));
  for (const failure of failures) if (!failure.cutAt && isMistake(trial, failure)) yield onRoute(trial, failure);
  const cuts = failures.flatMap((failure) => (failure.cutAt ? { ...failure, key: placeKey(failure.cutAt) } : []));
  for (const group of groupsOf(cuts, ({ key }) => key)) yield onParent(trial, group);
});

function missingParent(trial: Trial, dangling: Dangling): Report[] {
  const report = dangling.references[0].ref.kind === ISTIO_GATEWAY ? reportDanglingInMesh : reportDangling;
  return report(trial, dangling, 'Does not attach');
}

function failuresOf(trial: Trial, simulation: Simulation, way: Way): Failure[] {
  return way.attachments.flatMap((attachment) => {
    const detachment = detachmentOf(way, attachment);
    if (!detachment) return [];
    const { parent } = detachment;
    const before = trial.outcomeOf(parent) && wayBefore(simulation, way);
    const old = before?.attachments.find(({ reference }) => deepEqual(reference, attachment.reference));
    const isCut =
      old?.parent && old.answer !== 'no' && !isSameSpec(old.parent, parent) && before && asksTheSame(before, way, old);
    return {
      way,
      attachment,
      detachment,
      cutAt: isCut ? trial.at(parent, ...editedFieldOf(old, detachment)) : undefined,
    };
  });
}

const isSameSpec = (a: KubeObject, b: KubeObject): boolean => deepEqual(valueAt(a, ['spec']), valueAt(b, ['spec']));

function asksTheSame(before: Way, now: Way, { reference: { path } }: Attachment): boolean {
  const entry = path.slice(0, -1);
  return (
    deepEqual(before.hostnames, now.hostnames) && deepEqual(valueAt(before.holder, entry), valueAt(now.holder, entry))
  );
}

const LISTENER_FIELDS = ['hostname', 'hosts', 'allowedRoutes', 'protocol', 'port', 'name'];

/** The field that differs in the listener which used to take the route, unless listeners came or went. */
function editedFieldOf({ listeners: [old] }: Attachment, { parent, inParent }: Detachment): FieldPath {
  const sizeIn = (object: KubeObject): number => listAt(object, ...(old?.path.slice(0, -1) ?? [])).length;
  if (!old || startsWith(inParent, old.path) || sizeIn(old.object) !== sizeIn(parent)) return inParent;
  const fields = LISTENER_FIELDS.map((field) => [...old.path, field]);
  return fields.find((path) => !deepEqual(valueAt(old.object, path), valueAt(parent, path))) ?? inParent;
}

/** A route may list every Gateway, and leave it to their host names and kinds to choose. */
function isMistake(trial: Trial, { way, attachment: { obstacle }, detachment }: Failure): boolean {
  const namespaces = [way.holder, detachment.parent].map(({ metadata }) => metadata.namespace);
  if (obstacle === 'namespace' && isReleaseGuessedIn(trial, ...namespaces)) return false;
  const isChoice = (obstacle === 'hostname' || obstacle === 'kind') && detachment.meant === undefined;
  return !!trial.outcomeOf(way.holder) && (!isChoice || isDetached(way));
}

/** The names that were compared. Any of them may stand in for a placeholder. */
function namesComparedIn(trial: Trial, { way, attachment: { listeners, obstacle } }: Failure): Place[] {
  const ofRoute = way.hostnames.map((_, i) => trial.at(way.holder, ...hostnamesPathOf(way), i));
  const ofListeners = listeners.flatMap(({ object, path, hostnames }) => {
    const fields =
      way.type === 'mesh' ? hostnames.map((_, i) => ['hosts', i]) : [[obstacle === 'hostname' ? 'hostname' : 'name']];
    return fields.map((field) => trial.at(object, ...path, ...field));
  });
  const namespace = obstacle === 'namespace' ? trial.at(way.holder, 'metadata', 'namespace') : undefined;
  return [namespace, ...(obstacle === 'hostname' ? ofRoute : []), ...ofListeners].filter((at) => at !== undefined);
}

function onRoute(trial: Trial, failure: Failure): Report {
  const { way, attachment, detachment } = failure;
  const { parent, text, inRoute, inParent, meant } = detachment;
  const at = trial.at(way.holder, ...inRoute);
  return {
    at,
    effect: 'harms',
    message: `Does not attach to ${describeParent(attachment)}: ${lowerFirst(text)}`,
    related: [{ at: placeOf(trial, parent, ...inParent), message: named(parent) }],
    restsOn: namesComparedIn(trial, failure),
    proposals: changeTo(meant, at),
  };
}

function onParent(trial: Trial, failures: readonly [Failure, ...Failure[]]): Report {
  const [first] = failures;
  const routes = [...new Set(failures.map(({ way }) => way.holder))];
  return {
    at: first.cutAt,
    effect: 'harms',
    message: `${names(routes)} no longer ${routes.length === 1 ? 'attaches' : 'attach'} to ${named(first.detachment.parent)}: ${lowerFirst(first.detachment.text)}`,
    related: failures.map(({ way, detachment }) => trial.party(way.holder, ...detachment.inRoute)),
    restsOn: namesComparedIn(trial, first),
  };
}
