// What an Application says of how it syncs, and of what is deleted with it.
import { isJsonObject, type JsonObject } from '../../base';
import { listAt, objectAt, textAt, textsAt } from '../../kube';
import { listAnnotationOf } from '../annotations';
import type { Delivery } from '../delivery';
import { subsetOf } from '../spec';
import { optionIn, syncOptionsOf } from './annotations';

const FINALIZER = /^resources-finalizer\.argocd\.argoproj\.io(\/(foreground|background))?$/;

export function applicationDelivery(body: JsonObject): Delivery {
  const spec = objectAt(body, 'spec');
  const policy = objectAt(spec, 'syncPolicy');
  const { automated } = policy;
  // Each source is a set of its own, and one that is empty does not leave the Application empty.
  const allowEmpty = objectAt(automated).allowEmpty === true || listAt(spec, 'sources').length > 1;
  const kept = { ...policy, automated: allowEmpty ? { allowEmpty } : undefined };
  const syncPolicy = subsetOf(kept, ['automated', 'syncOptions', 'managedNamespaceMetadata']);
  return {
    tool: 'argocd',
    method: syncMethodOf(spec),
    // Models IsAutomatedSyncEnabled() in pkg/apis/application/v1alpha1/types.go of argoproj/argo-cd.
    prune: isJsonObject(automated) && automated.enabled !== false && automated.prune === true,
    namespace: textAt(spec, 'destination', 'namespace') || 'default',
    deployer: {
      kind: 'Application',
      spec: subsetOf({ ...spec, syncPolicy }, ['syncPolicy', 'ignoreDifferences']) ?? {},
    },
  };
}

export function syncMethodOf(spec: JsonObject): Delivery['method'] {
  return applicationOptionsOf(spec).includes('ServerSideApply=true') ? 'server-side' : 'client-side';
}

/** Models shouldBeDeleted() in controller/appcontroller.go. What waits for a person to confirm counts as kept. */
export function deletedWithApplication(application: JsonObject): ((body: JsonObject) => boolean) | undefined {
  if (!textsAt(application, 'metadata', 'finalizers').some((each) => FINALIZER.test(each))) return undefined;
  const defaults = applicationOptionsOf(objectAt(application, 'spec'));
  return (body) => {
    const option = optionIn([...syncOptionsOf(body), ...defaults], 'Delete');
    if (option === 'false' || option === 'confirm' || body.kind === 'CustomResourceDefinition') return false;
    return !listAnnotationOf(body, 'helm.sh/resource-policy').includes('keep');
  };
}

export function applicationOptionsOf(spec: JsonObject | undefined): string[] {
  return textsAt(spec, 'syncPolicy', 'syncOptions');
}

/** Whether the Application or the object asks for it. */
export function isAskedFor(option: string, { deployer }: Delivery, body: JsonObject = {}): boolean {
  return applicationOptionsOf(deployer?.spec).includes(option) || syncOptionsOf(body).includes(option);
}
