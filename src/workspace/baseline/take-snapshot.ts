// The only code that talks to a cluster. It runs the user's kubectl, and only its verbs `config` and `get`.
import { isJsonArray, isJsonObject, type JsonObject, valueAt } from '../../kube/json';
import { withoutSecretValues } from '../../kube/secret';
import { code } from '../../kube/wording';
import { decode, printYaml } from '../../manifest';
import { WorkspaceError } from '../errors';
import { isNamespaced } from '../identity';
import type { Host } from '../io/host';
import { type Outcome, type ProgramPaths, Programs } from '../io/programs';
import { LISTED } from './snapshot';

const REQUEST_LIMIT_MS = 120_000;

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
};

export interface SnapshotRequest {
  readonly context: string;
  /** By default the context's own. */
  readonly namespaces?: readonly string[] | 'all';
  /** Called before each kind is listed. It may throw `Cancelled`. */
  readonly progress?: (kind: string, done: number, total: number) => void;
}

export interface Snapshot {
  readonly text: string;
  readonly objectCount: number;
  /** The kinds that the user may not list, and that so stay unknown. */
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

  take({ context, namespaces = [this.#namespaceOf(context)], progress }: SnapshotRequest): Snapshot {
    const kinds = Object.entries(KINDS).flatMap(([group, names]) => names.split(' ').map((kind) => ({ group, kind })));
    const items: JsonObject[] = [];
    const listed: string[] = [];
    const unknown = new Set<string>();
    for (const [index, { group, kind }] of kinds.entries()) {
      progress?.(kind, index, kinds.length);
      for (const namespace of namespaces === 'all' || !isNamespaced(kind) ? [undefined] : new Set(namespaces)) {
        const objects = this.#list(context, group === '' ? kind : `${kind}.${group}`, namespace);
        if (objects) listed.push(namespace === undefined ? kind : `${kind} ${namespace}`);
        else unknown.add(kind);
        for (const object of objects ?? []) items.push(withoutSecretValues(object));
      }
    }
    if (listed.length === 0) throw new WorkspaceError(`The context ${code(context)} may list nothing.`);
    const list = { apiVersion: 'v1', kind: 'List', metadata: { [LISTED]: listed }, items };
    const heading = `# A Drydock snapshot of the context ${JSON.stringify(context)}, without the values of its Secrets.\n`;
    return { text: heading + printYaml(list), objectCount: items.length, unknownKinds: [...unknown] };
  }

  #namespaceOf(context: string): string {
    const args = ['config', 'view', '--minify', `--context=${context}`, '--output=jsonpath={.contexts[0].context.namespace}'];
    return outputOf(this.#kubectl(args)).trim() || 'default';
  }

  #list(context: string, resource: string, namespace: string | undefined): JsonObject[] | undefined {
    const scope = namespace === undefined ? '--all-namespaces' : `--namespace=${namespace}`;
    const outcome = this.#kubectl(['get', resource, `--context=${context}`, scope, '--output=json', '--show-managed-fields']);
    if (outcome.ending === 'failed' && /\(Forbidden\)|doesn't have a resource type/.test(outcome.stderr)) return undefined;
    const items = valueAt(parsed(outputOf(outcome)), ['items']);
    if (!isJsonArray(items)) throw new WorkspaceError(`\`kubectl get\` printed no list of ${code(resource)}.`);
    return items.filter(isJsonObject);
  }

  #kubectl(args: readonly string[]): Outcome {
    return this.#programs.run('kubectl', args, { folder: this.#folder }, REQUEST_LIMIT_MS);
  }
}

function outputOf(outcome: Outcome): string {
  if (outcome.ending !== 'succeeded') throw new WorkspaceError(outcome.message);
  return decode(outcome.stdout);
}

/** A parser's message would quote the text, which holds Secrets. */
function parsed(json: string): unknown {
  try {
    return JSON.parse(json);
  } catch {
    return undefined;
  }
}
