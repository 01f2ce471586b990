// The shards of a check or a plan add up to one run, and a plan that skips sets says what one that skips none does.
import { describe, expect, test } from 'vitest';
import { type CheckResult, checkTargets, type Diagnostic, type PlanResult, planTargets } from '../../src/workspace';
import { folderWith, isInstalled } from '../support/folder';
import { quickHost } from '../support/quick-helm';
import { runs } from '../support/runs';
import { repositoryOf } from './repositories';

const SEEDS = runs(4).numRuns;
const CASES = (['plain', 'helm', 'gitops'] as const).flatMap((layout) =>
  Array.from({ length: SEEDS }, (_, seed) => [layout, seed] as const),
);

const sorted = (items: readonly unknown[]) => items.map((each) => JSON.stringify(each)).sort();
const told = (diagnostics: Iterable<Diagnostic>) => [...diagnostics].map((each) => ({ ...each, finding: undefined }));

function ofChecks(results: readonly CheckResult[]) {
  return {
    findings: sorted(results.flatMap(({ diagnostics }) => told(diagnostics))),
    sets: sorted(results.flatMap(({ sets }) => sets)),
    notSimulated: sorted(results.flatMap(({ notSimulated }) => notSimulated)),
    skipped: sorted(results.flatMap(({ coverage }) => coverage.skipped)),
    shortfalls: new Set(results.flatMap(({ shortfalls }) => shortfalls)),
  };
}

function ofPlans(results: readonly PlanResult[]) {
  return {
    changes: sorted(results.flatMap(({ sets }) => sets)),
    untold: sorted(results.flatMap(({ untold }) => untold)),
    new: sorted(results.flatMap(({ checked, old }) => told(checked.diagnostics.filter((each) => !old.has(each))))),
    mended: sorted(results.flatMap(({ mended }) => told(mended))),
  };
}

describe.runIf(isInstalled('git')).each(CASES)('%s, seed %i', (layout, seed) => {
  function changed() {
    const { before, change } = repositoryOf(layout, seed);
    const { root, commit, write } = folderWith(before);
    commit();
    write(change);
    const options = { host: quickHost, folder: root, targets: [], baseline: { type: 'git', ref: 'HEAD' } } as const;
    const count = 2 + (seed % 2);
    const shards = Array.from({ length: count }, (_, i) => ({ ...options, shard: { index: i + 1, count } }));
    return { options, shards, write };
  }

  test('check', () => {
    const { options, shards } = changed();
    const [whole, parts] = [checkTargets(options), shards.map((each) => checkTargets(each))];
    expect(whole.diagnostics.length).toBeGreaterThan(0);
    expect(ofChecks(parts)).toEqual(ofChecks([whole]));
    const sizes = parts.map(({ sets }) => sets.length);
    expect(Math.max(...sizes) - Math.min(...sizes)).toBeLessThanOrEqual(2);
  });

  test('plan', () => {
    const { options, shards, write } = changed();
    const [whole, parts] = [planTargets(options), shards.map((each) => planTargets(each))];
    expect(ofPlans(parts)).toEqual(ofPlans([whole]));
    expect(ofChecks(parts.map(({ checked }) => checked))).toEqual(ofChecks([whole.checked]));
    if (whole.unaffected === 0) return;
    // New settings can affect any set.
    write({ '.drydockrc': '{}' });
    const unskipped = planTargets(options);
    expect(unskipped.unaffected).toBe(0);
    expect(ofPlans([whole])).toEqual(ofPlans([unskipped]));
  });
});
