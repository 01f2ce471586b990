// The ways in that a NetworkPolicy closes.

import { named } from '../../base';
import { objectKey } from '../../kube';
import { formatPort, waysIn } from '../../network';
import { type Cause, causeOf } from '../connections/causes';
import { sceneOf } from '../connections/worlds';
import type { Simulation } from '../simulate';
import type { Trial } from '../trial';
import { type Arrival, isBlockedByPolicy, isDetached, wayBefore } from './ways';

export interface ClosedWay extends Arrival {
  readonly cause: Cause;
  /** It got through before this change, or may have. */
  readonly isCut: boolean;
  /** The baseline had no such way. */
  readonly isNew: boolean;
}

export function closedWaysIn(trial: Trial, simulation: Simulation): ClosedWay[] {
  const scene = sceneOf(trial);
  return waysIn(scene).flatMap((way) =>
    (isDetached(way) ? [] : way.backends).flatMap((backend) => {
      if (!isBlockedByPolicy({ way, backend })) return [];
      const cause = causeOf(scene, way.caller, backend.service, backend.legs);
      const before = (wayBefore(simulation, way)?.backends ?? []).filter(
        ({ ref, port, path }) =>
          objectKey(ref) === objectKey(backend.ref) &&
          (port?.path ?? path).join() === (backend.port?.path ?? backend.path).join(),
      );
      const isCut = before.length > 0 && before.every(({ answer }) => answer !== 'no');
      // A Service's type alone does not show that anyone outside means to call it.
      if (!cause || (way.type === 'load-balancer' && !isCut)) return [];
      return { way, backend, cause, isCut, isNew: !!simulation.upgrade && before.length === 0 };
    }),
  );
}

/** Who calls, as the subject of a sentence. */
export function callerOf({ way: { type, holder, caller } }: Arrival): string {
  if (type === 'load-balancer') return `${named(holder)} (from outside)`;
  if (type === 'api') return `${named(holder)} (the API server)`;
  return caller ? `${named(holder)} (${named(caller.object)})` : named(holder);
}

/** Service `stock` on port 80. */
export function destinationOf({ backend: { ref, servicePort, legs } }: Arrival): string {
  const port = servicePort ? { number: servicePort.port, protocol: servicePort.protocol ?? 'TCP' } : legs[0]?.port;
  return port ? `${named(ref)} on port ${formatPort(port)}` : named(ref);
}
