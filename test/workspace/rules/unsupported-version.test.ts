import { expect, test } from 'vitest';
import { block } from '../../support/manifests';
import { check } from '../support';

const onto = (version: string, settings = '') =>
  check({
    '.drydockrc': `baseline: prod.yaml\n${settings}`,
    'prod.yaml': `apiVersion: v1\nkind: List\nmetadata:\n  drydockKubernetes: ${version}\n  drydockListed: []\nitems: []\n`,
    'a.yaml': block.configMap('a'),
  });

test.each(['v1.28.3-eks-1', 'v1.60.0', 'unknown'])('a snapshot of %s', (version) =>
  expect(onto(version)).toEqual(['prod.yaml:4 information unsupported-version']),
);

test('silent for a version that is played', () => expect(onto('v1.31.4')).toEqual([]));

test('silent where `.drydockrc` names the version', () => expect(onto('v1.28.3', 'kubernetes: 1.30')).toEqual([]));
