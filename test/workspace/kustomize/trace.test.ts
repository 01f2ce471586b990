import { expect, test } from 'vitest';
import { isInstalled } from '../../support/folder';
import { object, rollout } from '../../support/manifests';
import { overlay } from './support';

test.runIf(isInstalled('kustomize'))(
  "a field that a patch drops from a custom kind's list is marked in the patch",
  () => {
    const patch = object(
      'argoproj.io/v1alpha1',
      'Rollout',
      'api',
      'spec: { template: { spec: { containers: [{ name: main }] } } }',
    );
    const base = { 'base/kustomization.yaml': 'resources: [api.yaml]\n', 'base/api.yaml': rollout('api') };
    const { marks } = overlay('patches: [{ path: p.yaml }]', { ...base, 'prod/p.yaml': patch });
    expect(marks).toEqual(['prod/p.yaml: { name: main }']);
  },
);
