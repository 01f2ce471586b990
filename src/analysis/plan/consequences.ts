// What follows from a set's changes, and shows in no difference of its files.
import { code, count, firstOfEach, groupsOf, list, named, shortKind } from '../../base';
import { objectKey, type ObjectRef, refOf } from '../../kube';
import type { Run } from '../../kubectl';
import { permissionChangesIn } from '../access/changes';
import { describePermissions, describeScope } from '../access/phrases';
import type { DataLoss } from '../impact/data-loss';
import { impactOf } from '../impact/impact';
import { describeOutage } from '../impact/outages';
import type { Simulation } from '../simulate';
import type { Trial } from '../trial';
import type { ObjectChange } from './changes';
import { connectionChangesIn } from './connections';

/** Gravest first. */
export const CONSEQUENCES = [
  'data-lost',
  'outage',
  'stopped',
  'stuck',
  'connection-lost',
  'permission-lost',
  'connection-dropped',
  'connection-gained',
  'permission-gained',
] as const;

export interface Consequence {
  readonly type: (typeof CONSEQUENCES)[number];
  /** A sentence, with `code` in backticks. */
  readonly text: string;
}

/** With the object to look at. */
export interface PlacedConsequence extends Consequence {
  readonly about?: ObjectRef;
}

const NAMES_SHOWN = 3;

export function consequencesOf({ shown, upgrade }: Simulation, changes: readonly ObjectChange[]): PlacedConsequence[] {
  const { dataLosses, outages, stuck } = impactOf(shown);
  const changed = new Set(changes.map(objectKey));
  const isChanged = (ref: ObjectRef): boolean => changed.has(objectKey({ ...ref, kind: shortKind(ref.kind) }));
  const stops = stopsIn(shown);
  // A trial goes on where its tool stops, so it then ends in a state that the cluster never has.
  const sent = stops.length === 0 ? upgrade : undefined;
  // A Service that is deleted is told as that, however its last pods go.
  const lasting = outages.filter(({ service }) => shown.final.store.find({ ...service, uid: undefined }));
  const all: PlacedConsequence[] = [
    ...dataLosses.map((loss): PlacedConsequence => ({ type: 'data-lost', text: describeLoss(loss), about: loss.ref })),
    ...firstOfEach(lasting, ({ service }) => objectKey(service)).map((outage): PlacedConsequence => ({
      type: 'outage',
      text: `${describeOutage(outage)}.`,
      about: outage.service,
    })),
    ...stops,
    ...stuck.flatMap(({ ref, cause }): PlacedConsequence | [] => {
      const predicate = 'waits' in cause ? `gets stuck. ${cause.waits}` : `ends as ${code(cause.status)}.`;
      return isChanged(ref) ? { type: 'stuck', text: `${named(ref)} ${predicate}`, about: ref } : [];
    }),
    ...(sent ? [...connectionChangesIn(sent), ...permissionConsequencesIn(sent)] : []),
  ];
  return all.sort((a, b) => CONSEQUENCES.indexOf(a.type) - CONSEQUENCES.indexOf(b.type));
}

function describeLoss({ ref, claims, isRetained }: DataLoss): string {
  const names = `${claims.length > 1 ? 'claims' : 'claim'} ${list(claims.map(code), 'and', NAMES_SHOWN)}`;
  const data = isRetained ? 'The data stays in released volumes.' : 'The data is lost.';
  if (ref.kind === 'Namespace')
    return `${named(ref)} is deleted with all that it holds${claims.length > 0 ? `, such as ${names}. ${data}` : '.'}`;
  return `${ref.kind === 'PersistentVolumeClaim' ? `${named(ref)} is deleted` : `${named(ref)} loses its ${names}`}. ${data}`;
}

function stopsIn({ steps }: Run): PlacedConsequence[] {
  const [failure] = steps[0]?.failures ?? [];
  if (!failure || failure.unsent.length + failure.unhealthy.length === 0) return [];
  const { tool, stage, unsent, refused, unhealthy } = failure;
  const about = refused[0]?.ref ?? (unhealthy[0] && refOf(unhealthy[0].object));
  const rest = unsent.length > 0 ? `, and leaves ${count(unsent.length, 'object')} unsent` : '';
  return [{ type: 'stopped', text: `${tool} fails at ${stage}${rest}.`, about }];
}

function permissionConsequencesIn(trial: Trial): Consequence[] {
  return permissionChangesIn(trial).flatMap(({ subject, formerly, workloads, gained, lost, unknownRoles }) => {
    const users = list(workloads.map(named), 'and', NAMES_SHOWN);
    const who = formerly ? `As ${named(subject)}, ${users}` : `${named(subject)}${users && `, of ${users},`}`;
    const unknown = list(unknownRoles.map(named), 'and', NAMES_SHOWN);
    const told = (type: Consequence['type'], verb: string, permissions: typeof gained): Consequence[] =>
      groupsOf(permissions, (each) => (each.url === undefined ? each.namespace : undefined)).map((group) => {
        const scope = describeScope(group[0].url === undefined ? group[0].namespace : undefined);
        const what = describePermissions(group);
        const more = what.length > NAMES_SHOWN ? '; and more' : '';
        return { type, text: `${who} ${verb}, ${scope}: ${what.slice(0, NAMES_SHOWN).join('; ')}${more}.` };
      });
    const unsure: Consequence = {
      type: 'permission-gained',
      text: `${who} may gain or lose permissions by ${unknown}, whose rules are not in the files.`,
    };
    // Nothing misses the permissions of an account that goes too.
    const isGone = subject.kind === 'ServiceAccount' && !trial.store.get(subject.kind, subject.namespace, subject.name);
    if (isGone && workloads.length === 0) return [];
    return [
      ...told('permission-lost', 'will lose', lost),
      ...told('permission-gained', 'will gain', gained),
      ...(unknown ? [unsure] : []),
    ];
  });
}
