import { type FieldPath, isJsonArray, type Json, valueAt } from '../../base';
import {
  EACH,
  hasLabels,
  holds,
  labelsAt,
  type Manifest,
  type ManifestEdit,
  pathsLike,
  POD_NAME_LABEL,
  within,
  writtenNameOf,
  writtenPodLabelsOf,
  writtenRefOf,
} from '../../kube';
import type { Finding, Fix } from '../finding';
import { applyEdits } from './edit';
import type { SimulationInput } from '../input';

const DEPLOYMENT_ONLY = ['strategy', 'progressDeadlineSeconds', 'paused'];

/** For a list of node ports, one for each pod: a StatefulSet labels each pod with its name, so a Service can pick one. */
export function servicePerPod({ at }: Finding, input: SimulationInput): Fix[] {
  const service =
    at.path.at(-1) === 'nodePort' ? input.manifests.find((manifest) => holds(manifest.origin, at)) : undefined;
  if (!service) return [];
  const lists = pathsLike(service.body, ['spec', 'ports', EACH, 'nodePort']).map((path) => ({
    path,
    ports: valueAt(service.body, path),
  }));
  const [length, ...others] = new Set(lists.map(({ ports }) => (isJsonArray(ports) ? ports.length : 0)));
  const workload = workloadBehind(input, service);
  if (!length || others.length > 0 || !workload) return [];

  const [serviceName, name] = [writtenNameOf(service.body), writtenNameOf(workload.body)];
  const editsFor = (ordinal: number): ManifestEdit[] => [
    set(service, ['metadata', 'name'], `${serviceName}-${ordinal}`),
    ...lists.map(({ path, ports }) => set(service, path, valueAt(ports, [ordinal]) ?? null)),
    set(service, ['spec', 'selector'], { [POD_NAME_LABEL]: `${name}-${ordinal}` }),
  ];
  const siblings = Array.from({ length: length - 1 }, (_, i) => applyEdits([service], editsFor(i + 1))).flat();
  const edits: ManifestEdit[] = [
    ...editsFor(0),
    // Each is inserted directly after the first Service, so they are added in reverse.
    ...siblings.toReversed().map(({ body }): ManifestEdit => ({ action: 'insert-after', at: service.origin, body })),
    ...(valueAt(workload.body, ['spec', 'replicas']) === length ? [] : [set(workload, ['spec', 'replicas'], length)]),
    ...(workload.body.kind === 'Deployment' ? asStatefulSet(workload, name) : []),
  ];
  return [
    {
      title: `Make one Service for each pod${workload.body.kind === 'Deployment' ? `, and ${name} a StatefulSet` : ''}`,
      edits,
    },
  ];
}

function set({ origin }: Manifest, path: FieldPath, value: Json): ManifestEdit {
  return { action: 'set', at: within(origin, ...path), value };
}

function asStatefulSet(deployment: Manifest, name: string): ManifestEdit[] {
  const unwanted = DEPLOYMENT_ONLY.filter((field) => valueAt(deployment.body, ['spec', field]) !== undefined);
  return [
    set(deployment, ['kind'], 'StatefulSet'),
    set(deployment, ['spec', 'serviceName'], name),
    ...unwanted.map((field): ManifestEdit => ({ action: 'remove', at: within(deployment.origin, 'spec', field) })),
  ];
}

/** The workload that the Service selects. Of several, or without a selector, it is the one with the Service's name. */
function workloadBehind({ manifests, delivery }: SimulationInput, service: Manifest): Manifest | undefined {
  const { name, namespace } = writtenRefOf(service.body, delivery.namespace);
  const selector = labelsAt(service.body, 'spec', 'selector');
  const candidates = manifests.filter(({ body }) => {
    const ref = writtenRefOf(body, delivery.namespace);
    return (
      ['Deployment', 'StatefulSet'].includes(ref.kind) &&
      ref.namespace === namespace &&
      hasLabels(selector, writtenPodLabelsOf(body))
    );
  });
  return candidates.length === 1 ? candidates[0] : candidates.find(({ body }) => writtenNameOf(body) === name);
}
