// The connections that are meant. Only those are judged, never all pairs of pods.

import { groupBy, memoize } from '../../base';
import { objectKey, refOf, type Service } from '../../kube';
import { connect, type Connection, type Pods, resolve } from '../../network';
import { type Call, callsBy } from './calls';
import type { Scene } from './worlds';

/** A call whose host names a Service. */
export interface MeantConnection extends Connection {
  readonly call: Call;
}

export const callsIn: (scene: Scene) => readonly Call[] = memoize(({ pods, findConfigMap }: Scene) =>
  pods.flatMap((from) => callsBy(from, findConfigMap)),
);

export const connectionsIn: (scene: Scene) => readonly MeantConnection[] = memoize((scene) =>
  callsIn(scene).flatMap((call): MeantConnection[] => {
    const { from, host, port, impliedPort, isCertain } = call;
    const service = resolve(scene, from, host)?.service;
    if (!service) return [];
    const connection = connect(scene, from, service, port ?? impliedPort);
    const hasPort = connection.servicePort !== undefined || connection.answer !== 'no';
    // `redis:7` is more likely an image.
    return hasPort || isCertain ? [{ ...connection, call }] : [];
  }),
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

const byCaller = memoize((scene: Scene) => groupBy(connectionsIn(scene), ({ call }) => call.from.object));
const byService = memoize((scene: Scene) => groupBy(connectionsIn(scene), ({ service }) => service));
const byCallee = memoize((scene: Scene) =>
  groupBy(
    connectionsIn(scene).flatMap((connection) =>
      [...new Set(connection.legs.map(({ to }) => to.object))].map((to) => ({ connection, to })),
    ),
    ({ to }) => to,
  ),
);

export const connectionsFrom = (scene: Scene, { object }: Pods): readonly MeantConnection[] =>
  byCaller(scene).get(object) ?? [];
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

const callsByCaller = memoize((scene: Scene) => groupBy(callsIn(scene), ({ from }) => from.object));

export const callsFrom = (scene: Scene, { object }: Pods): readonly Call[] => callsByCaller(scene).get(object) ?? [];
