import { WorkspaceError } from '../errors';
import { rootsAround } from '../roots';
import { type PastOptions, Workspace } from '../workspace';
import { Check } from './check';
import { type CheckOptions, type CheckResult, STDIN, targetsOf } from './options';
import { shareOf } from './shard';

/** Checks files and folders once. */
export function checkTargets(options: CheckOptions): CheckResult {
  const check = new Check(workspaceFor(options), options);
  return check.resultOf(shareOf(check.sets, options.shard));
}

export function workspaceFor(options: CheckOptions, past?: PastOptions): Workspace {
  const { host, folder, stdin, baseline, kubernetes, exact } = options;
  const targets = targetsOf(options);
  if (stdin?.trim() === '') throw new WorkspaceError('Standard input is empty. Did the command before the pipe fail?');
  const scope = { targets, roots: rootsAround(host, targets), home: folder };
  const workspace = new Workspace({ ...scope, host, baseline, kubernetes, exact, trusted: true }, past);
  if (stdin !== undefined) {
    workspace.setBuffer(STDIN, stdin);
    const [skipped] = workspace.sets(STDIN).length > 0 ? [] : workspace.coverage([], STDIN).skipped;
    if (skipped) throw new WorkspaceError(`Standard input cannot be checked: it is ${skipped.reason}.`);
  }
  return workspace;
}
