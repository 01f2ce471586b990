export { count, countWhile, duration } from '../base';
export { readArchive, writeArchive } from './archive';
export { clockAt, ticksIn, type Axis, type AxisSegment, type Window } from './axis';
export { podsIn, type Plot } from './chart';
export { type Cause, type Details, type OriginLink, type LinkedEnvironment, yamlOf } from './details';
export { differences, type FieldDifference, withoutBookkeeping } from './difference';
export { type Filter, isNarrowed } from './filter';
export type * from './model';
export type { Paged } from './pages';
export type { Changes, ListedEntry, ObjectTexts, PlanEntry } from './plan';
export {
  changeBetween,
  type Connection,
  type ConnectionState,
  type MapNode,
  type Passage,
  type Traffic,
} from './traffic';
export { CELLS_MAX, type Card, type CardPods, type CardRow, type TrafficMap, type Wire } from './traffic-map';
export { answer, type Answer, type Answers, type Question, type Questions, type Topic } from './queries';
export { withFold, type Folds, type Row } from './rows';
export { clamp, latest, spanAt } from './search';
export type { PodCell, PodCells } from './pod-grid';
export type * from './summary';
export type * from './timeline';
export * from './what-if';
