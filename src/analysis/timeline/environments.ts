import { ensure, groupBy, memoize, named } from '../../base';
import {
  type Cluster,
  declaredEnvironmentOf,
  environmentOf,
  type ContainerLaunch,
  type Variable as KubeletVariable,
} from '../../cluster';
import { containersOf, isKind, type ObjectRef, refOf } from '../../kube';
import type { Environment, Moment, Variable } from '../../timeline';
import type { RunHistory, ObjectHistory } from './history';
import type { OriginTable } from './origin-table';

const SOURCES = { value: 'the manifest', field: "the pod's own fields", resource: 'its resources' };

/** Whether the values that come from an object are left out. */
type IsWithheld = (ref: ObjectRef) => boolean;

/** Each start of a pod's containers. Those that started before the run count only if they still run at its end. */
export function environmentsOf(
  history: ObjectHistory,
  runHistory: RunHistory,
  final: Cluster,
  originTable: OriginTable,
  withholds?: IsWithheld,
): Environment[] {
  const [first] = history.versions;
  const pod = first?.object;
  if (!first || !isKind(pod, 'Pod')) return [];
  const inRun = runHistory
    .notesOf(history)
    .flatMap(({ at, item }) =>
      item.type === 'incident' && item.incident.reason === 'container-started'
        ? { at, launch: item.incident.launch }
        : [],
    );
  const earlier = (first.change ? [] : containersOf(pod.spec))
    .flatMap(({ container }) => final.launchOf(pod, container.name) ?? [])
    .filter((launch) => !inRun.some((start) => start.launch === launch));
  return [...earlier.map((launch) => ({ at: 0, launch })), ...inRun].map((start) =>
    environmentAt(start, originTable, withholds),
  );
}

/** By the Services that there were: a thousand pods that start together share one list of their variables. */
const linkLists = memoize<ContainerLaunch['services'], Map<boolean, Variable[]>>(() => new Map());

function environmentAt(
  { at, launch }: { at: Moment; launch: ContainerLaunch },
  originTable: OriginTable,
  withholds?: IsWithheld,
): Environment {
  const placed = (variable: KubeletVariable): Variable => ({
    ...shown(variable),
    place: variable.path && originTable.of(launch.pod.metadata.uid, variable.path),
  });
  if (withholds) return { at, container: launch.container.name, ...variablesWithout(launch, withholds, placed) };
  const declared = declaredEnvironmentOf(launch).variables.map(placed);
  return { at, container: launch.container.name, declared, fromServices: linksOf(launch) };
}

/** Pods that share a list of Services share what is left of it. */
const linksWithout = memoize((withholds: IsWithheld) =>
  memoize((services: ContainerLaunch['services']) => services.filter((service) => !withholds(refOf(service)))),
);

function variablesWithout(
  launch: ContainerLaunch,
  withholds: IsWithheld,
  placed: (variable: KubeletVariable) => Variable,
): Pick<Environment, 'declared' | 'fromServices'> {
  const { variables, substitutions } = declaredEnvironmentOf(launch);
  const expansions = groupBy(substitutions, ({ path }) => path.slice(0, -1).join());
  const isHidden = memoize(({ source, path = [] }: KubeletVariable): boolean =>
    'ref' in source
      ? withholds(source.ref)
      : (expansions.get(path.join()) ?? []).some(({ variable }) => variable && isHidden(variable)),
  );
  // The names that `envFrom` gives are the object's keys.
  const listed = variables.filter((variable) => !(isHidden(variable) && variable.path?.includes('envFrom')));
  const services = linksWithout(withholds)(launch.services);
  return {
    declared: listed.map((variable) =>
      isHidden(variable) ? { ...placed(variable), value: undefined } : placed(variable),
    ),
    fromServices: linksOf({ ...launch, services }),
  };
}

function linksOf(launch: ContainerLaunch): Variable[] {
  return ensure(linkLists(launch.services), launch.pod.spec.enableServiceLinks !== false, () =>
    environmentOf({ ...launch, container: { name: launch.container.name } }).variables.map(shown),
  );
}

function shown({ name, value, source, secret, unknown }: KubeletVariable): Variable {
  const from = 'ref' in source ? named(source.ref) : SOURCES[source.from];
  const reason = unknown ? ', assumed' : secret && source.from === 'value' ? ', with a Secret' : '';
  return { name, value: secret || unknown ? undefined : value, source: `${from}${reason}` };
}
