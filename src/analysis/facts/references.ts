import { TOKEN_VOLUME_PREFIX } from '../../cluster/api/admission/service-account';
import { groupBy, memoize } from '../../kube/collections';
import { valueAt, type FieldPath } from '../../kube/json';
import { isKind, kindOf, refOf, type ObjectRef } from '../../kube/object';
import { containersOf } from '../../kube/pod';
import type { KubeObject } from '../../kube/types';
import { podShapeOf, type PodShape } from '../../kube/workload';
import { textAt } from '../../kube/written';
import type { PodSource } from './pod-sources';
import type { Trial } from './trial';
import { EACH, nameKeyOf, pathsLike } from './written';

export type Use =
  | 'env'
  | 'volume'
  | 'pull-secret'
  | 'account'
  | 'class'
  | 'storage-class'
  | 'backend'
  | 'certificate'
  | 'scale-target'
  | 'governing-service';

/** A field that names another object. */
export interface Reference {
  readonly ref: ObjectRef;
  readonly use: Use;
  /** Of the name. */
  readonly path: FieldPath;
  /** Nothing waits for it. */
  readonly optional: boolean;
  /** The keys of a ConfigMap or Secret that it asks for. */
  readonly keys: readonly { readonly key: string; readonly path: FieldPath }[];
  /** The port of a backend. */
  readonly port?: { readonly value: string | number; readonly path: FieldPath };
}

/** The kind that is named, its use, and where the name is written. */
type Pattern = readonly [kind: string, use: Use, path: FieldPath];

const IN_CONTAINER: readonly Pattern[] = [
  ['ConfigMap', 'env', ['env', EACH, 'valueFrom', 'configMapKeyRef', 'name']],
  ['Secret', 'env', ['env', EACH, 'valueFrom', 'secretKeyRef', 'name']],
  ['ConfigMap', 'env', ['envFrom', EACH, 'configMapRef', 'name']],
  ['Secret', 'env', ['envFrom', EACH, 'secretRef', 'name']],
];

const IN_POD: readonly Pattern[] = [
  ['ConfigMap', 'volume', ['volumes', EACH, 'configMap', 'name']],
  ['Secret', 'volume', ['volumes', EACH, 'secret', 'secretName']],
  ['ConfigMap', 'volume', ['volumes', EACH, 'projected', 'sources', EACH, 'configMap', 'name']],
  ['Secret', 'volume', ['volumes', EACH, 'projected', 'sources', EACH, 'secret', 'name']],
  ['PersistentVolumeClaim', 'volume', ['volumes', EACH, 'persistentVolumeClaim', 'claimName']],
  ['Secret', 'pull-secret', ['imagePullSecrets', EACH, 'name']],
  ['ServiceAccount', 'account', ['serviceAccountName']],
  ['PriorityClass', 'class', ['priorityClassName']],
  ['RuntimeClass', 'class', ['runtimeClassName']],
];

const IN_ROUTE: readonly Pattern[] = [['Service', 'backend', ['spec', 'rules', EACH, 'backendRefs', EACH, 'name']]];

const BY_KIND = new Map<string, readonly Pattern[]>([
  [
    'Ingress',
    [
      ['Service', 'backend', ['spec', 'defaultBackend', 'service', 'name']],
      ['Service', 'backend', ['spec', 'rules', EACH, 'http', 'paths', EACH, 'backend', 'service', 'name']],
      ['Secret', 'certificate', ['spec', 'tls', EACH, 'secretName']],
    ],
  ],
  ['HTTPRoute.gateway.networking.k8s.io', IN_ROUTE],
  ['GRPCRoute.gateway.networking.k8s.io', IN_ROUTE],
  ['PersistentVolumeClaim', [['StorageClass', 'storage-class', ['spec', 'storageClassName']]]],
  [
    'StatefulSet',
    [
      ['Service', 'governing-service', ['spec', 'serviceName']],
      ['StorageClass', 'storage-class', ['spec', 'volumeClaimTemplates', EACH, 'spec', 'storageClassName']],
    ],
  ],
  ['HorizontalPodAutoscaler', [['Deployment', 'scale-target', ['spec', 'scaleTargetRef', 'name']]]],
]);

export const referencesOf: (object: KubeObject) => readonly Reference[] = memoize((object) => {
  const find = (patterns: readonly Pattern[], from: FieldPath): Reference[] =>
    patterns.flatMap(([kind, use, pattern]) =>
      // Most patterns fail at their first field, which is cheap to see.
      valueAt(valueAt(object, from), pattern.slice(0, 1)) === undefined
        ? []
        : pathsLike(object, pattern, from).flatMap((path) => referenceAt(object, kind, use, path) ?? []),
    );
  const own = find(BY_KIND.get(kindOf(object)) ?? [], []);
  const shape = podShapeOf(object);
  if (!shape) return own;
  const spec = [...shape.path, 'spec'];
  const inPod = [
    ...find(IN_POD, spec),
    ...containersOf(shape.spec).flatMap(({ path }) => find(IN_CONTAINER, [...spec, ...path])),
  ];
  return [...own, ...inPod.filter((reference) => isInForce(reference, object, shape))];
});

function referenceAt(object: KubeObject, usualKind: string, use: Use, path: FieldPath): Reference | undefined {
  const name = textAt(object, ...path);
  if (!name) return undefined;
  const holder = path.slice(0, -1);
  const beside = (field: string): string => textAt(object, ...holder, field);
  const isTyped = use === 'backend' || use === 'scale-target';
  const apiVersion = beside('apiVersion') || `${beside('group')}/v1`;
  const kind = isTyped ? kindOf({ apiVersion, kind: beside('kind') || usualKind }) : usualKind;
  const namespace = kind.endsWith('Class') ? undefined : beside('namespace') || object.metadata.namespace;
  return {
    ref: { kind, name, namespace },
    use,
    path,
    optional: valueAt(object, [...holder, 'optional']) === true,
    keys: keysAt(object, holder),
    port: use === 'backend' ? portAt(object, holder) : undefined,
  };
}

function keysAt(object: KubeObject, holder: FieldPath): Reference['keys'] {
  return [['key'], ['items', EACH, 'key']]
    .flatMap((pattern) => pathsLike(object, pattern, holder))
    .map((path) => ({ key: textAt(object, ...path), path }));
}

function portAt(object: KubeObject, holder: FieldPath): Reference['port'] {
  for (const field of [['port', 'number'], ['port', 'name'], ['port']]) {
    const path = [...holder, ...field];
    const value = valueAt(object, path);
    if (typeof value === 'string' || typeof value === 'number') return { value, path };
  }
  return undefined;
}

/** The name of the volume that holds a reference. */
export function volumeNameOf(object: KubeObject, shape: PodShape, { path }: Reference): string {
  const volumePath = path.slice(0, [...shape.path, 'spec', 'volumes', EACH].length);
  return textAt(object, ...volumePath, 'name');
}

/** A volume counts only if a container mounts it, and if no claim template of the same name replaces it. */
function isInForce(reference: Reference, object: KubeObject, shape: PodShape): boolean {
  const { use, ref } = reference;
  if (use === 'account') return ref.name !== 'default';
  if (use !== 'volume') return true;
  const name = volumeNameOf(object, shape, reference);
  if (
    isKind(object, 'StatefulSet') &&
    object.spec.volumeClaimTemplates?.some(({ metadata }) => metadata?.name === name)
  )
    return false;
  if (ref.kind === 'PersistentVolumeClaim') return true;
  const isMounted = containersOf(shape.spec).some(({ container }) =>
    container.volumeMounts?.some((mount) => mount.name === name),
  );
  return isMounted && !name.startsWith(TOKEN_VOLUME_PREFIX);
}

export interface Usage {
  readonly source: PodSource;
  readonly reference: Reference;
}

const usagesByTarget = memoize(({ sources }: Trial) => {
  const usages = sources.all.flatMap((source) =>
    referencesOf(source.object).map((reference) => ({ source, reference })),
  );
  return groupBy(usages, ({ reference }) => nameKeyOf(reference.ref));
});

/** Where pods name an object. */
export function usagesOf(trial: Trial, target: KubeObject): readonly Usage[] {
  return usagesByTarget(trial).get(nameKeyOf(refOf(target))) ?? [];
}
