export { blame } from './blame';
export {
  BOOL,
  type CelType,
  DYN,
  INT,
  listOf,
  mapOf,
  NULL,
  objectOf,
  optionalOf,
  STRING,
  TIMESTAMP,
} from './checker/types';
export { estimateCost } from './cost/estimate';
export type { Environment } from './environment';
export type { Bindings } from './interpreter';
export { AUTHORIZER, RESOURCE_CHECK } from './library/authorizer';
export { type Compilation, compile, type Evaluation, lazyFields, type Program, unknown } from './program';
export { declarationOf, REQUEST_BYTES_MAX } from './schema/declaration';
export { isKeyword } from './schema/names';
export { optional, typed } from './schema/values';
export { Budget, type Overruns } from './values/budget';
export { type Input, watched, type Watcher } from './values/json';
