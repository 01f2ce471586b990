// How each hop fares through a run. The network is judged anew whenever a command changes what it rests on.
import { deepEqual, ensure } from '../../base';
import type { Change } from '../../cluster';
import { asJson, controllerOf, type KubeObject } from '../../kube';
import type { Run } from '../../kubectl';
import type { Moment } from '../../timeline';
import { type Hop, hopsIn, successorOf } from '../connections/hops';
import { type Scene, sceneAmong, type Surroundings } from '../connections/worlds';
import { Replay } from './replay';
import type { TimeScale } from './time-scale';

/** From each moment on. There is no hop while it is not meant. */
export type HopHistory = readonly { readonly at: Moment; readonly hop: Hop | undefined }[];

/** A run that changes the network more often is judged at moments spread evenly over it, and at its end. */
const SCENES_MAX = 30;

export function hopHistoriesOf(run: Run, scale: TimeScale, around: Surroundings): HopHistory[] {
  const histories = new Map<string, HopHistory[number][]>();
  const latest = new Map<string, Hop | undefined>();
  for (const { at, scene } of scenesOf(run, scale, around)) {
    for (const key of new Set([...latest.keys(), ...hopsIn(scene).keys()])) {
      const last = latest.get(key);
      const hop = last ? successorOf(last, scene) : hopsIn(scene).get(key);
      latest.set(key, hop);
      if (!deepEqual(statusOf(hop), statusOf(last))) ensure(histories, key, () => []).push({ at, hop });
    }
  }
  return [...histories.values()].filter((history) => history.some(({ hop }) => hop && !hop.isDoubtful));
}

const statusOf = (hop: Hop | undefined): unknown[] => [hop?.answer, hop?.reason, hop?.open, hop?.isNodePort];

function* scenesOf(run: Run, scale: TimeScale, around: Surroundings): Generator<{ at: Moment; scene: Scene }> {
  const uids = new Set(run.start.map(({ metadata }) => metadata.uid));
  const start = run.start.filter((object) => object.kind === 'Service' || !uids.has(controllerOf(object)?.uid ?? ''));
  const replay = new Replay(start);
  yield { at: 0, scene: sceneAmong(start, around) };

  const edits = [...editsByMoment({ ...run, start }, scale)];
  const stride = Math.ceil(edits.length / SCENES_MAX);
  for (const [i, [at, changes]] of edits.entries()) {
    replay.apply(changes);
    if ((edits.length - 1 - i) % stride === 0) yield { at, scene: sceneAmong(replay.objects(), around) };
  }
}

/** The writes that may alter a connection: not those to a status, or to what a controller owns. */
function editsByMoment({ start, steps }: Run, scale: TimeScale): Map<Moment, Change[]> {
  const edits = new Map<Moment, Change[]>();
  const known = new Map(start.map((object) => [object.metadata.uid, object]));
  let at = 0;
  for (const [i, { changes }] of steps.entries()) {
    for (const change of changes) {
      const { type, object } = change;
      // An export's scale lacks the instants at which only private objects change.
      at = scale.steps[i]?.get(change.atMs) ?? at;
      const previous = known.get(object.metadata.uid);
      if (!previous && object.kind !== 'Service' && controllerOf(object)) continue;
      known.set(object.metadata.uid, object);
      if (type === 'DELETED' || !previous || differs(previous, object)) ensure(edits, at, () => []).push(change);
    }
  }
  return edits;
}

function differs(a: KubeObject, b: KubeObject): boolean {
  const [before, after] = [asJson(a), asJson(b)];
  return before.spec !== after.spec || before.data !== after.data || a.metadata.labels !== b.metadata.labels;
}
