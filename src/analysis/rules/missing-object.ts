import { named } from '../../base';
import type { Reference, Use } from '../../kube';
import { danglingIn, reportDangling } from '../near-miss/dangling';
import { rule } from './rule';

export const missingObject = rule('missing-object', 'install', function* (trial) {
  for (const dangling of danglingIn(trial, (reference) => consequenceOf(reference) !== undefined)) {
    const [reference] = dangling.references;
    const { optional, use } = reference;
    // An optional object may be absent on purpose. Without credentials or a certificate of its own, much still works.
    const threshold = optional ? 'slip' : use === 'pull-secret' || use === 'certificate' ? 'evidence' : 'absence';
    const reports = reportDangling(trial, dangling, consequenceOf(reference) ?? '', threshold);
    yield* threshold === 'absence' ? reports : reports.map((report) => ({ ...report, assumes: true }));
  }
  for (const dangling of danglingIn(trial, isForOperator)) {
    const [{ optional, use }] = dangling.references;
    const consequence = `${named(dangling.holder)} ${use === 'credentials' ? 'cannot read what it needs' : 'does not work'}`;
    // What an add-on needs is mostly installed with it, so only a snapshot can show that it is absent.
    const threshold = optional ? 'slip' : trial.cluster.knowledge.exact ? 'evidence' : 'absence';
    const reports = reportDangling(trial, dangling, consequence, threshold);
    yield* reports.map((report) => ({ ...report, effect: 'harms' as const }));
  }
});

/** A route's Gateway has a rule of its own. */
function isForOperator({ use, ref }: Reference): boolean {
  return use === 'parent' ? !/^(Gateway|X?ListenerSet|Service)\b/.test(ref.kind) : OPERATORS_USES.includes(use);
}

const OPERATORS_USES: readonly Use[] = ['credentials', 'provider', 'subject'];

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
