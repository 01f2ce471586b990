import { describe, expect, test } from 'vitest';
import { claim, object, volume, workload } from '../../support/manifests';
import { checkFindings, mark, summariesOf } from '../fixture';

test('an empty class', () =>
  void checkFindings(mark(claim('data', { spec: 'storageClassName: ""' }), '""', 'warning: claim-never-binds')));

test('with no volume in a known cluster', () =>
  void checkFindings(mark(claim('data', { spec: 'storageClassName: ""' }), '""', 'error: claim-never-binds'), {
    exact: true,
  }));

test('beside a volume that is too small', () => {
  checkFindings(
    volume('disk', '500Mi') +
      mark(claim('data', { spec: 'storageClassName: manual' }), 'resources', 'warning: claim-never-binds'),
  );
});

test('silent for the default class', () => void checkFindings(claim('data')));

describe('puzzles that people have reported', () => {
  const withDisk = {
    pod: 'volumes: [{ name: disk, persistentVolumeClaim: { claimName: disk } }]',
    container: 'volumeMounts: [{ name: disk, mountPath: /a }]',
  };

  test('told once: a storage class is empty', () =>
    expect(summariesOf(claim('disk', { spec: 'storageClassName: ""' }) + workload('web', withDisk))).toEqual([
      'warning claim-never-binds at spec.storageClassName: The claim stays Pending, unless the cluster has a free PersistentVolume without a class: `""` means no class, not the default one, so no volume is provisioned.',
    ]));

  test('told once: a storage class is misspelt', () =>
    expect(
      summariesOf(
        object('storage.k8s.io/v1', 'StorageClass', 'fast', 'provisioner: a.io/b') +
          claim('disk', { spec: 'storageClassName: fsat' }) +
          workload('web', withDisk),
      ),
    ).toEqual([
      'warning claim-never-binds at spec.storageClassName: The claim stays Pending: StorageClass `fsat` is not in the workspace. Did you mean `fast`?',
    ]));

  test('silent: an empty class beside its volume', () =>
    expect(summariesOf(claim('disk', { spec: 'storageClassName: "", volumeName: nfs' }))).toEqual([]));
});

describe('a claim that names no class, beside a volume that has none', () => {
  const classless = (name: string, more = '') => volume(name).replace('storageClassName: manual, ', more);
  const DEFAULT = object(
    'storage.k8s.io/v1',
    'StorageClass',
    'fast',
    'provisioner: a.io/b',
    'annotations: { storageclass.kubernetes.io/is-default-class: "true" }',
  );

  test('is given the default class', () =>
    expect(summariesOf(DEFAULT + classless('share-pv') + claim('share-pvc'))).toEqual([
      'warning claim-never-binds at spec: The claim does not get PersistentVolume `share-pv`, which has no class: it names none, so it is given the default, `fast`. Set `storageClassName: ""`.',
    ]));

  test.each([claim('share'), claim('data', { spec: 'volumeName: share' })])('may be, in an unknown cluster', (text) => {
    checkFindings(classless('share') + mark(text, '«spec»:', 'information: claim-never-binds'));
  });

  test('is told once if it names the volume and stays Pending', () =>
    expect(summariesOf(DEFAULT + classless('share') + claim('data', { spec: 'volumeName: share' }))).toEqual([
      expect.stringContaining('The claim stays Pending'),
    ]));

  test.each([
    ['an empty class', classless('share') + claim('share', { spec: 'storageClassName: ""' })],
    ['a reserved volume', classless('share', 'claimRef: { namespace: default, name: share }, ') + claim('share')],
    ['a volume that is meant for something else', classless('share') + claim('cache')],
    ['a volume that is too small for it', classless('share') + claim('share', { size: '5Gi' })],
  ])('silent for %s', (_, text) => void checkFindings(DEFAULT + text));
});
