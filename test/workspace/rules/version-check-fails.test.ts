import { describe, expect, test } from 'vitest';
import { isInstalled } from '../../support/folder';
import { slipsOf } from '../helm/slips-support';

const compared = (range: string) => `(semverCompare "${range}" .Capabilities.KubeVersion.Version)`;
const slipsUnder = (guard: string) => slipsOf(`{{ if ${guard} }}# new{{ end }}`);

describe.runIf(isInstalled('helm'))('version-check-fails', () => {
  test('marks a lower bound that admits no pre-release', () =>
    expect(slipsUnder(compared('>=1.21'))).toEqual([['version-check-fails', 1, '>=1.21-0']]));

  test.each([
    compared('>=1.21-0'),
    compared('<1.21'),
    compared('>=1.99'),
    `or (.Capabilities.APIVersions.Has "policy/v1") ${compared('>=1.21')}`,
  ])('is silent for %s', (guard) => expect(slipsUnder(guard)).toEqual([]));
});
