export { BOOL, type CelType, DYN, INT, listOf, mapOf, NULL, objectOf, STRING, TIMESTAMP } from './checker/types';
export type { Environment } from './environment';
export type { Bindings } from './interpreter';
export { AUTHORIZER, RESOURCE_CHECK } from './library/authorizer';
export { type Compilation, compile, type Evaluation, lazyFields, type Program, unknown } from './program';
export { Budget } from './values/budget';
export { type Input, watched, type Watcher } from './values/json';
