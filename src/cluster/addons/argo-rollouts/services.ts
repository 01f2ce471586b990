// Ties a Service to one revision, by adding that revision's hash to its selector.
// Models rollout/service.go and service/service.go of argoproj/argo-rollouts.

import { code, type FieldPath, named, own, withoutKeys } from '../../../base';
import {
  ARGO_ROLLOUT,
  managedServicesOf,
  type ReplicaSet,
  revisionOf,
  ROLLOUT_HASH_LABEL,
  type Service,
  textAt,
  withEntry,
} from '../../../kube';
import { isEmpty } from '../../api/kinds/drafts';
import { controller, watch } from '../../controller';
import { hashOf, type Update } from './update';

export const CONTROLLER_NAME = 'rollouts-controller';
const MANAGED_BY_ANNOTATION = 'argo-rollouts.argoproj.io/managed-by-rollouts';

/** The name of the Rollout that has tied this Service to a revision. */
export function managerOf({ metadata }: Service): string | undefined {
  return own(metadata.annotations, MANAGED_BY_ANNOTATION);
}

/** The Service that a field of the Rollout names, unless it is only assumed to exist. */
export function serviceAt({ api, owner }: Update, field: FieldPath): Service | undefined {
  return api.store.get('Service', owner.metadata.namespace, textAt(owner, ...field));
}

export function selectedHashOf(service: Service | undefined): string | undefined {
  return own(service?.spec.selector, ROLLOUT_HASH_LABEL);
}

/** Whether a Service of the Rollout still leads to this revision. Models isReplicaSetReferenced(). */
export function isServed({ api, owner }: Update, set: ReplicaSet): boolean {
  return managedServicesOf(owner).some(
    ({ namespace, name }) => selectedHashOf(api.store.get('Service', namespace, name)) === hashOf(set),
  );
}

export function switchService(update: Update, field: FieldPath, set: ReplicaSet, because: string): void {
  const { api, owner } = update;
  const service = serviceAt(update, field);
  if (!service || selectedHashOf(service) === hashOf(set)) return;
  const annotations = withEntry(service.metadata.annotations, MANAGED_BY_ANNOTATION, owner.metadata.name);
  const selector = withEntry(service.spec.selector, ROLLOUT_HASH_LABEL, hashOf(set));
  const text = `The ${code(field.at(-1) ?? '')} now selects only the pods of revision ${revisionOf(set)}: ${because}.`;
  api.updateAs(
    CONTROLLER_NAME,
    { ...service, metadata: { ...service.metadata, annotations }, spec: { ...service.spec, selector } },
    { reason: 'switch-service', text, field },
  );
  api.event('Normal', 'SwitchService', `Switched ${named(service)} to ${hashOf(set)}.`);
}

const rolloutChanged = watch(ARGO_ROLLOUT, ({ before, after }, store) =>
  before && before.metadata.generation !== after?.metadata.generation
    ? managedServicesOf(before).map((ref) => store.find(ref))
    : undefined,
);

/** Gives a Service its own selector back once its Rollout is gone, or names it no longer. */
export const formerServices = controller(
  CONTROLLER_NAME,
  { kind: 'Service', cares: (service) => managerOf(service) !== undefined, wakesOn: [rolloutChanged] },
  (service, api) => {
    const name = managerOf(service);
    if (name === undefined || api.knowledge.exact) return undefined;
    const ref = { kind: ARGO_ROLLOUT, namespace: service.metadata.namespace, name };
    const rollout = api.store.find(ref);
    const isManaged = rollout
      ? managedServicesOf(rollout).some((each) => each.name === service.metadata.name)
      : !api.knowledge.knows(ref);
    if (isManaged) return undefined;
    const annotations = withoutKeys(service.metadata.annotations, MANAGED_BY_ANNOTATION);
    const rest = withoutKeys(service.spec.selector, ROLLOUT_HASH_LABEL);
    const spec = { ...service.spec, selector: isEmpty(rest) ? undefined : rest };
    const text = `${named(ref)} no longer manages ${named(service)}, so it selects the pods of every revision again.`;
    const released = { ...service, metadata: { ...service.metadata, annotations }, spec };
    api.updateAs(CONTROLLER_NAME, released, { reason: 'switch-service', text });
    return undefined;
  },
);
