// How Flux writes one object. Models ApplyAll() in ssa/manager_apply.go of fluxcd/pkg.
import { type JsonObject, named } from '../../base';
import type { Response } from '../../cluster';
import { ADD_ON_KINDS, asJson, type Refusal, textAt } from '../../kube';
import { type Item, type Outcome, requestOf } from '../../kubectl';
import type { SendContext } from '../applier';
import { withLiveFields } from '../ignored-fields';
import { deleteForUpdate } from '../recreate';
import { isExcluded, isForced, isMerged, isOnlyCreated } from './annotations';
import { ignoredPaths } from './kustomization';

/** `spec` is the Kustomization's, if one is known. */
export class ResourceManager {
  constructor(private readonly spec: JsonObject | undefined) {}

  /** What a dry run says against the item. */
  refusalOf(item: Item, context: SendContext): Refusal | undefined {
    if (this.#isSkipped(item, context)) return undefined;
    const refusal = this.#unplaced(item) ?? this.#apply(item, context, true).refusal;
    return this.#isReplaced(item, refusal, context) ? undefined : refusal;
  }

  send(item: Item, context: SendContext): Outcome {
    const { client } = context;
    const live = client.api.get(item.ref);
    if (live && this.#isSkipped(item, context)) {
      if (item.origin) client.cluster.trace(live, item.origin);
      return client.record(item, 'unchanged', { object: live, before: live, warnings: [] });
    }
    const unplaced = this.#unplaced(item);
    if (unplaced) return client.refuse(item, unplaced);
    const response = this.#apply(item, context);
    if (live && this.#isReplaced(item, response.refusal, context))
      return deleteForUpdate(item, live, context) ?? client.record(item, 'replaced', this.#apply(item, context));
    return client.record(item, !live ? 'created' : live === response.object ? 'unchanged' : 'configured', response);
  }

  #apply(item: Item, { client, options }: SendContext, dryRun = false): Response {
    const { body } = withLiveFields(item, ignoredPaths(this.spec, item.body, item.ref), client);
    const migrates = isMerged(body) ? 'nothing' : undefined;
    return client.api.apply(item.resource, body, { ...requestOf(options, item.origin), dryRun, force: true, migrates });
  }

  /** Models shouldSkipApply(), for an object that exists. */
  #isSkipped({ ref, body }: Item, { client }: SendContext): boolean {
    const live = client.api.get(ref);
    return !!live && (isOnlyCreated(body) || isExcluded(asJson(live)));
  }

  /** Models shouldForceApply(), which takes whatever is invalid for a change to an immutable field. */
  #isReplaced({ ref, body }: Item, refusal: Refusal | undefined, { client }: SendContext): boolean {
    const live = refusal?.reason === 'invalid' ? client.api.get(ref) : undefined;
    return !!live && (this.spec?.force === true || isForced(body) || isForced(asJson(live)));
  }

  /** Flux's client has no default namespace. See DryRunErr in ssa/errors. */
  #unplaced({ ref, resource, written }: Item): Refusal | undefined {
    const isScopeKnown = resource.source !== 'assumed' || ADD_ON_KINDS.has(resource.id);
    if (!this.spec || this.spec.targetNamespace || !resource.namespaced || !isScopeKnown) return undefined;
    if (textAt(written, 'metadata', 'namespace') !== '') return undefined;
    const message = `${named(ref)} names no namespace, and Flux has no default. Set \`targetNamespace\` in the Flux Kustomization, or give each object its namespace.`;
    return { reason: 'no-namespace', message, errors: [], path: ['metadata', 'name'] };
  }
}
