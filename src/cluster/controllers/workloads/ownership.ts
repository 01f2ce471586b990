import { code, mapDefined, named, unlessEmpty } from '../../../base';
import {
  byName,
  controllerOf,
  controllerReferenceTo,
  formatSelector,
  isDeleting,
  isFinished,
  isReady,
  type KubeObject,
  type LabelSelector,
  matches,
  type ObjectOf,
  type OwnerReference,
  type Pod,
  podSelectorOf,
  refOf,
  type Workload,
} from '../../../kube';
import type { Api } from '../../api/controller-api';
import { type Transition, watch, type Watch } from '../../controller';
import { controlledBy, index } from '../../store/indexes';
import { selecting } from '../../store/selection';
import type { Objects } from '../../store/store';
import { isOfKind, view } from '../../store/view';

/**
 * An owner's dependents that have changed since they were last matched against this selector. For an owner that has no
 * entry, as in a fork, all are matched, which is harmless: matching one again changes nothing.
 */
interface Unchecked {
  readonly uids: string[];
  readonly selector: unknown;
}

/**
 * Adoption and release for one kind of dependent, at a cost that does not grow with what the owner already has.
 * Models ClaimObject() in pkg/controller/controller_ref_manager.go.
 */
class ControllerRefManager<K extends string> {
  readonly #orphans;
  readonly #unchecked;

  constructor(private readonly kind: K) {
    this.#orphans = index<string, KubeObject['metadata'] | undefined>(
      kind,
      (object) => (controllerOf(object) ? undefined : object.metadata),
      (metadata) => (metadata ? orphanKeys(metadata.namespace, metadata.labels) : []),
    );
    this.#unchecked = view<string, Map<string, Unchecked>>(
      kind,
      () => new Map(),
      (byOwner, before, after) => {
        const owner = after && controllerOf(after);
        if (owner && !hasSameLabelsAndOwners(before, after)) byOwner.get(owner.uid)?.uids.push(after.metadata.uid);
      },
      () => new Map(),
    );
  }

  /**
   * Releases the dependents that no longer match the owner's selector, and adopts the orphans that do. Returns those
   * that it adopted.
   */
  claim(api: Api, owner: Workload, belongs: (object: ObjectOf<K>) => boolean = () => true): ObjectOf<K>[] {
    const selector = podSelectorOf(owner);
    if (!selector || isDeleting(owner)) return [];
    for (const object of this.#takeUnmatched(api.store, owner, selector)) release(api, owner, object, selector);
    const orphans = this.#orphansMatching(api.store, owner, selector).filter(
      (each) => !isDeleting(each) && belongs(each),
    );
    for (const object of orphans) adopt(api, owner, object, selector);
    return orphans;
  }

  /** Wakes an object's controller, before and after, or every `ownerKind` that could adopt it. */
  watch(ownerKind: string, matters: (change: Transition<ObjectOf<K>>) => boolean = () => true): Watch {
    return watch(this.kind, (change, store) => {
      const { before, after } = change;
      const mayChangeOwner = !hasSameLabelsAndOwners(before, after);
      if (!mayChangeOwner && !matters(change)) return undefined;
      const owner = after && controllerOf(after);
      const formerOwner = mayChangeOwner ? before && controllerOf(before) : undefined;
      const owners = [formerOwner && store.byUid(formerOwner.uid), owner && store.byUid(owner.uid)];
      return after && !owner && mayChangeOwner ? [...owners, ...selecting(store, ownerKind, after.metadata)] : owners;
    });
  }

  /** The owner's dependents that no longer match its selector. Empties its list of unchecked ones. */
  #takeUnmatched(store: Objects, owner: Workload, selector: LabelSelector): KubeObject[] {
    const { uid } = owner.metadata;
    const byOwner = this.#unchecked(store);
    const unchecked = byOwner.get(uid);
    const isKnown = unchecked && unchecked.selector === owner.spec.selector;
    if (isKnown && unchecked.uids.length === 0) return [];
    const objects: KubeObject[] = isKnown
      ? mapDefined(unchecked.uids, (each) => store.byUid(each))
      : controlledBy(store, this.kind, owner);
    byOwner.set(uid, { uids: [], selector: owner.spec.selector });
    const unmatched = objects.filter(
      (each) => controllerOf(each)?.uid === uid && !matches(selector, each.metadata.labels),
    );
    return unmatched.length > 1 ? [...new Set(unmatched)].sort(byName) : unmatched;
  }

  #orphansMatching(store: Objects, { metadata }: Workload, selector: LabelSelector): (KubeObject & ObjectOf<K>)[] {
    if (this.#orphans.size(store, metadata.namespace ?? '') === 0) return [];
    const rarest = orphanKeys(metadata.namespace, selector.matchLabels).reduce((a, b) =>
      this.#orphans.size(store, b) < this.#orphans.size(store, a) ? b : a,
    );
    return this.#orphans
      .get(store, rarest)
      .filter((object) => isOfKind(object, this.kind))
      .filter((object) => matches(selector, object.metadata.labels))
      .sort(byName);
  }
}

export const PODS = new ControllerRefManager('Pod');
export const REPLICA_SETS = new ControllerRefManager('ReplicaSet');
export const REVISIONS = new ControllerRefManager('ControllerRevision');

/** Whether a pod changed in a way that its controller counts. Being scheduled or restarted does not. */
export function affectsReplicaCounts({ before, after }: Transition<Pod>): boolean {
  if (!before || !after) return true;
  return (
    isDeleting(before) !== isDeleting(after) ||
    isFinished(before) !== isFinished(after) ||
    isReady(before) !== isReady(after)
  );
}

function orphanKeys(namespace = '', labels: Record<string, string> = {}): string[] {
  return [namespace, ...Object.entries(labels).map(([key, value]) => `${namespace} ${key}=${value}`)];
}

function hasSameLabelsAndOwners(before: KubeObject | undefined, after: KubeObject | undefined): boolean {
  if (!before || !after) return false;
  const a = before.metadata;
  const b = after.metadata;
  return a.labels === b.labels && a.ownerReferences === b.ownerReferences;
}

function adopt(api: Api, owner: Workload, object: KubeObject, selector: LabelSelector): void {
  const text = `${named(owner)} adopts ${named(object)}: it matches ${code(formatSelector(selector))} and has no controller.`;
  const ownerReferences = [...otherOwners(object, owner), controllerReferenceTo(owner)];
  writeOwners(api, { ...object, metadata: { ...object.metadata, ownerReferences } }, 'adopted', text);
}

function release(api: Api, owner: Workload, object: KubeObject, selector: LabelSelector): void {
  const text = `${named(owner)} lets go of ${named(object)}, which no longer matches ${code(formatSelector(selector))}.`;
  const ownerReferences = unlessEmpty(otherOwners(object, owner));
  writeOwners(api, { ...object, metadata: { ...object.metadata, ownerReferences } }, 'released', text);
}

function otherOwners(object: KubeObject, owner: Workload): OwnerReference[] {
  return object.metadata.ownerReferences?.filter(({ uid }) => uid !== owner.metadata.uid) ?? [];
}

function writeOwners(api: Api, object: KubeObject, reason: 'adopted' | 'released', text: string): void {
  const path = ['spec', 'selector'];
  api.update(object, { reason, text, field: path });
  api.report({ reason, ref: refOf(object), text, path });
}
