// Models performInstall(), performUpgrade() and performRollback() in pkg/action of helm/helm.
import { groupBy, type JsonObject, named } from '../../base';
import { type KubeObject, type Manifest, objectKey, type ObjectRef, type Refusal } from '../../kube';
import type { Item, Outcome } from '../../kubectl';
import type { Schedule, SendContext, Stage } from '../applier';
import type { HelmMajor } from '../delivery';
import { hookEventsOf, type HookOptions, hookStages, inHookOrder, isHook, sendHook } from './hooks';
import { inInstallOrder } from './order';
import { isOwnedBy, notOwned, type ReleaseId, withMarks } from './ownership';
import { create, update, type UpdateOptions } from './send';

/** An object of a revision, as the chart rendered it. */
export interface Released {
  readonly ref: ObjectRef;
  readonly body: JsonObject;
}

export interface OperationOptions extends HookOptions, Omit<UpdateOptions, 'mergesCustomKinds'> {
  readonly action: 'install' | 'upgrade' | 'rollback';
  readonly major: HelmMajor;
  readonly release: ReleaseId;
  /** The objects of the revision that runs. */
  readonly current: readonly Released[];
  /** Whether it takes over an object that the release does not own. */
  readonly takesOver?: (live: KubeObject) => boolean;
  readonly skipsHooks?: boolean;
  /** What is done with `crds/`, in place of what Helm does. */
  readonly definitions?: 'skip' | 'create' | 'replace';
  /** What `--wait` waits for. */
  readonly healthCheck?: Stage['healthCheck'];
}

/** One install, upgrade or rollback, as stages. Each is to be sent once, and in the order of these methods. */
export class Operation {
  readonly #options: OperationOptions;
  readonly #parts: ReadonlyMap<'definitions' | 'hooks' | 'release', readonly Manifest[]>;
  /** What each object is merged against: that of the revision that runs, or itself if it is adopted. */
  readonly #originals: Map<string, JsonObject>;
  readonly #targets = new Set<string>();

  constructor(manifests: readonly Manifest[], options: OperationOptions) {
    this.#options = options;
    this.#parts = groupBy(inInstallOrder(manifests, options.major), ({ body, isFromCrdsFolder }) =>
      isFromCrdsFolder ? 'definitions' : isHook(body) ? 'hooks' : 'release',
    );
    this.#originals = new Map(options.current.map(({ ref, body }) => [objectKey(ref), body]));
  }

  /** Models installCRDs(). Only an install sends them, and only a server-side one changes those that exist. */
  definitions(): Stage {
    const { action, isServerSide, forcesConflicts } = this.#options;
    const { definitions = action !== 'install' ? 'skip' : isServerSide ? 'replace' : 'create' } = this.#options;
    const send: Stage['send'] = (item, context) => {
      if (definitions === 'skip') return undefined;
      if (!context.client.api.get(item.ref)) return create(item, context, { isServerSide });
      const how = { isServerSide, forcesConflicts, replaces: !isServerSide };
      return definitions === 'replace' ? update(item, context, {}, how) : undefined;
    };
    return { name: 'the definitions in `crds/`', manifests: this.#parts.get('definitions') ?? [], send };
  }

  /** Before any hook runs, Helm reads every kind and all metadata, and asks who owns each object that is new to the release. */
  check(): Stage {
    const { action, release, takesOver } = this.#options;
    const send: Stage['send'] = (item, { client }) => {
      const key = objectKey(item.ref);
      const live = action === 'rollback' || this.#originals.has(key) ? undefined : client.api.get(item.ref);
      if (!live) return undefined;
      if (!isOwnedBy(live, release) && !takesOver?.(live)) return client.refuse(item, notOwned(live, release));
      this.#originals.set(key, withMarks(item.body, release));
      return undefined;
    };
    return { name: 'its check of the release', manifests: this.#parts.get('release') ?? [], send };
  }

  schedule(): Schedule {
    const options = this.#options;
    const hooks = options.skipsHooks ? [] : (this.#parts.get('hooks') ?? []);
    const [before, after] = [`pre-${options.action}`, `post-${options.action}`];
    const objects: Stage = {
      name: "the release's objects",
      manifests: this.#parts.get('release') ?? [],
      send: (item, context) => this.#send(item, context),
      // update() goes on after an object that it cannot change, but not after one that it cannot create.
      stopsAt: ({ ref, before }) => this.#updates && !(before && this.#canUpdate(ref)),
      prunes: true,
      healthCheck: options.healthCheck,
    };
    return {
      stages: [...hookStages(hooks, before, options), objects, ...hookStages(hooks, after, options)],
      send: (item, context) => sendHook(item, context, options),
      otherHooks: inHookOrder(
        hooks.filter(({ body }) => !hookEventsOf(body).some((event) => event === before || event === after)),
      ),
      leftovers: () => options.current.flatMap(({ ref }) => (this.#targets.has(objectKey(ref)) ? [] : ref)),
    };
  }

  /** An install that adopts nothing only creates. */
  get #updates(): boolean {
    return this.#options.action !== 'install' || this.#originals.size > 0;
  }

  #canUpdate(ref: ObjectRef): boolean {
    return this.#options.major === 4 || this.#originals.has(objectKey(ref));
  }

  #send(written: Item, context: SendContext): Outcome {
    const { client } = context;
    const { action, release, isServerSide, takesOver } = this.#options;
    const item = { ...written, body: withMarks(written.body, release) };
    const key = objectKey(item.ref);
    this.#targets.add(key);
    const live = this.#updates ? client.api.get(item.ref) : undefined;
    if (!live) return create(item, context, { isServerSide });
    if (!this.#canUpdate(item.ref)) return client.refuse(item, notInRevision(live));
    const original = this.#originals.get(key) ?? client.api.serve(live, item.resource);
    const mergesCustomKinds = action === 'install' && takesOver !== undefined;
    return update(item, context, original, { ...this.#options, mergesCustomKinds });
  }
}

function notInRevision(live: KubeObject): Refusal {
  const message = `${named(live)} exists but is not in the revision that runs, so Helm 3 has nothing to merge it against.`;
  return { reason: 'already-exists', message, errors: [], path: ['metadata', 'name'] };
}
