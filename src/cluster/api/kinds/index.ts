import type { ApiWarning, FieldError } from '../../../kube/refusal';
import type { KubeObject } from '../../../kube/types';

// Each function takes a decoded object: its fields have the right types, but any may be missing.

/** Fills in defaults, in place, as the API server does right after decoding. */
export const applyDefaults: (object: KubeObject) => void = () => undefined;

/** Does what the kind's storage does before validation, in place. `object` has its uid, and the status of `old`. */
export const prepare: (object: KubeObject, old: KubeObject | undefined) => void = () => undefined;

/** Every error of a new object, or of an update to `old`. Any kind has its metadata checked. */
export const validate: (object: KubeObject, old: KubeObject | undefined) => FieldError[] = () => [];

/** What the API server warns of in an object that it accepts. */
export const warningsOf: (object: KubeObject, old: KubeObject | undefined) => ApiWarning[] = () => [];
