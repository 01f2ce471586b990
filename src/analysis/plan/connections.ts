// The calls and routes that a change opens or closes.
import { groupsOf, list, named } from '../../base';
import { objectKey, type ObjectRef } from '../../kube';
import { findIn } from '../../network';
import { type Hop, hopKey, hopsIn, remainsOf } from '../connections/hops';
import { type Scene, sceneBefore, sceneOf } from '../connections/worlds';
import type { Trial } from '../trial';

export interface ConnectionChange {
  readonly type: 'connection-lost' | 'connection-dropped' | 'connection-gained';
  readonly text: string;
  readonly about: ObjectRef;
}

const NAMES_SHOWN = 3;
const VERBS: Record<Hop['type'], Record<ConnectionChange['type'], string>> = {
  call: {
    'connection-lost': 'can no longer reach',
    'connection-dropped': 'will no longer call',
    'connection-gained': 'will now call',
  },
  route: {
    'connection-lost': 'can no longer reach',
    'connection-dropped': 'will no longer lead to',
    'connection-gained': 'will now lead to',
  },
  attachment: {
    'connection-lost': 'will no longer take',
    'connection-dropped': 'will no longer serve',
    'connection-gained': 'will now serve',
  },
  entrance: {
    'connection-lost': 'can no longer reach',
    'connection-dropped': 'will no longer reach',
    'connection-gained': 'will now reach',
  },
};

/** An object that comes or goes with its own hops is told by its own change. */
export function connectionChangesIn(trial: Trial): ConnectionChange[] {
  const [before, after] = [sceneBefore(trial), sceneOf(trial)];
  const isCut = (hop: Hop): boolean => (hopsIn(after).get(hopKey(hop)) ?? remainsOf(hop, after))?.answer === 'no';
  const closed = openOnlyIn(before, after);
  return [
    ...told('connection-lost', closed.filter(isCut)),
    ...told(
      'connection-dropped',
      closed.filter((hop) => !isCut(hop)),
    ),
    ...told('connection-gained', openOnlyIn(after, before)),
  ];
}

function openOnlyIn(scene: Scene, other: Scene): Hop[] {
  const isOpen = (hop: Hop | undefined): boolean => !!hop && hop.answer !== 'no';
  const holderOf = ({ type, from, to }: Hop): ObjectRef => (type === 'attachment' ? to : from);
  return [...hopsIn(scene).values()].filter(
    (hop) => isOpen(hop) && !isOpen(hopsIn(other).get(hopKey(hop))) && findIn(other, holderOf(hop)),
  );
}

function told(type: ConnectionChange['type'], hops: readonly Hop[]): ConnectionChange[] {
  return groupsOf(hops, (hop) => `${hop.type} ${objectKey(hop.to)}`).map((group) => {
    const [{ type: way, to }] = group;
    const subjects = way === 'entrance' ? ['Traffic from outside'] : group.map(({ from }) => named(from));
    return { type, text: `${list(subjects, 'and', NAMES_SHOWN)} ${VERBS[way][type]} ${named(to)}.`, about: to };
  });
}
