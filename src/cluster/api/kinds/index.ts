import { clone, firstOfEach, named, valueAt } from '../../../base';
import {
  type ApiWarning,
  asJson,
  DEFAULT_RELEASE,
  type FieldError,
  type KubeObject,
  type ObjectMeta,
  type Refusal,
  type Release,
} from '../../../kube';
import type { Review } from '../admission/plugin';
import { droppedField } from '../decode/versioned-field';
import { refuse } from '../refusals';
import { acrossReleases, commonErrors } from '../validation/across-releases';
import { Field } from '../validation/field';
import { domainFinalizer, type Metadata, validateMetadata } from '../validation/metadata';
import { dnsSubdomain } from '../validation/names';
import { pointAtWrittenValues } from './shared/defaulted-copies';
import { strategyOf } from './strategies';
import type { Drops } from './strategy';

// Each built-in kind has one strategy, in the file or folder of its name. The functions here run a strategy's hooks,
// and add what holds for every kind. Models k8s.io/apiserver/pkg/registry/rest/create.go and update.go.

export { defaultDefinition, validateDefinition } from './custom-resource-definition';
export { getsSameAddress } from './service/allocate-cluster-ip';
export { strategyOf };

export function applyDefaults(object: KubeObject): void {
  strategyOf(object).applyDefaults?.(object);
}

export function allocate(review: Review): FieldError[] {
  const { object, old } = review;
  return strategyOf(object).allocate?.(object, old, review) ?? [];
}

/** Returns what is to be said of the fields that it dropped. */
export function prepare(object: KubeObject, old: KubeObject | undefined, release: Release): ApiWarning[] {
  const warnings: ApiWarning[] = [];
  const strategy = strategyOf(object);
  const drops: Drops = (at, gate) => {
    // What a stored object already has is kept, whatever its gate.
    if (at.value === undefined || release.enables(gate) || valueAt(old, at.path) !== undefined) return false;
    warnings.push(...droppedField(release, gate, at.path, at.value));
    return true;
  };
  strategy.dropDisabledFields?.(Field.root<object>(object, release), drops, old);
  dropRepeatedOwners(object.metadata);
  if (!old && strategy.initialStatus) asJson(object).status = clone(strategy.initialStatus);
  strategy.prepare?.(object, old, release);
  return warnings;
}

function dropRepeatedOwners(metadata: ObjectMeta): void {
  const { ownerReferences: owners = [] } = metadata;
  if (owners.length > 1) metadata.ownerReferences = firstOfEach(owners, (owner) => JSON.stringify(owner));
}

/** Every error of a new object, or of an update to `old`. */
export function validate(object: KubeObject, old: KubeObject | undefined, release: Release): FieldError[] {
  const errors = errorsOf(object, old, release);
  if (errors.length === 0) return errors;
  return acrossReleases(
    errors,
    release,
    (other) => errorsOf(object, old, other),
    (other) => (old ? errorsOf(old, undefined, other) : []),
  );
}

/** The errors for which no release would have stored the object. */
export function errorsInEveryRelease(object: KubeObject): FieldError[] {
  const errors = errorsOf(object, undefined, DEFAULT_RELEASE);
  return errors.length === 0 ? errors : commonErrors(errors, (other) => errorsOf(object, undefined, other));
}

function errorsOf(object: KubeObject, old: KubeObject | undefined, release: Release): FieldError[] {
  const strategy = strategyOf(object);
  const at = Field.root(object, release);
  const metadata = at.to('metadata').holding<Metadata>(object.metadata);
  validateMetadata(metadata, strategy.nameRule ?? dnsSubdomain, old?.metadata);
  if (!strategy.allowsBareFinalizers) metadata.to('finalizers').each(domainFinalizer);
  strategy.validate?.(at, old);
  return at.errors.length > 0 ? pointAtWrittenValues(at.errors, object) : at.errors;
}

/** What the API server warns of in an object that it accepts. */
export function warningsOf(object: KubeObject, release: Release): ApiWarning[] {
  return [...(strategyOf(object).warnings?.(object, release) ?? [])];
}

export function refusalToDelete(object: KubeObject): Refusal | undefined {
  if (!strategyOf(object).isUndeletable?.(object)) return undefined;
  return refuse('forbidden', `${named(object)} belongs to the cluster, and cannot be deleted.`, ['metadata', 'name']);
}
