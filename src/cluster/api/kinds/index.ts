import type { ApiWarning } from '../../../kube/refusal';
import type { KubeObject } from '../../../kube/types';

// Each function takes a decoded object: its fields have the right types, but any may be missing.

export { applyDefaults } from './defaults';
export { prepare } from './prepare';
export { validate } from './validation';

/** What the API server warns of in an object that it accepts. */
export const warningsOf: (object: KubeObject, old: KubeObject | undefined) => ApiWarning[] = () => [];
