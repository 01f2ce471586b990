export { decodeBase64, decodedLength, encodeBase64 } from './base64';
export { Cache, Caches } from './caches';
export { Cancelled } from './cancelled';
export {
  asSet,
  countWhile,
  ensure,
  firstOfEach,
  groupBy,
  groupsOf,
  mapDefined,
  memoize,
  memoizeRecent,
  onlyOf,
  sum,
  unlessEmpty,
} from './collections';
export { baseOfGlob, DOUBLESTAR, GOBWAS, matchesGlob, PATH_MATCH, PATHSPEC, reachOfGlob } from './glob';
export { connectedGroupsOf, cyclesIn } from './graph';
export {
  clone,
  deepEqual,
  type FieldPath,
  formatPath,
  isJsonArray,
  isJsonObject,
  type Json,
  type JsonObject,
  leavesOf,
  own,
  parseJson,
  setOwn,
  shareStructure,
  startsWith,
  valueAt,
  withoutKeys,
} from './json';
export { formatPointer, parsePointer } from './json-pointer';
export {
  code,
  count,
  countOfKind,
  duration,
  editsBetween,
  list,
  named,
  nearest,
  quotation,
  shellWord,
  shortKind,
  truncated,
} from './wording';
