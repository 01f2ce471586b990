// What only an editor asks for. It is apart from the index so that `check` does not load it.
export { completionsAt, type Completion } from './explain/completions';
export { hoversOf, type Hover } from './explain/hovers';
export { lensesOf, type Lens } from './explain/lenses';
export { linksOf, type Link } from './explain/links';
export {
  limitTerminating,
  terminationOffersOf,
  type TerminationAnswer,
  type TerminationGoal,
  type TerminationOffer,
} from './fixes/limit-terminating';
export { fixesFor, mayHaveFix } from './fixes/prove';
