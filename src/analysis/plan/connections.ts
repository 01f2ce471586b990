// The calls and routes that a change opens or closes.
import { groupsOf, list, named } from '../../base';
import { objectKey, type ObjectRef } from '../../kube';
import { findIn } from '../../network';
import { changeBetween } from '../../timeline';
import { type Hop, hopsIn, successorOf } from '../connections/hops';
import { sceneBefore, sceneOf } from '../connections/worlds';
import type { Trial } from '../trial';

export interface ConnectionChange {
  readonly type: 'connection-lost' | 'connection-dropped' | 'connection-gained';
  readonly text: string;
  readonly about: ObjectRef;
}

const NAMES_SHOWN = 3;
const TYPES = {
  cut: 'connection-lost',
  removed: 'connection-dropped',
  added: 'connection-gained',
  reopened: 'connection-gained',
} as const;
const REACH = { cut: 'can no longer reach', reopened: 'can now reach' };
const VERBS: Record<Hop['type'], Record<keyof typeof TYPES, string>> = {
  call: { ...REACH, removed: 'will no longer call', added: 'will now call' },
  route: { ...REACH, removed: 'will no longer lead to', added: 'will now lead to' },
  entrance: { ...REACH, removed: 'will no longer reach', added: 'will now reach' },
  attachment: {
    cut: 'can no longer serve',
    reopened: 'can now serve',
    removed: 'will no longer serve',
    added: 'will now serve',
  },
};

/** An object that comes or goes with its own hops is told by its own change. */
export function connectionChangesIn(trial: Trial): ConnectionChange[] {
  const [before, after] = [sceneBefore(trial), sceneOf(trial)];
  const changed = [...new Map([...hopsIn(after), ...hopsIn(before)])].flatMap(([key, hop]) => {
    const was = hopsIn(before).get(key);
    const change = changeBetween(was, was ? successorOf(was, after) : hop);
    const holder = hop.type === 'attachment' ? hop.to : hop.from;
    if (!change || !findIn(before, holder) || !findIn(after, holder)) return [];
    return { hop, change: change === 'added' && was ? ('reopened' as const) : change };
  });
  return groupsOf(changed, ({ hop, change }) => `${change} ${hop.type} ${objectKey(hop.to)}`).map((group) => {
    const [{ hop, change }] = group;
    const subjects = hop.type === 'entrance' ? ['Traffic from outside'] : group.map((each) => named(each.hop.from));
    const text = `${list(subjects, 'and', NAMES_SHOWN)} ${VERBS[hop.type][change]} ${named(hop.to)}.`;
    return { type: TYPES[change], text, about: hop.to };
  });
}
