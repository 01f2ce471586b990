// What a Kustomization says of how it applies, and of what is deleted with it.
import { type FieldPath, type JsonObject, valueAt } from '../../base';
import { groupOf, objectAt, type ObjectRef, objectsAt, textAt, textsAt } from '../../kube';
import { APPLY_MEANINGS, type Delivery } from '../delivery';
import { pointerPath } from '../ignored-fields';
import { subsetOf } from '../spec';
import { isNeverPruned } from './annotations';

export function kustomizationDelivery(body: JsonObject): Delivery {
  const spec = objectAt(body, 'spec');
  const applying = subsetOf(spec, ['targetNamespace', 'force', 'wait', 'healthChecks', 'ignore']);
  const decryption = spec.decryption ? { decryption: { provider: 'sops' } } : undefined;
  return {
    ...APPLY_MEANINGS.flux,
    prune: spec.prune === true,
    namespace: textAt(spec, 'targetNamespace') || 'default',
    deployer: { kind: 'Kustomization', spec: { ...applying, ...decryption } },
  };
}

/** Whether a Secret that is encrypted with SOPS is known not to be decrypted. */
export function staysEncrypted({ deployer }: Delivery): boolean {
  return deployer?.kind === 'Kustomization' && !deployer.spec.decryption;
}

/** Models finalizerShouldDeleteResources() in internal/controller/kustomization_controller.go. */
export function deletedWithKustomization(kustomization: JsonObject): ((body: JsonObject) => boolean) | undefined {
  const policy = textAt(kustomization, 'spec', 'deletionPolicy') || 'MirrorPrune';
  const deletes = policy === 'MirrorPrune' ? valueAt(kustomization, ['spec', 'prune']) === true : policy !== 'Orphan';
  return deletes ? (body) => !isNeverPruned(body) : undefined;
}

/** What `spec.ignore` names in an object. A target that is more than a plain word is taken to select it. */
export function ignoredPaths(spec: JsonObject | undefined, body: JsonObject, ref: ObjectRef): FieldPath[] {
  const { name, namespace } = ref;
  const identity = { group: groupOf(textAt(body, 'apiVersion')), kind: body.kind, name, namespace };
  const selects = (rule: JsonObject): boolean =>
    Object.entries(identity).every(([key, value]) => {
      const wanted = textAt(rule, 'target', key);
      return wanted === value || !/^[\w.-]+$/.test(wanted);
    });
  return objectsAt(spec, 'ignore')
    .filter(selects)
    .flatMap((rule) => textsAt(rule, 'paths').map(pointerPath));
}
