import { code, ensure, memoize, named, own } from '../../base';
import {
  type ConfigMap,
  type ConfigReference,
  configVolumesIn,
  type Container,
  type core,
  envFromReferencesIn,
  envReferencesIn,
  isMounted,
  type PlacedContainer,
  type PodSpec,
  type Secret,
} from '../../kube';
import { ROOT_CA_CONFIG_MAP } from '../api/admission/service-account';
import type { Api } from '../api/controller-api';
import type { PodWait } from '../journal/pod-notes';
import type { Lookup } from '../knowledge';

export type Config = ConfigMap | Secret;

const byContainer = memoize<Container, Map<string, readonly ConfigReference[]>>(() => new Map());

/** In the order in which the kubelet reads them: `envFrom`, then `env`. */
export function environmentReferences(placed: PlacedContainer): readonly ConfigReference[] {
  return ensure(byContainer(placed.container), placed.path.join(), () => [
    ...envFromReferencesIn(placed),
    ...envReferencesIn(placed),
  ]);
}

/** Every namespace gets the root CA's ConfigMap, so no pod waits for it. */
const byVolumes = memoize((volumes: readonly core.IVolume[]) =>
  configVolumesIn(volumes).filter(({ kind, name }) => kind !== 'ConfigMap' || name !== ROOT_CA_CONFIG_MAP),
);

export function volumeReferences(spec: PodSpec): ConfigReference[] {
  return spec.volumes ? byVolumes(spec.volumes).filter(({ volume }) => isMounted(spec, volume)) : [];
}

export function lookUpConfig(
  { kind, name, path }: ConfigReference,
  namespace: string | undefined,
  api: Api,
): Lookup<Config> {
  return api.lookUp({ kind, namespace, name }, path);
}

/** The object or key that a reference lacks, if any. An object that is only assumed has every key. */
function obstacleIn(reference: ConfigReference, namespace: string | undefined, api: Api): PodWait | undefined {
  const { kind, name, optional, path, keys, volume } = reference;
  const { state, object } = lookUpConfig(reference, namespace, api);
  if (optional || state === 'unknown') return undefined;
  const ref = { kind, namespace, name };
  if (!object) return { reason: 'missing-object', ref, path, text: `${named(ref)} does not exist.` };
  // An operator may be about to add the key.
  if (api.knowledge.expected.about(ref) !== undefined) return undefined;
  const binary = volume && object.kind === 'ConfigMap' ? object.binaryData : undefined;
  const missing = keys.find(({ key }) => (own(object.data, key) ?? own(binary, key)) === undefined);
  return missing && { reason: 'missing-key', ref, ...missing, text: `${named(ref)} has no key ${code(missing.key)}.` };
}

export function firstObstacle(
  references: readonly ConfigReference[],
  namespace: string | undefined,
  api: Api,
): PodWait | undefined {
  // Each is looked up, also after one that is missing, so that every assumption is noted.
  const obstacles = references.map((reference) => obstacleIn(reference, namespace, api));
  const first = obstacles.findIndex((obstacle) => obstacle);
  const [obstacle, volume] = [obstacles[first], references[first]?.volume];
  if (!obstacle || !volume) return obstacle;
  // A projected volume names all that it lacks.
  const texts = obstacles.flatMap((each, i) => (each && references[i]?.volume === volume ? each.text : []));
  return { ...obstacle, text: [...new Set(texts)].join(' ') };
}
