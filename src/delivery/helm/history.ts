// A release's revisions, each in a Secret. Models pkg/storage/storage.go and pkg/storage/driver/secrets.go of helm/helm.
import { deepEqual, type JsonObject } from '../../base';
import { type Objects, type Resource, Slot } from '../../cluster';
import { type KubeObject, type Manifest, refOf, type Refusal, RELEASE_SECRET_TYPE } from '../../kube';
import { CommandError, requestOf } from '../../kubectl';
import type { SendContext } from '../applier';
import { type ReleaseId, releaseNamedIn } from './ownership';

export type Status =
  | `pending-${'install' | 'upgrade' | 'rollback'}`
  | 'deployed'
  | 'superseded'
  | 'failed'
  | 'uninstalling'
  | 'uninstalled';

/** A chart as it was rendered, and from what. */
export interface Rendered {
  /** With its hooks. */
  readonly manifests: readonly Manifest[];
  /** Those that the user gave. */
  readonly values: JsonObject;
  readonly defaults: JsonObject;
}

export interface ReleaseRecord extends Rendered {
  readonly isServerSide: boolean;
}

export interface ReleaseRevision {
  readonly number: number;
  readonly status: string;
  /** Missing if the Secret is a snapshot's. */
  readonly record?: ReleaseRecord;
}

/** Kept beside each Secret and not in it, so that manifests keep their origins and need no compression. */
const records = new Slot<ReleaseRecord>();

/** The last revision of a release in a snapshot, or 0. Without its Secrets, any object that it owns shows a first one. */
export function lastRevisionIn(store: Objects, release: ReleaseId): number {
  const numbers = revisionSecretsIn(store, release).map(({ metadata }) => Number(metadata.labels?.version) || 0);
  const isInstalled = [...store.all()].some(({ metadata }) => deepEqual(releaseNamedIn(metadata.annotations), release));
  return Math.max(Number(isInstalled), ...numbers);
}

function revisionSecretsIn(
  objects: { list(kind: string, namespace: string): readonly KubeObject[] },
  { name, namespace }: ReleaseId,
): KubeObject[] {
  return objects
    .list('Secret', namespace)
    .filter(({ metadata: { labels } }) => labels?.owner === 'helm' && labels.name === name);
}

export class History {
  constructor(
    private readonly context: SendContext,
    private readonly release: ReleaseId,
  ) {}

  /** The oldest comes first. */
  revisions(): ReleaseRevision[] {
    const { cluster } = this.context.client;
    const revisions = this.#secrets().map((secret) => {
      const { version, status = '' } = secret.metadata.labels ?? {};
      return { number: Number(version) || 0, status, record: cluster.attachmentOf(secret, records) };
    });
    return revisions.sort((a, b) => a.number - b.number);
  }

  /** Whether the lack of a Secret means that there is no release. */
  isKnown(): boolean {
    return this.context.client.cluster.knowledge.knows({ kind: 'Secret', ...this.#identityOf(1) });
  }

  add(number: number, status: Status, record: ReleaseRecord): Refusal | undefined {
    const { client, options } = this.context;
    const labels = { name: this.release.name, owner: 'helm', status, version: String(number) };
    const metadata = { ...this.#identityOf(number), labels };
    const body = { apiVersion: 'v1', kind: 'Secret', metadata, type: RELEASE_SECRET_TYPE, data: { release: '' } };
    const { object, refusal } = client.api.create(this.#resource, body, requestOf(options));
    if (object) client.cluster.attach(object, records, record);
    return refusal;
  }

  setStatus(number: number, status: Status): void {
    const { client, options } = this.context;
    const patch = { type: 'merge', body: { metadata: { labels: { status } } } } as const;
    client.api.patch(this.#resource, { kind: 'Secret', ...this.#identityOf(number) }, patch, requestOf(options));
  }

  /** Models removeLeastRecent(), which spares the revision that runs. A limit of 0 is none. */
  makeRoom(limit: number): void {
    const all = this.revisions();
    const running = all.findLast(({ status }) => status === 'deployed');
    const excess = limit > 0 ? Math.max(0, all.length - limit + 1) : 0;
    const { client, options } = this.context;
    for (const { number } of all.filter((each) => each !== running).slice(0, excess))
      client.api.delete({ kind: 'Secret', ...this.#identityOf(number) }, { why: options.why });
  }

  purge(): void {
    const { client, options } = this.context;
    for (const secret of this.#secrets()) client.api.delete(refOf(secret), { why: options.why });
    client.cluster.announce({ kind: 'Secret', ...this.#identityOf(1) });
  }

  get #resource(): Resource {
    const { resource, refusal } = this.context.client.api.resolve('v1', 'Secret');
    if (refusal) throw new CommandError(refusal.message);
    return resource;
  }

  #secrets(): KubeObject[] {
    return revisionSecretsIn(this.context.client.api, this.release);
  }

  #identityOf(number: number): { name: string; namespace: string } {
    return { name: `sh.helm.release.v1.${this.release.name}.v${number}`, namespace: this.release.namespace };
  }
}
