// What follows from a set's changes, and shows in no difference of its files.
import { code, count, duration, groupsOf, list, named, shortKind } from '../../base';
import { objectKey, type ObjectRef } from '../../kube';
import type { Run } from '../../kubectl';
import { permissionChangesIn } from '../access/changes';
import { describePermissions, describeScope } from '../access/phrases';
import { connectionsByKey, isToItself, type MeantConnection } from '../connections/connections';
import { type Scene, sceneBefore, sceneOf } from '../connections/worlds';
import type { DataLoss } from '../impact/data-loss';
import { impactOf } from '../impact/impact';
import type { Simulation } from '../simulate';
import type { Trial } from '../trial';
import type { ObjectChange } from './changes';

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

const NAMES_SHOWN = 3;

export function consequencesOf({ shown, upgrade }: Simulation, changes: readonly ObjectChange[]): Consequence[] {
  const { dataLosses, outages, stuck } = impactOf(shown);
  const changed = new Set(changes.map(objectKey));
  const isChanged = (ref: ObjectRef): boolean => changed.has(objectKey({ ...ref, kind: shortKind(ref.kind) }));
  const stops = stopsIn(shown);
  // A trial goes on where its tool stops, so it then ends in a state that the cluster never has.
  const sent = stops.length === 0 ? upgrade : undefined;
  const all: Consequence[] = [
    ...dataLosses.map((loss): Consequence => ({ type: 'data-lost', text: describeLoss(loss) })),
    ...groupsOf(outages, ({ service }) => objectKey(service)).map(([{ service, durationMs }]): Consequence => {
      const loss = durationMs === undefined ? 'loses all its backends' : `has no backends for ${duration(durationMs)}`;
      return { type: 'outage', text: `${named(service)} ${loss}.` };
    }),
    ...stops,
    ...stuck.flatMap(({ ref, cause }): Consequence | [] => {
      const predicate = 'waits' in cause ? `gets stuck. ${cause.waits}` : `ends as ${code(cause.status)}.`;
      return isChanged(ref) ? { type: 'stuck', text: `${named(ref)} ${predicate}` } : [];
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

function stopsIn({ steps }: Run): Consequence[] {
  const [failure] = steps[0]?.failures ?? [];
  if (!failure || failure.unsent.length + failure.unhealthy.length === 0) return [];
  const { tool, stage, unsent } = failure;
  const rest = unsent.length > 0 ? `, and leaves ${count(unsent.length, 'object')} unsent` : '';
  return [{ type: 'stopped', text: `${tool} fails at ${stage}${rest}.` }];
}

/** A caller that comes or goes is told by its own change. */
function connectionChangesIn(trial: Trial): Consequence[] {
  const [before, after] = [sceneBefore(trial), sceneOf(trial)];
  const namesOf = ({ pods }: Scene): Set<string> => new Set(pods.map(({ object }) => named(object)));
  const openOnlyIn = (scene: Scene, other: Scene): (readonly [string, MeantConnection])[] => {
    const [others, callers] = [connectionsByKey(other), namesOf(other)];
    return [...connectionsByKey(scene)].flatMap(([key, connections]) => {
      const open = connections.find(isOpen);
      const isNews = open && callers.has(named(open.call.from.object)) && !others.get(key)?.some(isOpen);
      return isNews ? [[key, open] as const] : [];
    });
  };
  const isCut = ([key, { service }]: readonly [string, MeantConnection]): boolean =>
    connectionsByKey(after).has(key) || !trial.store.get('Service', service.metadata.namespace, service.metadata.name);
  const told = (
    type: Consequence['type'],
    verb: string,
    found: (readonly [string, MeantConnection])[],
  ): Consequence[] =>
    groupsOf(found, ([, { service }]) => service).map((group) => {
      const callers = group.map(([, { call }]) => named(call.from.object));
      return { type, text: `${list(callers, 'and', NAMES_SHOWN)} ${verb} ${named(group[0][1].service)}.` };
    });
  const lost = openOnlyIn(before, after);
  return [
    ...told('connection-lost', 'can no longer reach', lost.filter(isCut)),
    ...told(
      'connection-dropped',
      'will no longer call',
      lost.filter((each) => !isCut(each)),
    ),
    ...told('connection-gained', 'will now call', openOnlyIn(after, before)),
  ];
}

function isOpen(connection: MeantConnection): boolean {
  return connection.answer !== 'no' && !isToItself(connection);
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
