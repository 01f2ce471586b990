import { code, memoize, named } from '../../base';
import { mismatchOf } from '../../cluster';
import {
  CLAIM_CLASS_ANNOTATION,
  type Manifest,
  matches,
  type PersistentVolume,
  type PersistentVolumeClaim,
  textAt,
} from '../../kube';
import { setting } from '../fixes/proposals';
import { danglingIn, reportDangling } from '../near-miss/dangling';
import { lowerFirst } from '../reports/phrases';
import type { Trial } from '../trial';
import { rule, type Report } from './rule';

export const claimNeverBinds = rule('claim-never-binds', 'install', function* (trial) {
  // The most precise check comes first, since only the first report about a claim is kept.
  for (const check of [misspeltClasses, pendingClaims, missedVolumes, emptyClasses, omittedClasses])
    yield* check(trial);
});

function* misspeltClasses(trial: Trial): Iterable<Report> {
  const ofVolumes = new Set(trial.all('PersistentVolume').map(({ spec }) => spec.storageClassName));
  for (const dangling of danglingIn(trial, ({ use, ref }) => use === 'storage-class' && !ofVolumes.has(ref.name))) {
    if (!dangling.meant) continue;
    const about = dangling.holder.metadata.uid;
    yield* reportDangling(trial, dangling, 'The claim stays Pending').map((report) => ({ ...report, about }));
  }
}

function* pendingClaims(trial: Trial): Iterable<Report> {
  for (const { subject, root, wait } of trial.blockedBy('no-volume')) {
    if (trial.wasRefused({ kind: 'StorageClass', name: textAt(subject, 'spec', 'storageClassName') })) continue;
    yield {
      at: trial.at(subject, ...(wait.path ?? ['spec'])),
      about: root.metadata.uid,
      effect: 'fails',
      assumes: !trial.knowsAll('PersistentVolume'),
      message: `The claim stays Pending: ${lowerFirst(wait.text)}`,
    };
  }
}

function* missedVolumes(trial: Trial): Iterable<Report> {
  for (const { subject, assumption } of trial.assumptions('volume')) {
    const { miss } = assumption;
    if (!miss) continue;
    yield {
      at: trial.at(subject, ...miss.path),
      about: trial.rootOf(subject).metadata.uid,
      effect: 'harms',
      message: `The claim does not get the volume beside it: ${lowerFirst(miss.text)}`,
      related: [{ at: trial.find(miss.volume)?.at, message: named(miss.volume) }],
    };
  }
}

const hasVolume = memoize((manifests: readonly Manifest[]) =>
  manifests.some(({ body }) => body.kind === 'PersistentVolume'),
);

function* emptyClasses(trial: Trial): Iterable<Report> {
  const classless = trial.store.list('PersistentVolumeClaim').filter((claim) => {
    const { storageClassName, selector } = claim.spec;
    return storageClassName === '' && !selector && trial.written(claim, 'spec', 'volumeName') === undefined;
  });
  if (classless.length === 0 || trial.knowsAll('PersistentVolume')) return;
  const { manifests, earlier, elsewhere } = trial.input;
  if ([manifests, earlier, elsewhere()].some(hasVolume)) return;
  for (const claim of classless) {
    const root = trial.rootOf(claim);
    if (!trial.outcomeOf(root)) continue;
    yield {
      at: trial.at(claim, 'spec', 'storageClassName'),
      about: root.metadata.uid,
      effect: 'harms',
      message:
        'The claim stays Pending, unless the cluster has a free PersistentVolume without a class: `""` means no class, not the default one, so no volume is provisioned.',
    };
  }
}

/** A claim that names no class is given the default one, and then no volume without a class suits it. */
function* omittedClasses(trial: Trial): Iterable<Report> {
  // One that is reserved for a claim is bound whatever its class.
  const volumes = trial
    .all('PersistentVolume')
    .filter((volume) => !volume.spec.storageClassName && !trial.written(volume, 'spec', 'claimRef'));
  for (const claim of volumes.length > 0 ? trial.all('PersistentVolumeClaim') : []) {
    const namesClass =
      typeof trial.written(claim, 'spec', 'storageClassName') === 'string' ||
      claim.metadata.annotations?.[CLAIM_CLASS_ANNOTATION] !== undefined;
    const given = claim.spec.storageClassName;
    if (namesClass || trial.outcomeOf(claim)?.before || (!given && trial.knowsAll('StorageClass'))) continue;
    const volume = meantAmong(volumes, trial, claim);
    if (!volume) continue;
    yield {
      at: trial.at(claim, 'spec'),
      about: claim.metadata.uid,
      // With no default class, it works as it is.
      effect: given ? 'harms' : 'surprises',
      message: given
        ? `The claim does not get ${named(volume)}, which has no class: it names none, so it is given the default, ${code(given)}. Set \`storageClassName: ""\`.`
        : `The claim gets ${named(volume)} only if the cluster has no default StorageClass. With \`storageClassName: ""\`, it does in any.`,
      related: [trial.party(volume)],
      proposals: setting('Set storageClassName to ""', trial.at(claim, 'spec', 'storageClassName'), ''),
    };
  }
}

const stemOf = memoize(({ metadata }: PersistentVolume | PersistentVolumeClaim) =>
  metadata.name.replace(/(?:^|-)(?:pvc?|claim|volume|vol)(?=-|$)/g, '').replace(/^-/, ''),
);

/** The one that suits the claim, and that the claim names, selects or is named like. */
function meantAmong(
  volumes: readonly PersistentVolume[],
  trial: Trial,
  claim: PersistentVolumeClaim,
): PersistentVolume | undefined {
  const { selector } = claim.spec;
  const name = trial.written(claim, 'spec', 'volumeName');
  const isMeant = (volume: PersistentVolume): boolean =>
    name
      ? volume.metadata.name === name
      : selector
        ? matches(selector, volume.metadata.labels)
        : stemOf(volume) === stemOf(claim);
  const classless = { ...claim, spec: { ...claim.spec, storageClassName: '' } };
  const isFree = ({ spec }: PersistentVolume): boolean => !spec.claimRef || spec.claimRef.uid === claim.metadata.uid;
  return volumes.find((volume) => isMeant(volume) && isFree(volume) && !mismatchOf(volume, classless));
}
