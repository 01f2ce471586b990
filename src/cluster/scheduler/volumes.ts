import { code, type FieldPath, named, own } from '../../base';
import {
  controllerOf,
  type core,
  isDeleting,
  meetsNodeSelector,
  NO_PROVISIONER,
  type Node,
  type ObjectRef,
  type PersistentVolume,
  type PersistentVolumeClaim,
  type Pod,
  refOf,
  type StorageClass,
  ZONE_LABEL,
} from '../../kube';
import type { Api } from '../api/controller-api';
import { bindVolumeToClaim, classOf, mayAssumeVolume, volumesFor } from '../controllers/storage/volume-match';
import type { PodWait } from '../journal/pod-notes';
import { attachesToOneNode, claimsOf, SELECTED_NODE, podsUsingClaim } from '../store/claims';
import type { Objects } from '../store/store';
import { assignedNodeOf } from './cache';
import type { Filter, FilterFailure, SchedulingCycle } from './cycle';

interface PodClaim {
  readonly claim: PersistentVolumeClaim;
  readonly path: FieldPath;
  /** The nodes from which its volume, or one that its class provisions, can be reached. */
  readonly nodeSelectors: readonly core.INodeSelector[];
  /** Set for an unbound claim whose class is `WaitForFirstConsumer`. */
  readonly delayed?: { readonly volumes: readonly PersistentVolume[]; readonly provisions: boolean };
}

/** A pod's claims. If `wait` is set, the pod is unschedulable on every node. */
export interface PodVolumes {
  readonly claims: readonly PodClaim[];
  readonly wait?: PodWait;
}

/** Models PreFilter() in pkg/scheduler/framework/plugins/volumebinding/volume_binding.go. */
export function podVolumesOf(pod: Pod, api: Api): PodVolumes {
  const claims: PodClaim[] = [];
  for (const { name, path, ephemeral } of claimsOf(pod)) {
    const ref = { kind: 'PersistentVolumeClaim', namespace: pod.metadata.namespace, name } as const;
    const stored = api.store.get(ref.kind, ref.namespace, name);
    if (!stored && !ephemeral && api.lookUp(ref, path).state !== 'absent') continue;
    const blocked = (reason: 'missing-object' | 'unbound-claim', state: string): PodVolumes => ({
      claims,
      wait: { reason, ref, path, text: `${named(ref)} ${state}.` },
    });
    if (!stored) return blocked('missing-object', 'does not exist');
    if (isDeleting(stored)) return blocked('missing-object', 'is being deleted');
    if (ephemeral && controllerOf(stored)?.uid !== pod.metadata.uid)
      return blocked('unbound-claim', 'was not made for this pod');
    const podClaim = podClaimOf(stored, path, api);
    if (!podClaim) return blocked('unbound-claim', 'is not bound to a volume');
    claims.push(isAssumedColocated(pod, stored, api) ? colocatedWithUsers(podClaim, api) : podClaim);
  }
  return { claims };
}

function podClaimOf(claim: PersistentVolumeClaim, path: FieldPath, api: Api): PodClaim | undefined {
  const { volumeName } = claim.spec;
  if (volumeName) {
    const volume = api.store.get('PersistentVolume', undefined, volumeName);
    return claim.status?.phase === 'Bound'
      ? { claim, path, nodeSelectors: volume ? nodeSelectorsOf(volume) : [] }
      : undefined;
  }
  const storageClass = classOf(claim, api).object;
  if (storageClass?.volumeBindingMode !== 'WaitForFirstConsumer') return undefined;
  const volumes = volumesFor(claim, api.store);
  const provisions = storageClass.provisioner !== NO_PROVISIONER || (volumes.length === 0 && mayAssumeVolume(api));
  const selected = own(claim.metadata.annotations, SELECTED_NODE);
  const nodeSelectors = selected ? [onlyNodes([selected])] : provisions ? allowedBy(storageClass) : anyOf(volumes);
  return { claim, path, nodeSelectors, delayed: { volumes, provisions } };
}

function nodeSelectorsOf({ metadata, spec }: PersistentVolume): core.INodeSelector[] {
  const zones = own(metadata.labels, ZONE_LABEL)?.split('__');
  const inZone = zones && {
    nodeSelectorTerms: [
      { matchExpressions: [{ key: ZONE_LABEL, operator: 'In' as const, values: zones }] },
      { matchExpressions: [{ key: ZONE_LABEL, operator: 'DoesNotExist' as const }] },
    ],
  };
  return [spec.nodeAffinity?.required, inZone].filter((selector) => selector !== undefined);
}

function allowedBy({ allowedTopologies = [] }: StorageClass): core.INodeSelector[] {
  const nodeSelectorTerms = allowedTopologies.map(({ matchLabelExpressions = [] }) => ({
    matchExpressions: matchLabelExpressions.map(({ key, values }) => ({ key, operator: 'In' as const, values })),
  }));
  return nodeSelectorTerms.length > 0 ? [{ nodeSelectorTerms }] : [];
}

function anyOf(volumes: readonly PersistentVolume[]): core.INodeSelector[] {
  const selectors = volumes.map(({ spec }) => spec.nodeAffinity?.required);
  if (!selectors.every((selector) => selector !== undefined)) return [];
  return [{ nodeSelectorTerms: selectors.flatMap(({ nodeSelectorTerms }) => nodeSelectorTerms) }];
}

function onlyNodes(values: string[]): core.INodeSelector {
  return { nodeSelectorTerms: [{ matchFields: [{ key: 'metadata.name', operator: 'In', values }] }] };
}

/**
 * Whether to keep the pod on the node where its ReadWriteOnce claim is attached. The real scheduler does not. When the
 * nodes are unknown, pods that share a claim are assumed to land together, unless they are of different revisions of
 * one Deployment: that would have to happen by chance at every rollout.
 */
function isAssumedColocated(pod: Pod, claim: PersistentVolumeClaim, { store, knowledge }: Api): boolean {
  if (knowledge.knowsAll('Node') || controllerOf(pod)?.kind === 'DaemonSet' || !attachesToOneNode(claim, store))
    return false;
  const users = podsUsingClaim(store, claim).filter((user) => assignedNodeOf(user));
  return users.length > 0 && !users.some((user) => isOtherRevision(user, pod, store));
}

function isOtherRevision(a: Pod, b: Pod, store: Objects): boolean {
  const [setA, setB] = [a, b].map((pod) => store.byUid(controllerOf(pod)?.uid ?? ''));
  const owner = setA?.kind === 'ReplicaSet' ? controllerOf(setA) : undefined;
  return setA !== setB && owner !== undefined && owner.uid === (setB && controllerOf(setB)?.uid);
}

function colocatedWithUsers(podClaim: PodClaim, api: Api): PodClaim {
  const { claim, path } = podClaim;
  const ref: ObjectRef = refOf(claim);
  const text = `The pods that share ${named(claim)}, which is ReadWriteOnce, land on one node.`;
  api.assume({ reason: 'same-node', ref, text, path });
  const nodes = podsUsingClaim(api.store, claim).flatMap((user) => assignedNodeOf(user) ?? []);
  return { ...podClaim, nodeSelectors: [...podClaim.nodeSelectors, onlyNodes(nodes)] };
}

/**
 * A distinct volume for each claim with delayed binding. `undefined` stands for one that is yet to be provisioned.
 * Models findMatchingVolumes() in pkg/scheduler/framework/plugins/volumebinding/binder.go.
 */
function volumesOn(node: Node, { claims }: PodVolumes): Map<PodClaim, PersistentVolume | undefined> {
  const chosen = new Map<PodClaim, PersistentVolume | undefined>();
  for (const podClaim of claims.filter(({ delayed }) => delayed)) {
    const taken = [...chosen.values()];
    const isUsable = (volume: PersistentVolume): boolean =>
      !taken.includes(volume) && meetsNodeSelector(volume.spec.nodeAffinity?.required, node);
    chosen.set(podClaim, podClaim.delayed?.volumes.find(isUsable));
  }
  return chosen;
}

/**
 * Models Filter() in pkg/scheduler/framework/plugins/volumebinding/volume_binding.go, Filter() in
 * pkg/scheduler/framework/plugins/volumerestrictions/volume_restrictions.go and Filter() in
 * pkg/scheduler/framework/plugins/volumezone/volume_zone.go.
 */
export function volumeFilters({ podVolumes, cache }: SchedulingCycle): Filter[] {
  return podVolumes.claims.map((podClaim) => {
    const { claim, path, nodeSelectors, delayed } = podClaim;
    const { namespace, name } = claim.metadata;
    const failureAt = (text: string, detail?: string): FilterFailure => ({ reason: 'volume', text, path, detail });
    if (claim.spec.accessModes?.includes('ReadWriteOncePod') && cache.usersOf(namespace, name).size > 0) {
      const inUse = failureAt(`no access to ${named(claim)}, which one pod at a time may use`);
      return () => inUse;
    }
    const failure = delayed
      ? failureAt(`no volume for ${named(claim)}`)
      : failureAt(`no way to reach the volume of ${named(claim)}`, 'by its node affinity');
    return ({ node }) => {
      if (delayed && volumesOn(node, podVolumes).get(podClaim)) return undefined;
      return delayed?.provisions !== false && nodeSelectors.every((each) => meetsNodeSelector(each, node))
        ? undefined
        : failure;
    };
  });
}

/**
 * Starts binding the claims that waited for a node. Returns what the pod must now wait for, if anything.
 * Models BindPodVolumes() in pkg/scheduler/framework/plugins/volumebinding/binder.go.
 */
export function bindDelayedClaims(podVolumes: PodVolumes, node: Node, api: Api): PodWait | undefined {
  let wait: PodWait | undefined;
  for (const [{ claim, path }, volume] of volumesOn(node, podVolumes)) {
    const text = `${named(claim)} waited for its first pod, which goes to ${code(node.metadata.name)}.`;
    const why = { reason: 'first-consumer', text, field: path };
    const annotations = { ...claim.metadata.annotations, [SELECTED_NODE]: node.metadata.name };
    if (volume) bindVolumeToClaim(volume, claim, api, why);
    else api.update({ ...claim, metadata: { ...claim.metadata, annotations } }, why);
    wait = { reason: 'unbound-claim', ref: refOf(claim), path, text: `${named(claim)} is getting its volume.` };
  }
  return wait;
}
