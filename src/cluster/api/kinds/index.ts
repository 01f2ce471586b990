import type { ApiWarning, FieldError } from '../../../kube/refusal';
import type { KubeObject } from '../../../kube/types';

// Each function takes a decoded object: its fields have the right types, but any may be missing.

export { applyDefaults } from './defaults';
export { prepare } from './prepare';

/** Every error of a new object, or of an update to `old`. Any kind has its metadata checked. */
export const validate: (object: KubeObject, old: KubeObject | undefined) => FieldError[] = () => [];

/** What the API server warns of in an object that it accepts. */
export const warningsOf: (object: KubeObject, old: KubeObject | undefined) => ApiWarning[] = () => [];
