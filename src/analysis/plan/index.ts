export { type ChangeAction, ACTIONS, type ObjectChange, removalOf, type PodChange } from './changes';
export { type Consequence, CONSEQUENCES } from './consequences';
export type { FieldChange } from './fields';
export { withoutHandedOnSecrets } from './handed-on';
export { changeLines, consequenceLine, describePods, isOnlyRelabelled, isRunHook, type Line, MARKS } from './lines';
export { planOf, type SetPlan } from './plan';
