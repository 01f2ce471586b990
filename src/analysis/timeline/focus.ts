// What a reader is shown first.
import { isDeleting, isKind } from '../../kube';
import type { Run } from '../../kubectl';
import { isBackend, WAY_TYPES } from '../../network';
import type { Concern, Lane, Rollout, Route } from '../../timeline';
import { referencesOf } from '../relations/references';
import { laneIdOf, type RunHistory } from './history';

/** The top owners of the pods that an Ingress, a route, a load balancer or a node port leads to. */
export function exposedIn(routes: readonly Route[], { histories }: RunHistory): Set<string> {
  const holders = [...histories.values()].flatMap(({ about, object }) =>
    about.kind !== 'Service' && WAY_TYPES.has(about.kind) ? (object.last ?? []) : [],
  );
  const targets = new Set(
    holders.flatMap((each) => referencesOf(each).filter(isBackend)).map(({ ref }) => laneIdOf(ref)),
  );
  const isEntrance = (lane: string): boolean => {
    const object = histories.get(lane)?.object.last;
    if (!isKind(object, 'Service')) return false;
    return targets.has(lane) || object.spec.type === 'LoadBalancer' || object.spec.type === 'NodePort';
  };
  return new Set(routes.filter(({ from }) => isEntrance(from)).map(({ to }) => to));
}

export function stopsPods({ steps }: Run): boolean {
  return steps.some(({ changes }) =>
    changes.some(({ type, object }) => object.kind === 'Pod' && (type === 'DELETED' || isDeleting(object))),
  );
}

/** Where nothing goes wrong and no pod is stopped, no workload stands out, so the view stays at the top. */
export function focusOf(
  concerns: readonly Concern[],
  rollouts: readonly Rollout[],
  lanes: readonly Lane[],
): string | undefined {
  const stopping = rollouts.find(({ peaks }) => peaks.some(({ type }) => type === 'terminating'));
  const first = stopping?.about ?? lanes.find(({ descendants }) => descendants > 0) ?? lanes[0];
  return concerns.find(({ lane }) => lane)?.lane ?? first?.id;
}
