import { environmentOf, launchOf, type Variable } from '../../cluster/kubelet/environment';
import type { Launch } from '../../cluster/kubelet/launch';
import { groupBy, memoize } from '../../kube/collections';
import { startsWith } from '../../kube/json';
import { containersOf } from '../../kube/pod';
import type { KubeObject } from '../../kube/types';
import { code, count, list, named } from '../../kube/wording';
import { podShapeOf } from '../../kube/workload';
import { startsOf } from '../facts/environments';
import type { Trial } from '../facts/trial';
import { bullets, paragraphs, type Note } from './text';

const VARIABLES_SHOWN = 20;
const podsByRoot = memoize((trial: Trial) => groupBy(trial.store.list('Pod'), (pod) => trial.rootOf(pod)));

export function* environmentNotes(trial: Trial, object: KubeObject): Iterable<Note> {
  const shape = podShapeOf(object);
  if (!shape) return;
  for (const { container, path } of containersOf(shape.spec)) {
    const launch = launchIn(trial, object, container.name);
    if (!launch) continue;
    const { variables, unknownSources, substitutions } = environmentOf(launch);
    const declared = variables.filter(({ source }) => source.from !== 'service');
    const services = [
      ...new Set(variables.flatMap(({ source }) => (source.from === 'service' ? [code(source.ref.name)] : []))),
    ];
    const markdown = paragraphs(
      `**Environment of container ${code(container.name)}**`,
      bullets(declared, describe, { shown: VARIABLES_SHOWN }),
      unknownSources.length > 0 &&
        `It also gets whatever ${list(unknownSources.map(named))} ${unknownSources.length > 1 ? 'hold' : 'holds'}, which the workspace does not say.`,
      `It gets ${count(variables.length - declared.length, 'variable')} from the Services that exist when it starts: ${list(services, 'and', 6)}. One that comes later gives none until the container restarts.`,
    );
    const at = [...shape.path, 'spec', ...path];
    for (const field of ['name', 'env', 'envFrom']) yield { path: [...at, field], markdown };

    for (const [i, { name }] of (container.env ?? []).entries()) {
      const variable = declared.find((each) => each.name === name);
      const used = substitutions.filter((each) => startsWith(each.path, ['spec', ...path, 'env', i]));
      const hasServicePart = used.some((each) => each.variable?.source.from === 'service');
      const markdown = paragraphs(
        variable ? describe(variable) : `${code(name)} is not set: its optional source is missing.`,
        bullets(used, (each) =>
          each.variable ? describe(each.variable) : `${code(`$(${each.name})`)} is not set here, and stays as text`,
        ),
        hasServicePart &&
          'The Service exists when the container starts. Applied later, its variables would be missing until a restart; its DNS name works in any order.',
      );
      for (const field of ['name', 'value', 'valueFrom']) yield { path: [...at, 'env', i, field], markdown };
    }
  }
}

function launchIn(trial: Trial, object: KubeObject, name: string): Launch | undefined {
  const pod = podsByRoot(trial).get(object)?.at(-1);
  return (
    (pod && launchOf(trial.cluster.state, pod, name)) ??
    startsOf(trial).find(({ root, launch }) => root === object && launch.container.name === name)?.launch
  );
}

function describe({ name, value, secret, unknown, source }: Variable): string {
  const shown = secret ? '*hidden*' : unknown ? '*unknown*' : code(value);
  switch (source.from) {
    case 'value':
      return `${code(name)} = ${shown}`;
    case 'field':
    case 'resource':
      return `${code(name)} = ${shown} · from the pod’s own ${source.from}s`;
    case 'service':
      return `${code(name)} = ${shown} · from ${named(source.ref)}`;
    case 'config':
      return `${code(name)} = ${shown} · from ${named(source.ref)}${source.key === name ? '' : `, key ${code(source.key)}`}${unknown ? ', assumed to exist' : ''}`;
  }
}
