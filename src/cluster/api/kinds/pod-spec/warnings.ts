import { code, deepEqual, type FieldPath, isJsonObject, valueAt } from '../../../../base';
import {
  type Container,
  containersOf,
  type core,
  type KubeObject,
  podShapeOf,
  type PodSpec,
  PREFERRED,
  type Release,
  REQUIRED,
} from '../../../../kube';
import { removedPlugin } from '../shared/volume-sources';
import { fractionalBytes, suspect, type Warnings } from '../shared/warnings';

// Models pkg/api/pod/warnings.go.

/** For a pod, or for the template in a workload. */
export function* podSpecWarnings(object: KubeObject, release: Release): Warnings {
  const shape = podShapeOf(object);
  if (!shape) return;
  const { spec, path: root } = shape;
  const at = [...root, 'spec'];
  for (const { container, path } of containersOf(spec)) {
    for (const side of ['requests', 'limits'] as const)
      yield* fractionalBytes(container.resources?.[side], [...at, ...path, 'resources', side]);
    if (container.env) yield* hiddenVariables(container.env, [...at, ...path, 'env']);
  }
  if (spec.containers.length > 1) yield* sharedPortNames(spec.containers, at);
  for (const [i, volume] of (spec.volumes ?? []).entries()) {
    yield* removedPlugin(volume, [...at, 'volumes', i], release);
    yield* overwrittenFiles(volume, [...at, 'volumes', i]);
  }
  if (spec.affinity ?? spec.topologySpreadConstraints) yield* termsWithoutSelector(spec, at);
  yield* deadSeccompAnnotations(object, spec, [...root, 'metadata', 'annotations']);
}

function* hiddenVariables(env: readonly core.IEnvVar[], path: FieldPath): Warnings {
  const unread = new Map<string, core.IEnvVar>();
  for (const [i, variable] of env.entries()) {
    const { name, value = '' } = variable;
    for (const [, read = ''] of value.matchAll(/\$\(([^()]+)\)/g)) unread.delete(read);
    if (unread.has(name) && !deepEqual(unread.get(name), variable))
      yield suspect([...path, i, 'name'], `${code(name)} is set again here, so its earlier value is lost.`);
    unread.set(name, variable);
  }
}

function* sharedPortNames(containers: readonly Container[], at: FieldPath): Warnings {
  const numbers = new Map<string, number>();
  for (const [i, { ports = [] }] of containers.entries()) {
    for (const [j, { name, containerPort }] of ports.entries()) {
      if (name === undefined) continue;
      const first = numbers.get(name) ?? containerPort;
      numbers.set(name, first);
      const message = `An earlier container names port ${first} ${code(name)} too.`;
      const path = [...at, 'containers', i, 'ports', j, 'name'];
      if (first !== containerPort) yield { reason: 'duplicate-port-name', message, path };
    }
  }
}

function* overwrittenFiles(volume: core.IVolume, path: FieldPath): Warnings {
  for (const source of ['configMap', 'secret', 'downwardAPI'] as const) {
    const files = new Set<string>();
    for (const [i, { path: file }] of (volume[source]?.items ?? []).entries()) {
      if (files.has(file))
        yield suspect([...path, source, 'items', i, 'path'], `Two items are written to ${code(file)}, so one is lost.`);
      files.add(file);
    }
  }
}

function* termsWithoutSelector({ affinity, topologySpreadConstraints = [] }: PodSpec, at: FieldPath): Warnings {
  const terms: [{ labelSelector?: object }, FieldPath][] = topologySpreadConstraints.map((term, i) => [
    term,
    ['topologySpreadConstraints', i],
  ]);
  for (const kind of ['podAffinity', 'podAntiAffinity'] as const) {
    affinity?.[kind]?.[REQUIRED]?.forEach((term, i) => terms.push([term, ['affinity', kind, REQUIRED, i]]));
    affinity?.[kind]?.[PREFERRED]?.forEach(({ podAffinityTerm }, i) =>
      terms.push([podAffinityTerm, ['affinity', kind, PREFERRED, i, 'podAffinityTerm']]),
    );
  }
  for (const [{ labelSelector }, path] of terms)
    if (!labelSelector)
      yield suspect([...at, ...path, 'topologyKey'], 'Without a `labelSelector`, this rule counts no pods.');
}

function* deadSeccompAnnotations(object: KubeObject, spec: PodSpec, path: FieldPath): Warnings {
  const annotations = valueAt(object, path);
  if (!isJsonObject(annotations) || spec.securityContext?.seccompProfile) return;
  const message = 'This annotation has had no effect since Kubernetes 1.27. Set `securityContext.seccompProfile`.';
  for (const [key, profile] of Object.entries(annotations)) {
    if (profile === 'unconfined' || !/^(container\.)?seccomp\.security\.alpha\.kubernetes\.io\//.test(key)) continue;
    if (spec.containers.some(({ securityContext }) => !securityContext?.seccompProfile))
      yield { reason: 'deprecated', message, path: [...path, key] };
  }
}
