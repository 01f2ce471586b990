import { code, type FieldPath } from '../../base';
import {
  type KubeObject,
  listAt,
  NAMESPACE_NAME_LABEL,
  selectorAt,
  textAt,
  type LabelSelector,
  textsAt,
} from '../../kube';
import { namespaceOf, type Pods, selectsNamespace, selectsPods } from '../../network';
import { sceneOf } from '../connections/worlds';
import type { Fix } from '../finding';
import { setting } from '../fixes/proposals';
import { ownWaysIn } from '../inbound/ways';
import { names } from '../reports/phrases';
import type { Trial } from '../trial';
import { rule } from './rule';

export const webhookBlocksOwnPods = rule('webhook-blocks-own-pods', 'install', function* (trial) {
  for (const { holder, backends } of ownWaysIn(trial, 'api')) {
    for (const { path, legs, ref } of backends) {
      const webhook = path.slice(0, 2);
      if (webhook[0] !== 'webhooks' || legs.length === 0) continue;
      if (!legs.every(({ to }) => mustAdmit(trial, holder, webhook, to))) continue;
      const workloads = legs.map(({ to }) => to.object);
      yield {
        at: trial.at(holder, ...webhook, 'name'),
        effect: 'harms',
        message: `Once none of its pods is ready, none can be created, nor any other pod that it covers: the webhook fails closed, and must admit the pods of ${names(workloads)}, which serve it. Leave namespace ${code(ref.namespace ?? '')} out with \`namespaceSelector\`, or these pods with \`objectSelector\`.`,
        related: workloads.map((workload) => trial.party(workload)),
        proposals: leaveOut(trial, holder, webhook, ref.namespace ?? ''),
      };
    }
  }
});

/** Models Matcher.Matches() in k8s.io/apiserver/pkg/admission/plugin/webhook/predicates/rules/rules.go. */
function coversNewPods(each: unknown): boolean {
  const has = (field: string, ...wanted: string[]): boolean =>
    textsAt(each, field).some((value) => value === '*' || wanted.includes(value));
  return (
    has('operations', 'CREATE') &&
    has('apiGroups', '') &&
    has('apiVersions', 'v1') &&
    has('resources', 'pods', 'pods/*', '*/*') &&
    textAt(each, 'scope') !== 'Cluster'
  );
}

/** A match condition may leave the pods out by their account, which is not known here. */
function mustAdmit(trial: Trial, holder: KubeObject, webhook: FieldPath, pods: Pods): boolean {
  const selector = (field: string): LabelSelector => selectorAt(holder, ...webhook, field) ?? {};
  return (
    textAt(holder, ...webhook, 'failurePolicy') !== 'Ignore' &&
    listAt(holder, ...webhook, 'matchConditions').length === 0 &&
    listAt(holder, ...webhook, 'rules').some(coversNewPods) &&
    selectsPods(selector('objectSelector'), pods) === 'yes' &&
    selectsNamespace(sceneOf(trial), selector('namespaceSelector'), namespaceOf(pods)) === 'yes'
  );
}

function leaveOut(trial: Trial, holder: KubeObject, webhook: FieldPath, namespace: string): Fix[] {
  const path = [...webhook, 'namespaceSelector', 'matchExpressions'];
  const term = { key: NAMESPACE_NAME_LABEL, operator: 'NotIn', values: [namespace] };
  const value = [...listAt(trial.written(holder, ...path)), term];
  return setting(`Leave namespace ${namespace} out`, trial.at(holder, ...path), value);
}
