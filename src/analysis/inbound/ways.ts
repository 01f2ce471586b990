// The ways in that a trial's rules and hovers read, and where their parts are written.

import { type FieldPath, groupBy, memoize } from '../../base';
import { type KubeObject, objectKey, refOf, type Service, within } from '../../kube';
import {
  type Attachment,
  type Backend,
  type Pods,
  type Way,
  WAY_TYPES,
  wayOf,
  waysIn,
  type WayType,
} from '../../network';
import { isNamespaceGuessed } from '../access/accounts';
import { type Scene, sceneBefore, sceneOf } from '../connections/worlds';
import type { Place } from '../finding';
import type { Simulation } from '../simulate';
import type { Trial } from '../trial';

/** Those that the set itself writes. */
export function ownWaysIn(trial: Trial, ...types: readonly WayType[]): Way[] {
  const holders = [...WAY_TYPES].flatMap(([kind, type]) => (types.includes(type) ? trial.all(kind) : []));
  return holders.flatMap((holder) => wayOf(sceneOf(trial), holder) ?? []);
}

const byHolder = memoize(
  (scene: Scene) => new Map(waysIn(scene).map((way) => [objectKey(refOf(way.holder)), way] as const)),
);

/** Undefined if there is no baseline, or if it lacks the holder. */
export function wayBefore({ upgrade }: Simulation, { holder }: Way): Way | undefined {
  return upgrade && byHolder(sceneBefore(upgrade)).get(objectKey(refOf(holder)));
}

export interface Arrival {
  readonly way: Way;
  readonly backend: Backend;
}

const byPods = memoize((scene: Scene) =>
  groupBy(
    waysIn(scene).flatMap((way) =>
      way.backends.flatMap((backend) =>
        [...new Set(backend.legs.map(({ to }) => to.object))].map((to) => ({ way, backend, to })),
      ),
    ),
    ({ to }) => to,
  ),
);

export const arrivalsAt = (scene: Scene, { object }: Pods): readonly Arrival[] => byPods(scene).get(object) ?? [];

const byService = memoize((scene: Scene) =>
  groupBy(
    waysIn(scene).flatMap((way) => way.backends.map((backend) => ({ way, backend }))),
    ({ backend }) => backend.service,
  ),
);

export const arrivalsThrough = (scene: Scene, service: Service): readonly Arrival[] =>
  byService(scene).get(service) ?? [];

export const isBlockedByPolicy = ({ backend }: Arrival): boolean => backend.answer === 'no' && backend.legs.length > 0;

export const isDetached = ({ attachments }: Way): boolean =>
  attachments.length > 0 && attachments.every(({ answer }) => answer === 'no');

export interface Attaching {
  readonly way: Way;
  readonly attachment: Attachment;
}

const byParent = memoize((scene: Scene) =>
  groupBy(
    waysIn(scene).flatMap((way) => way.attachments.map((attachment) => ({ way, attachment }))),
    ({ attachment }) => attachment.parent,
  ),
);

/** The routes that name a parent, whether or not it takes them. */
export const routesNaming = (scene: Scene, parent: KubeObject): readonly Attaching[] =>
  byParent(scene).get(parent) ?? [];

/** A chart that fixes some of its namespaces may well be installed in one of them. */
export function isReleaseGuessedIn(trial: Trial, ...namespaces: readonly (string | undefined)[]): boolean {
  return trial.input.delivery.method === 'helm' && namespaces.some((each) => isNamespaceGuessed(trial, each));
}

/** Like `Trial.at`, also for an object that is elsewhere in the workspace. */
export function placeOf(trial: Trial, object: KubeObject, ...path: FieldPath): Place | undefined {
  const at = trial.find(refOf(object))?.at;
  return at && within(at, ...path);
}
