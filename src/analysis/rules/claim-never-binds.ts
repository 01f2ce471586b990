import { valueAt } from '../../kube/json';
import { named } from '../../kube/wording';
import { lowerFirst } from '../facts/refusals';
import { textAt } from '../facts/written';
import { rule } from './rule';

export const claimNeverBinds = rule('claim-never-binds', 'install', function* (trial) {
  const blocked = trial.blockedBy('no-volume');
  for (const { subject, wait } of blocked) {
    if (trial.wasRefused({ kind: 'StorageClass', name: textAt(subject, 'spec', 'storageClassName') ?? '' })) continue;
    yield {
      at: trial.at(subject, ...(wait.path ?? ['spec'])),
      impact: 'fails',
      assumes: !trial.cluster.knowledge.knowsAll('PersistentVolume'),
      message: `The claim stays Pending: ${lowerFirst(wait.text)}`,
    };
  }
  for (const note of trial.run.steps.flatMap(({ notes }) => notes)) {
    const miss = note.type === 'assumes' && note.assumption.reason === 'volume' ? note.assumption.miss : undefined;
    if (!miss || !note.subject) continue;
    const volume = trial.find(miss.volume);
    yield {
      at: trial.at(note.subject, ...miss.path),
      impact: 'harms',
      message: `The claim does not get the volume beside it: ${lowerFirst(miss.text)}`,
      related: volume && [{ at: volume.at, message: named(miss.volume) }],
    };
  }
  const hasVolumes = (): boolean =>
    [...trial.plan.manifests, ...trial.plan.elsewhere()].some(({ body }) => body.kind === 'PersistentVolume');
  for (const claim of trial.all('PersistentVolumeClaim')) {
    const written = trial.outcomeOf(claim)?.written;
    const namesVolume = (valueAt(written, ['spec', 'volumeName']) ?? claim.spec.selector) !== undefined;
    if (
      claim.spec.storageClassName !== '' ||
      namesVolume ||
      blocked.some(({ root }) => root === claim) ||
      trial.cluster.knowledge.knowsAll('PersistentVolume') ||
      hasVolumes()
    )
      continue;
    yield {
      at: trial.at(claim, 'spec', 'storageClassName'),
      impact: 'surprises',
      message:
        'No volume is provisioned: `""` means no class, not the default one. The claim stays Pending unless the cluster has a free PersistentVolume without a class.',
    };
  }
});
