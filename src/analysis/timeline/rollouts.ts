import { controllerOf, isKind } from '../../kube/object';
import { isFinished } from '../../kube/pod';
import { rolloutBoundsOf, scaled } from '../../kube/rollout';
import type { KubeObject } from '../../kube/types';
import { isWorkload } from '../../kube/workload';
import { peaksOf, type Census, type Rollout } from '../../timeline';
import type { History, Version } from './chronicle';
import { wantedBy } from './looks';
import type { Branch } from './tree';

type Count = 'ready' | 'starting' | 'terminating';
type Bounds = Pick<Census, 'surge' | 'floor'>;

/** The most eventful first: those that pods leave, then those that change at all, then the largest. */
export function rolloutsOf(branches: readonly Branch[]): Rollout[] {
  const rollouts = branches
    .filter(
      ({ history, family }) =>
        history.about.kind !== 'Pod' && family.some(({ history }) => history.about.kind === 'Pod'),
    )
    .map((branch): Rollout => ({ about: branch.history.about, series: seriesOf(branch) }));
  const peak = (rollout: Rollout, wanted: string): number =>
    peaksOf(rollout).find(({ type }) => type === wanted)?.count ?? 0;
  return rollouts.sort(
    (a, b) =>
      peak(b, 'terminating') - peak(a, 'terminating') ||
      b.series.length - a.series.length ||
      peak(b, 'pods') - peak(a, 'pods'),
  );
}

function seriesOf({ history: root, family }: Branch): Census[] {
  const versions: { history: History; version: Version }[] = [];
  for (const { history } of family) {
    if (history === root || history.about.kind === 'Pod')
      for (const version of history.versions) versions.push({ history, version });
  }
  versions.sort((a, b) => a.version.at - b.version.at);
  const counts = { ready: 0, starting: 0, terminating: 0 };
  const counted = new Map<History, Count | undefined>();
  const series: Census[] = [];
  let bounds: Bounds = {};
  versions.forEach(({ history, version }, i) => {
    if (history === root) bounds = version.look ? boundsOf(version.object) : {};
    else {
      const before = counted.get(history);
      const after = countOf(version);
      if (before) counts[before]--;
      if (after) counts[after]++;
      counted.set(history, after);
    }
    if (versions[i + 1]?.version.at === version.at) return;
    const census: Census = {
      at: version.at,
      ready: counts.ready,
      starting: counts.starting,
      terminating: counts.terminating,
      surge: bounds.surge,
      floor: bounds.floor,
    };
    const last = series.at(-1);
    const keys = ['ready', 'starting', 'terminating', 'surge', 'floor'] as const;
    if (keys.some((key) => census[key] !== last?.[key])) series.push(census);
  });
  return series;
}

function countOf({ object, look }: Version): Count | undefined {
  if (!look || !isKind(object, 'Pod') || isFinished(object) || !controllerOf(object)) return undefined;
  return look.state === 'ready' || look.state === 'terminating' ? look.state : 'starting';
}

function boundsOf(object: KubeObject): Bounds {
  if (!isWorkload(object)) return {};
  const wanted = wantedBy(object);
  const around = (surge: number, unavailable: number): Bounds => ({
    surge: wanted + surge,
    floor: Math.max(0, wanted - unavailable),
  });
  if (isKind(object, 'Deployment') && object.spec.strategy?.type !== 'Recreate') {
    const { surge, unavailable } = rolloutBoundsOf(object);
    return around(surge, unavailable);
  }
  if (isKind(object, 'DaemonSet') && object.spec.updateStrategy?.type !== 'OnDelete') {
    const { maxSurge, maxUnavailable } = object.spec.updateStrategy?.rollingUpdate ?? {};
    return around(scaled(maxSurge, wanted, Math.ceil), scaled(maxUnavailable, wanted, Math.ceil));
  }
  return isKind(object, 'StatefulSet') && object.spec.updateStrategy?.type !== 'OnDelete' ? around(0, 1) : {};
}
