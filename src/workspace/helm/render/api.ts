// The simulated cluster as Helm sees it: the GET requests of Kubernetes' REST API that a dry run makes.
import { encodeBase64, groupBy, type Json, type JsonObject } from '../../../base';
import type { ApiServer, Cluster, Resource } from '../../../cluster';
import {
  groupOf,
  isBuiltInGroup,
  type KubeObject,
  objectKey,
  type ObjectRef,
  RELEASE_SECRET_TYPE,
  secretValuesIn,
} from '../../../kube';
import type { HttpResponse } from '../../io/host';

/** The release that is being rendered. */
export interface ReleaseOptions {
  readonly name: string;
  readonly namespace: string;
  /** `.Release.Revision`. */
  readonly revision: number;
  readonly isUpgrade: boolean;
}

export interface GroupVersionKind {
  readonly apiVersion: string;
  /** Without one, only the group and version are served. */
  readonly kind?: string;
}

/** What Helm is told beyond what the cluster holds. */
export interface AssumedState {
  readonly kinds: readonly GroupVersionKind[];
  /** Whether an object of which the cluster knows nothing is there, with no content. */
  readonly unknownObjectsExist: boolean;
}

/** All that a run of Helm learnt. Its render holds for any cluster that would give the same. */
export interface Transcript {
  readonly assumptions: AssumedState;
  readonly answers: readonly (readonly [url: string, body: string])[];
  readonly unknown: readonly string[];
  readonly knowsDefinitions: boolean;
}

type Listed = Pick<Resource, 'id' | 'apiVersion' | 'kind' | 'plural' | 'namespaced'>;

const PATH = /^\/(?:api\/(v1)|apis\/([^/]+\/[^/]+))(?:\/namespaces\/([^/]+)(?=\/))?(?:\/([^/]+)(?:\/([^/]+))?)?$/;
const NOT_FOUND = respond({ kind: 'Status', apiVersion: 'v1', status: 'Failure', reason: 'NotFound', code: 404 }, 404);

export class HelmApi {
  readonly #answers = new Map<string, string>();
  /** What a `lookup` sought, and the cluster can say neither that it has nor that it lacks. */
  readonly unknown: ObjectRef[] = [];
  /** Those of the Secrets that were served, which an error of the chart's may quote. */
  readonly secretValues: string[] = [];
  readonly #api: ApiServer;
  readonly #byVersion: ReadonlyMap<string, readonly Listed[]>;

  constructor(
    private readonly cluster: Cluster,
    private readonly release: ReleaseOptions,
    private readonly assumptions: AssumedState,
  ) {
    this.#api = cluster.connect('helm');
    const served = this.#api.resources({ allVersions: true });
    const byVersion = groupBy<Listed, string>(served, ({ apiVersion }) => apiVersion);
    for (const { apiVersion, kind } of assumptions.kinds) {
      const listed = byVersion.get(apiVersion) ?? [];
      const isNew = kind !== undefined && !listed.some((each) => each.kind === kind);
      byVersion.set(apiVersion, isNew ? [...listed, this.#assumed(apiVersion, kind)] : listed);
    }
    this.#byVersion = byVersion;
  }

  readonly get = (url: string): HttpResponse => {
    const response = this.#answer(new URL(url, 'http://cluster'));
    this.#answers.set(url, response.body);
    return response;
  };

  transcript(): Transcript {
    const { assumptions, unknown } = this;
    const knowsDefinitions = this.cluster.knowledge.knowsAll('CustomResourceDefinition');
    return {
      assumptions,
      answers: [...this.#answers],
      unknown: [...new Set(unknown.map(objectKey))].sort(),
      knowsDefinitions,
    };
  }

  /** What this cluster answers to the requests that another got. */
  replay({ answers }: Pick<Transcript, 'answers'>): Transcript {
    for (const [url] of answers) this.get(url);
    return this.transcript();
  }

  #answer({ pathname, searchParams }: URL): HttpResponse {
    const { gitVersion, minor } = this.cluster.release;
    if (pathname === '/version') return respond({ major: '1', minor: String(minor), gitVersion });
    if (pathname === '/api') return respond({ kind: 'APIVersions', versions: ['v1'] });
    if (pathname === '/apis') return respond({ kind: 'APIGroupList', apiVersion: 'v1', groups: this.#groups() });
    const [, core, grouped, namespace, plural, name] = PATH.exec(pathname) ?? [];
    const apiVersion = core ?? grouped ?? '';
    if (plural === undefined) return this.#resourceList(apiVersion);
    const resource = this.#byVersion.get(apiVersion)?.find((each) => each.plural === plural);
    if (!resource) return NOT_FOUND;
    if (name !== undefined)
      return this.#object(resource, { kind: resource.id, namespace, name: decodeURIComponent(name) });
    // Only Helm's storage driver lists with a selector.
    const items = searchParams.has('labelSelector') ? this.#releaseSecrets() : this.#list(resource, namespace);
    return respond({ apiVersion, kind: `${resource.kind}List`, metadata: {}, items });
  }

  #groups(): Json[] {
    const apiVersions = [...this.#byVersion.keys()].filter((each) => each.includes('/'));
    return [...groupBy(apiVersions, groupOf)].map(([name, all]) => {
      const versions = all.map((groupVersion) => ({ groupVersion, version: groupVersion.slice(name.length + 1) }));
      return { name, versions, preferredVersion: versions[0] };
    });
  }

  /** A `lookup` in a group that is not served stops the render, so an add-on that may be there is served as empty. */
  #resourceList(apiVersion: string): HttpResponse {
    const mayBeServed =
      !isBuiltInGroup(groupOf(apiVersion)) && !this.cluster.knowledge.knowsAll('CustomResourceDefinition');
    const listed = this.#byVersion.get(apiVersion) ?? (mayBeServed ? [] : undefined);
    if (!listed) return NOT_FOUND;
    const verbs = ['get', 'list'];
    const resources = listed.map(({ plural, kind, namespaced }) => ({ name: plural, kind, namespaced, verbs }));
    return respond({ kind: 'APIResourceList', apiVersion: 'v1', groupVersion: apiVersion, resources });
  }

  #object(listed: Listed, ref: ObjectRef): HttpResponse {
    const { knowledge } = this.cluster;
    const { apiVersion, kind } = listed;
    const [object, { resource }] = [this.#api.get(ref), this.#api.resolve(apiVersion, kind)];
    if (object && resource) return respond(this.#serve(object, resource));
    if (knowledge.knows(ref)) return NOT_FOUND;
    this.unknown.push(ref);
    const exists = this.assumptions.unknownObjectsExist || knowledge.isDeclared(ref);
    return exists ? respond({ apiVersion, kind, metadata: { name: ref.name, namespace: ref.namespace } }) : NOT_FOUND;
  }

  #list({ id, apiVersion, kind }: Listed, namespace: string | undefined): JsonObject[] {
    const { resource } = this.#api.resolve(apiVersion, kind);
    if (!this.cluster.knowledge.knowsAll(id, namespace)) this.unknown.push({ kind: id, namespace, name: '*' });
    return resource ? this.#api.list(id, namespace).map((object) => this.#serve(object, resource)) : [];
  }

  #serve(object: KubeObject, resource: Resource): JsonObject {
    const served = this.#api.serve(object, resource);
    for (const value of secretValuesIn(served)) this.secretValues.push(value);
    return served;
  }

  /** The last revision, as pkg/storage/driver/secrets.go keeps it. Only its number matters to a render. */
  #releaseSecrets(): JsonObject[] {
    const { name, namespace, revision, isUpgrade } = this.release;
    if (!isUpgrade) return [];
    const version = revision - 1;
    const chart = { metadata: { apiVersion: 'v2', name, version: '0.0.0' } };
    const record = JSON.stringify({ name, namespace, version, chart, manifest: '', info: { status: 'deployed' } });
    const labels = { name, owner: 'helm', status: 'deployed', version: String(version) };
    const metadata = { name: `sh.helm.release.v1.${name}.v${version}`, namespace, labels };
    return [{ metadata, type: RELEASE_SECRET_TYPE, data: { release: encodeBase64(encodeBase64(record)) } }];
  }

  #assumed(apiVersion: string, kind: string): Listed {
    const unserved = { id: kind, apiVersion, kind, plural: `${kind.toLowerCase()}s`, namespaced: true };
    return this.#api.resolve(apiVersion, kind).resource ?? unserved;
  }
}

function respond(body: Json, status = 200): HttpResponse {
  return { status, body: JSON.stringify(body) };
}
