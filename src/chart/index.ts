export { type Chart, type ChartFile, chartsIn, type Dependency, ownChartsIn } from './chart';
export { documentOf } from './idle/anchors';
export { type IdleValue, type IdleValues, idleValuesOf } from './idle/idle-values';
export { isMisspelling } from './idle/mismatched';
export { type Misprint, misprintsIn } from './sketch/misprints';
export { type Slip, slipsIn } from './slips';
export { areCompatible, type Block, implies, makesChoice, overridesOf, type Toggle, togglesOf } from './switches';
export { coalesced, enabledSubcharts, isMentioned, merged, type Subchart, valuesIn, valuesInAll } from './values';

// Which templates read which values. `readsOf` gives every `Read`; template/read.ts says what one holds.
// - What does this line print? `readsAt(chart, file, span)`, with `use === 'printed'` and the `entry` that was rendered.
//   `holds(guard.condition, values) === false` for one of its `guards` rules a read out.
// - Where is this key read? `readsOfKey(chart, path)`.
// - Which keys does this field chain name? A read's `keys` spell the end of its `path`, and `originsOf` adds the
//   `global` and `import-values` paths from which Helm fills it.
export { holds, type Condition, pathsIn } from './template/condition';
export { templateOf } from './template/entries';
export type { ChartReads } from './template/interpreter';
export { type Entry, type Guard, holdsObject, type Read, type Site, siteKey, textOf } from './template/read';
export { readsAt, readsOf, readsOfKey } from './template/reads';
export { type Action, type Control, type Expression, type Node, parseTemplate, type Template } from './template/syntax';
export { ANY, formatValuePath, isExact, originsOf, overlaps, type ValuePath } from './value-path';
export { type Assignment, assignmentsIn, SET_FLAGS, type SetFlag, withAssignment } from './set-flags';
