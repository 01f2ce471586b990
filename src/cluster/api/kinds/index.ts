// What Kubernetes does with each built-in kind, in the order in which it does it. Each function takes a decoded
// object: its fields have the right types, but any may be missing.

export { applyDefaults } from './defaults';
export { prepare } from './prepare';
export { validate } from './validation';
export { warningsOf } from './warnings';
