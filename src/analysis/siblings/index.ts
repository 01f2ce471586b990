export { Catalog, decodedFormOf, entriesOf, type Entry, isLimit, referencedBy, type SentSet, TOPICS } from './catalog';
export { sliceOf } from './slice';
export { dialledBy } from './connections';
