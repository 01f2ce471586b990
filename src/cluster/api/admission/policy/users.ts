// Who sends a request. The users are those of a cluster whose controllers have an account each, as kubeadm sets it up.

import { type JsonObject, own } from '../../../../base';
import { AUTHENTICATED, textAt } from '../../../../kube';
import type { Request } from '../../request';

/** The ServiceAccount of each controller whose name here differs from that account's. */
const ACCOUNTS: Readonly<Record<string, string>> = {
  'claim-binder': 'persistent-volume-binder',
  'claim-protection': 'pvc-protection-controller',
  'daemonset-controller': 'daemon-set-controller',
  'disruption-budgets': 'disruption-controller',
  'endpointslice-mirroring-controller': 'endpointslicemirroring-controller',
  'ephemeral-claims': 'ephemeral-volume-controller',
  'garbage-collector': 'generic-garbage-collector',
  'node-taints': 'node-controller',
  'pod-collector': 'pod-garbage-collector',
  'serviceaccount-controller': 'service-account-controller',
  'taint-eviction': 'node-controller',
};

const SAME_NAME =
  /^(?:(?:clusterrole-aggregation|cronjob|deployment|endpoint|endpointslice|job|namespace|replicaset|replication|resourcequota|statefulset|ttl-after-finished)-controller|horizontal-pod-autoscaler)$/;

/** Undefined for a client or an add-on, which may run as anyone. */
export function userOf({ writer: { agent }, object }: Request): JsonObject | undefined {
  const { actor, isClient } = agent;
  if (isClient) return undefined;
  if (actor === 'scheduler') return { username: 'system:kube-scheduler', groups: [AUTHENTICATED] };
  if (actor === 'kubelet')
    return { username: `system:node:${textAt(object, 'spec', 'nodeName')}`, groups: ['system:nodes', AUTHENTICATED] };
  const account = SAME_NAME.test(actor) ? actor : own(ACCOUNTS, actor);
  if (account === undefined) return undefined;
  return {
    username: `system:serviceaccount:kube-system:${account}`,
    groups: ['system:serviceaccounts', 'system:serviceaccounts:kube-system', AUTHENTICATED],
  };
}

/** Stands for any user that is no part of the control plane. */
export const OUTSIDER: JsonObject = { username: 'user', groups: [AUTHENTICATED] };

const STRING = /'([^']*)'|"([^"]*)"/g;
const CONTROL_PLANE = /^system:(?:nodes$|node:|apiserver$|kube-[a-z-]*$|serviceaccounts?:kube-system(?:$|:))/;

/** Whether an expression asks no more of the user than whether it is part of the control plane, as exemptions do. */
export function asksOnlyForControlPlane(expression: string): boolean {
  const literals = [...expression.matchAll(STRING)].map(([, single, double]) => single ?? double ?? '');
  return (
    literals.length > 0 &&
    literals.every((text) => CONTROL_PLANE.test(text)) &&
    !/\b(?:object|oldObject|namespaceObject|params|variables|uid|extra|size)\b/.test(expression)
  );
}
