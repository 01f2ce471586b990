export { parseBaseline } from './baseline/choice';

export type { SkipReason } from './discovery/classify';
export { Cancelled, WorkspaceError } from './errors';
export { checkSource, type FileContext } from './findings/check-text';
export { type Diagnostic, distinct, type FileEdit, type Location } from './findings/diagnostic';
export type { Host } from './io/host';
export { nodeHost } from './io/node-host';
export { normalize, relative, resolve } from './io/paths';

export type { SetResult } from './set-result';
export { Workspace, type WorkspaceOptions } from './workspace';
export { type Snapshot, type SnapshotRequest, Snapshots } from './baseline/take-snapshot';
export { rootsAround } from './roots';
export { scenarioFiles, type ScenarioResult } from './scenario';
export { type Checked, checkTargets, STDIN } from './check-targets';
