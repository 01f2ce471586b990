// The connections that are meant. Only those are judged, never all pairs of pods.

import { groupBy, mapDefined, memoize } from '../../base';
import { objectKey, refOf, type Service } from '../../kube';
import { connect, type Connection, namespaceOf, type Pods, resolve, serviceNamesOf } from '../../network';
import type { Trial } from '../trial';
import { type Call, callsBy } from './calls';
import { type Scene, sceneOf } from './worlds';

/** A call whose host names a Service. */
export interface MeantConnection extends Connection {
  readonly call: Call;
}

export const callsFrom = (scene: Scene, from: Pods): readonly Call[] => callsAmong(scene)(from);

const callsAmong = memoize(({ findConfigMap }: Scene) => memoize((from: Pods) => callsBy(from, findConfigMap)));

export const callsIn: (scene: Scene) => readonly Call[] = memoize((scene) =>
  scene.pods.flatMap((from) => callsFrom(scene, from)),
);

export const connectionsFrom = (scene: Scene, from: Pods): readonly MeantConnection[] => connectionsAmong(scene)(from);

const connectionsAmong = memoize((scene: Scene) =>
  memoize((from: Pods) => mapDefined(callsFrom(scene, from), (call) => connectionOf(scene, call))),
);

function connectionOf(scene: Scene, call: Call): MeantConnection | undefined {
  const { from, host, port, impliedPort, isCertain } = call;
  const service = resolve(scene, from, host)?.service;
  if (!service) return undefined;
  const connection = connect(scene, from, service, port ?? impliedPort);
  const hasPort = connection.servicePort !== undefined || connection.answer !== 'no';
  // `redis:7` is more likely an image.
  return hasPort || isCertain ? { ...connection, call } : undefined;
}

export const connectionsIn: (scene: Scene) => readonly MeantConnection[] = memoize((scene) =>
  scene.pods.flatMap((from) => connectionsFrom(scene, from)),
);

/** Those that the set's own workloads make. On a snapshot they are few among many. */
export function ownConnectionsIn(trial: Trial): MeantConnection[] {
  return trial.sources.written.flatMap((from) => connectionsFrom(sceneOf(trial), from));
}

/** With every connection that the set's objects may ask for, or that its policies may judge. */
export function connectionsAround(trial: Trial): MeantConnection[] {
  const { sources } = trial;
  const scene = sceneOf(trial);
  const guarded = new Set(trial.all('NetworkPolicy').map(({ metadata }) => metadata.namespace));
  const near = new Set(sources.near);
  const mayEnter = (call: Call): boolean => namespacesDialledBy(call).some((each) => guarded.has(each));
  const callers =
    guarded.size === 0
      ? sources.near
      : sources.all.filter((from) => near.has(from) || callsFrom(scene, from).some(mayEnter));
  return callers.flatMap((from) => connectionsFrom(scene, from));
}

const namespacesDialledBy = memoize(({ from, host }: Call) =>
  serviceNamesOf(host, namespaceOf(from), from.spec.dnsConfig?.searches).map(({ namespace }) => namespace),
);

/** A workload that names its own Service mostly tells others where to find it. */
export function isToItself({ call, legs }: MeantConnection): boolean {
  return legs.some(({ to }) => to.object === call.from.object);
}

export const isBlocked = (connection: MeantConnection): boolean =>
  connection.answer === 'no' && connection.legs.length > 0 && !isToItself(connection);

/** The same for a connection before and after a change, whatever its port. */
export function connectionKey({ call, service }: MeantConnection): string {
  return `${objectKey(refOf(call.from.object))} ${objectKey(refOf(service))}`;
}

export const connectionsByKey = memoize((scene: Scene) => groupBy(connectionsIn(scene), connectionKey));

const byService = memoize((scene: Scene) => groupBy(connectionsIn(scene), ({ service }) => service));
const byCallee = memoize((scene: Scene) =>
  groupBy(
    connectionsIn(scene).flatMap((connection) =>
      [...new Set(connection.legs.map(({ to }) => to.object))].map((to) => ({ connection, to })),
    ),
    ({ to }) => to,
  ),
);

export const connectionsThrough = (scene: Scene, service: Service): readonly MeantConnection[] =>
  byService(scene).get(service) ?? [];
export const connectionsTo = (scene: Scene, { object }: Pods): MeantConnection[] =>
  (byCallee(scene).get(object) ?? []).map(({ connection }) => connection);

/** A ConfigMap that many workloads take whole holds addresses that only some of them dial. */
export function isSurelyMeant(scene: Scene, { call: { setting }, service }: MeantConnection): boolean {
  const isSameSetting = ({ call: { setting: other } }: MeantConnection): boolean =>
    other.holder === setting.holder && other.name === setting.name;
  return !setting.isInBulk || connectionsThrough(scene, service).filter(isSameSetting).every(isBlocked);
}
