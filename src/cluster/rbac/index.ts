export type { SourcedRule } from './aggregation';
export { Authorizer, type Decision, type Grant, MASTERS, ruleAllowing, type UserGrant } from './authorizer';
export { bootstrapObjectsOf, isBootstrapped } from './bootstrap';
export { layered, rbacAmong, type RbacObjects, subjectKey } from './objects';
