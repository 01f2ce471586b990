// The only code that talks to a cluster. It runs the user's kubectl, and only its verbs `config` and `get`.
import { parameterRefsAmong } from '../../analysis';
import {
  code,
  firstOfEach,
  isJsonArray,
  isJsonObject,
  type Json,
  type JsonObject,
  valueAt,
  withoutKeys,
} from '../../base';
import { BINDING, POLICY, type Scope } from '../../cluster';
import {
  kindServedBy,
  LAST_APPLIED,
  objectAt,
  objectKey,
  textAt,
  withoutSecretValues,
  writtenNameOf,
  writtenRefOf,
} from '../../kube';
import { decode, printYaml, Source, SOURCE_SIZE_MAX } from '../../manifest';
import { WorkspaceError } from '../errors';
import { isNamespaced } from '../identity';
import type { Host } from '../io/host';
import { type ProgramPaths, type ProgramResult, Programs } from '../io/programs';
import { snapshotIn, snapshotList } from './snapshot';

const REQUEST_LIMIT_MS = 120_000;
const DEFINITION = 'CustomResourceDefinition';

/** The kinds that a simulation reads, by API group. */
const KINDS = {
  '': 'Namespace Node PersistentVolume ServiceAccount ConfigMap Secret LimitRange ResourceQuota PersistentVolumeClaim Service ReplicationController Pod',
  apps: 'Deployment ReplicaSet StatefulSet DaemonSet ControllerRevision',
  batch: 'CronJob Job',
  autoscaling: 'HorizontalPodAutoscaler',
  policy: 'PodDisruptionBudget',
  'discovery.k8s.io': 'EndpointSlice',
  'networking.k8s.io': 'IngressClass Ingress NetworkPolicy',
  'rbac.authorization.k8s.io': 'ClusterRole ClusterRoleBinding Role RoleBinding',
  'scheduling.k8s.io': 'PriorityClass',
  'storage.k8s.io': 'StorageClass',
  'admissionregistration.k8s.io': `${POLICY} ${BINDING}`,
  'apiextensions.k8s.io': DEFINITION,
};

interface ResourceType {
  /** The kind id. */
  readonly kind: string;
  /** The argument to `kubectl get`. */
  readonly resource: string;
  readonly namespaced: boolean;
  /** Any failure to list it only leaves the kind unknown: a custom kind's conversion webhook may be down. */
  readonly isOptional?: boolean;
}

const API_SERVICES = { kind: 'APIService', resource: 'APIService.apiregistration.k8s.io', namespaced: false };

export interface SnapshotRequest {
  readonly context: string;
  /** By default the context's own. */
  readonly namespaces?: readonly string[] | 'all';
  /** Called before each kind is listed. It may throw `Cancelled`. */
  readonly progress?: (kind: string, done: number, total: number) => void;
}

export interface TakenSnapshot {
  readonly text: string;
  readonly objectCount: number;
  /** The kinds that could not be listed, and that so stay unknown. */
  readonly unknownKinds: readonly string[];
}

/** Its methods throw a `WorkspaceError` if kubectl cannot do its part. */
export class Snapshots {
  readonly #programs: Programs;
  readonly #folder: string;

  constructor(options: { host: Host; trusted: boolean; programs?: ProgramPaths; folder: string }) {
    this.#programs = new Programs(options.host, options.trusted, options.programs);
    this.#folder = options.folder;
  }

  /** Reads only the kubeconfig, so that the user can be told before any cluster is asked. */
  currentContext(): string {
    return outputOf(this.#kubectl(['config', 'current-context'])).trim();
  }

  take({ context, namespaces = [this.#namespaceOf(context)], progress }: SnapshotRequest): TakenSnapshot {
    const queue = builtInResourceTypes();
    const items: JsonObject[] = [];
    const listed: Scope[] = [];
    const unknown = new Set<string>();
    for (const [index, resourceType] of queue.entries()) {
      const { kind } = resourceType;
      progress?.(kind, index, queue.length);
      for (const namespace of namespaces === 'all' || !resourceType.namespaced ? [undefined] : new Set(namespaces)) {
        const objects = this.#list(context, resourceType, namespace);
        if (!objects) unknown.add(kind);
        else if (kind !== DEFINITION || this.#servesOnlyDefinedKinds(context)) listed.push({ kind, namespace });
        for (const object of objects ?? []) {
          items.push(kind === DEFINITION ? withoutDescriptions(object) : withoutSecretValues(object));
          if (kind === DEFINITION) queue.push(resourceTypeOf(object));
        }
      }
    }
    if (listed.length === 0) throw new WorkspaceError(`The context ${code(context)} may list nothing.`);
    items.push(...this.#parametersBeyond(context, items, listed, queue));
    const list = snapshotList(items, listed, this.#versionOf(context));
    const heading = `# A Drydock snapshot of the context ${JSON.stringify(context)}, without the values of its Secrets.\n`;
    return { text: requireReadable(heading + printYaml(list)), objectCount: items.length, unknownKinds: [...unknown] };
  }

  #versionOf(context: string): string | undefined {
    const outcome = this.#kubectl(['get', '--raw=/version', `--context=${context}`]);
    return outcome.ending === 'succeeded' ? textAt(parsed(outputOf(outcome)), 'gitVersion') || undefined : undefined;
  }

  /** The parameters of admission policies that lie in namespaces which were not listed. Nothing else of those is kept. */
  #parametersBeyond(
    context: string,
    items: readonly JsonObject[],
    listed: readonly Scope[],
    types: readonly ResourceType[],
  ): JsonObject[] {
    const found = parameterRefsAmong(items).flatMap(({ kind, namespace, isNamed }) => {
      const type = types.find((each) => each.kind === kind);
      const isListed = listed.some((scope) => scope.kind === kind && (scope.namespace ?? namespace) === namespace);
      return type?.namespaced && namespace && !isListed
        ? (this.#list(context, type, namespace) ?? []).filter(isNamed)
        : [];
    });
    return firstOfEach(found, (object) => objectKey(writtenRefOf(object))).map((object) => withoutSecretValues(object));
  }

  #namespaceOf(context: string): string {
    const args = [
      'config',
      'view',
      '--minify',
      `--context=${context}`,
      '--output=jsonpath={.contexts[0].context.namespace}',
    ];
    return outputOf(this.#kubectl(args)).trim() || 'default';
  }

  /**
   * An aggregated API serves kinds that have no CustomResourceDefinition. Metrics do not count: nobody applies them.
   */
  #servesOnlyDefinedKinds(context: string): boolean {
    const isLocal = (api: JsonObject): boolean =>
      !valueAt(api, ['spec', 'service']) || textAt(api, 'spec', 'group').endsWith('metrics.k8s.io');
    return this.#list(context, API_SERVICES, undefined)?.every(isLocal) ?? false;
  }

  #list(
    context: string,
    { resource, isOptional }: ResourceType,
    namespace: string | undefined,
  ): JsonObject[] | undefined {
    const scope = namespace === undefined ? '--all-namespaces' : `--namespace=${namespace}`;
    const outcome = this.#kubectl([
      'get',
      resource,
      `--context=${context}`,
      scope,
      '--output=json',
      '--show-managed-fields',
    ]);
    if (
      outcome.ending === 'failed' &&
      (isOptional || /\(Forbidden\)|doesn't have a resource type/.test(outcome.stderr))
    )
      return undefined;
    const items = valueAt(parsed(outputOf(outcome)), ['items']);
    if (!isJsonArray(items)) throw new WorkspaceError(`\`kubectl get\` printed no list of ${code(resource)}.`);
    return items.filter(isJsonObject);
  }

  #kubectl(args: readonly string[]): ProgramResult {
    return this.#programs.run(
      'kubectl',
      args,
      { folder: this.#folder, mode: 'interactive', isOnline: true },
      REQUEST_LIMIT_MS,
    );
  }
}

/** Returns the text, or throws if `check` could not read it as a snapshot. */
function requireReadable(text: string): string {
  const advice = 'Nothing was saved. Take fewer namespaces.';
  if (Buffer.byteLength(text) > SOURCE_SIZE_MAX)
    throw new WorkspaceError(
      `The snapshot is over Drydock's limit of ${SOURCE_SIZE_MAX / 1024 / 1024} MB for one file. ${advice}`,
    );
  try {
    snapshotIn(new Source('that was taken', text));
  } catch (error) {
    throw error instanceof WorkspaceError ? new WorkspaceError(`${error.message} ${advice}`) : error;
  }
  return text;
}

function builtInResourceTypes(): ResourceType[] {
  return Object.entries(KINDS).flatMap(([group, kinds]) =>
    kinds
      .split(' ')
      .map((kind) => ({ kind, resource: group === '' ? kind : `${kind}.${group}`, namespaced: isNamespaced(kind) })),
  );
}

function resourceTypeOf(definition: JsonObject): ResourceType {
  const namespaced = textAt(definition, 'spec', 'scope') === 'Namespaced';
  return { kind: kindServedBy(definition), resource: writtenNameOf(definition), namespaced, isOptional: true };
}

/** Descriptions are most of a CustomResourceDefinition, and would soon take a snapshot past the limit for one file. */
function withoutDescriptions(definition: JsonObject): JsonObject {
  const stripped = (value: Json | undefined): Json | undefined => {
    if (isJsonArray(value)) return value.map((item) => stripped(item) ?? null);
    if (!isJsonObject(value)) return value;
    const kept = Object.entries(value).filter(([key, inner]) => key !== 'description' || typeof inner !== 'string');
    return Object.fromEntries(kept.map(([key, inner]) => [key, key === 'default' ? inner : stripped(inner)]));
  };
  const annotations = withoutKeys(objectAt(definition, 'metadata', 'annotations'), LAST_APPLIED);
  return {
    ...definition,
    metadata: { ...objectAt(definition, 'metadata'), annotations },
    spec: stripped(definition.spec),
  };
}

function outputOf(outcome: ProgramResult): string {
  if (outcome.ending !== 'succeeded') throw new WorkspaceError(outcome.message);
  return decode(outcome.stdout);
}

/** Drops the parser's error, which would quote text that holds Secrets. */
function parsed(json: string): unknown {
  try {
    return JSON.parse(json);
  } catch {
    return undefined;
  }
}
