// A pod gets SIGTERM at the same moment as it starts to leave its Services' endpoints. A load balancer learns of that
// only later, and sends it requests meanwhile. A `preStop` hook holds the signal back.

import { hookMs } from '../../cluster';
import { containersOf, isKind, type KubeObject, type PlacedContainer, replicasOf, type Rolling } from '../../kube';
import type { Pods, WayType } from '../../network';
import { sceneOf } from '../connections/worlds';
import { arrivalsAt, isDetached } from '../inbound/ways';
import type { Trial } from '../trial';
import { templateHolderOf } from '../workloads/lenders';

const BALANCED: readonly WayType[] = ['ingress', 'route', 'mesh', 'load-balancer'];
const DEFAULT_GRACE_SECONDS = 30;

export interface Draining {
  readonly pods: Pods;
  /** The Ingresses, routes and Services by which requests come in. */
  readonly balancers: readonly KubeObject[];
  /** The containers that take requests, and get SIGTERM at once. */
  readonly abrupt: readonly PlacedContainer[];
  /** The shortest sleep in the hooks of those that take requests, or 0 if a hook does not say how long it takes. */
  readonly sleepMs: number;
  readonly graceSeconds: number;
}

/** Undefined if no load balancer leads to its pods, or if a rollout leaves none to take the requests anyway. */
export function drainingOf(trial: Trial, workload: Rolling): Draining | undefined {
  const pods = trial.sources.of(workload) ?? trial.sources.of(templateHolderOf(trial.store, workload));
  if (!pods || goesDown(workload)) return undefined;
  const arrivals = arrivalsAt(sceneOf(trial), pods).filter(
    ({ way, backend }) =>
      BALANCED.includes(way.type) &&
      backend.answer !== 'no' &&
      !isDetached(way) &&
      // Without a Gateway, it is for sidecars, which retry.
      (way.type !== 'mesh' || way.attachments.length > 0),
  );
  if (arrivals.length === 0) return undefined;
  const numbers = arrivals.flatMap(({ backend }) =>
    backend.legs.flatMap(({ to, port }) => (to === pods ? port.number : [])),
  );
  const all = containersOf(pods.spec).filter(({ path }) => path[0] === 'containers');
  const declaring = all.filter(({ container }) =>
    container.ports?.some(({ containerPort }) => numbers.includes(containerPort)),
  );
  const serving = declaring.length > 0 ? declaring : all.slice(0, 1);
  return {
    pods,
    balancers: [...new Set(arrivals.map(({ way }) => way.holder))],
    abrupt: serving.filter(({ container }) => !container.lifecycle?.preStop),
    sleepMs: Math.min(...serving.map(({ container }) => hookMs(container.lifecycle?.preStop))),
    graceSeconds: pods.spec.terminationGracePeriodSeconds ?? DEFAULT_GRACE_SECONDS,
  };
}

function goesDown(workload: Rolling): boolean {
  if (isKind(workload, 'Deployment')) return workload.spec.strategy?.type === 'Recreate';
  return isKind(workload, 'StatefulSet') && replicasOf(workload).wanted < 2;
}
