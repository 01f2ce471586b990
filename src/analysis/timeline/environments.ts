import type { Cluster } from '../../cluster/cluster';
import {
  declaredEnvironmentOf,
  environmentOf,
  launchOf,
  type Variable as KubeletVariable,
} from '../../cluster/kubelet/environment';
import type { Launch } from '../../cluster/kubelet/launch';
import { ensure, memoize } from '../../kube/collections';
import { isKind } from '../../kube/object';
import { containersOf } from '../../kube/pod';
import { named } from '../../kube/wording';
import type { Environment, Moment, Variable } from '../../timeline';
import type { Chronicle, History } from './chronicle';

const SOURCES = { value: 'the manifest', field: "the pod's own fields", resource: 'its resources' };

/** Each start of a pod's containers. Those that started before the run count only if they still run at its end. */
export function environmentsOf(history: History, chronicle: Chronicle, final: Cluster): Environment[] {
  const [first] = history.versions;
  const pod = first?.object;
  if (!first || !isKind(pod, 'Pod')) return [];
  const inRun = chronicle
    .notesOf(history)
    .flatMap(({ at, item }) =>
      item.type === 'incident' && item.incident.reason === 'container-started'
        ? { at, launch: item.incident.launch }
        : [],
    );
  const earlier = (first.change ? [] : containersOf(pod.spec))
    .flatMap(({ container }) => launchOf(final.state, pod, container.name) ?? [])
    .filter((launch) => !inRun.some((start) => start.launch === launch));
  return [...earlier.map((launch) => ({ at: 0, launch })), ...inRun].map(environmentAt);
}

/** By the Services that there were: a thousand pods that start together share one list of their variables. */
const linkLists = memoize<Launch['services'], Map<boolean, Variable[]>>(() => new Map());

function environmentAt({ at, launch }: { at: Moment; launch: Launch }): Environment {
  const declared = declaredEnvironmentOf(launch).variables.map(shown);
  const fromServices = ensure(linkLists(launch.services), launch.pod.spec.enableServiceLinks !== false, () =>
    environmentOf({ ...launch, container: { name: launch.container.name } }).variables.map(shown),
  );
  return { at, container: launch.container.name, declared, fromServices };
}

function shown({ name, value, source, secret, unknown }: KubeletVariable): Variable {
  const from = 'ref' in source ? named(source.ref) : SOURCES[source.from];
  const reason = unknown ? ', assumed' : secret && source.from === 'value' ? ', with a Secret' : '';
  return { name, value: secret || unknown ? undefined : value, source: `${from}${reason}` };
}
