import type { Reference } from '../../kube';
import { danglingIn, reportDangling } from '../near-miss/dangling';
import { rule } from './rule';

export const missingObject = rule('missing-object', 'install', function* (trial) {
  for (const dangling of danglingIn(trial, (reference) => consequenceOf(reference) !== undefined)) {
    const [reference] = dangling.references;
    const reports = reportDangling(trial, dangling, consequenceOf(reference) ?? '');
    const canDoWithout = reference.optional || reference.use === 'pull-secret' || reference.use === 'certificate';
    if (!canDoWithout) yield* reports;
    // An optional object may be absent on purpose, so only a likely typo is reported.
    else if (dangling.meant) yield* reports.map((report) => ({ ...report, assumes: true }));
  }
});

function consequenceOf({ use, ref, optional }: Reference): string | undefined {
  switch (use) {
    case 'env':
      return optional ? 'The variable stays unset' : 'The container never starts';
    case 'volume':
      if (ref.kind === 'PersistentVolumeClaim') return 'The pod is never scheduled';
      return optional ? 'The volume stays empty' : 'The pod never starts';
    case 'account':
    case 'class':
      return 'No pod is created';
    case 'rollout':
      return 'Argo Rollouts rejects the Rollout as `InvalidSpec`, and rolls nothing out';
    case 'pull-secret':
      return 'Images are pulled without credentials';
    case 'certificate':
      return 'The host gets no certificate';
    default:
      return undefined;
  }
}
