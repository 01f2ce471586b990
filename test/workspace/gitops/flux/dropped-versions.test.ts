import { expect, test } from 'vitest';
import { memoryWorkspace } from '../../../support/memory-host';
import { kustomization, release, settings, yaml } from './support';

const beta = (text: string, suffix: string) => text.replace(/fluxcd\.io\/v\d/, `$&${suffix}`);
const OLD = beta(kustomization('app'), 'beta1');

function messagesFor(...objects: string[]) {
  const { workspace } = memoryWorkspace({ 'sync/all.yaml': objects.join(''), 'app/a.yaml': settings('a', {}) });
  const all = workspace.sets().flatMap((set) => workspace.check(set).diagnostics);
  return all.filter(({ rule }) => rule === 'unknown-kind').map(({ message }) => message);
}

test.each([
  [OLD, 'Flux 2.7 and later'],
  [beta(kustomization('app'), 'beta2'), 'Flux 2.8 and later'],
  [beta(release('db'), 'beta1'), 'Move it to `v2`'],
])('a deployer that was left in a beta version is told: %#', (old, says) =>
  expect(messagesFor(old, release('web'))).toEqual([expect.stringContaining(says)]),
);

const definition = yaml(
  'apiextensions.k8s.io/v1',
  'CustomResourceDefinition',
  'kustomizations.kustomize.toolkit.fluxcd.io',
  {
    spec: {
      group: 'kustomize.toolkit.fluxcd.io',
      scope: 'Namespaced',
      names: { kind: 'Kustomization', plural: 'kustomizations' },
      versions: [
        {
          name: 'v1beta1',
          served: true,
          storage: true,
          schema: { openAPIV3Schema: { type: 'object', 'x-kubernetes-preserve-unknown-fields': true } },
        },
      ],
    },
  },
);

test.each([
  ['nothing tells the age of Flux', [OLD]],
  ['no HelmRelease has moved on', [kustomization('app'), beta(release('db'), 'beta1')]],
  ['most are in beta versions', [OLD, beta(release('db'), 'beta2'), release('web')]],
  ['its definition serves it', [definition, OLD, release('web')]],
])('it is silent where %s', (_, objects) => expect(messagesFor(...objects)).toEqual([]));
