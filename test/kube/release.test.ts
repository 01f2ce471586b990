import { expect, test } from 'vitest';
import { DEFAULT_RELEASE, nearestRelease, releaseNamed, RELEASES, structNamed } from '../../src/kube';
import { GATE_OF_FIELD } from '../../src/kube/schema/gates';

test.each([
  ['1.31', 'v1.31.0'],
  ['v1.31', 'v1.31.0'],
  ['1.31.x', 'v1.31.0'],
  ['1.31.4', 'v1.31.4'],
  ['v1.31.4-eks-2d5f260', 'v1.31.4'],
  ['v1.33.1-gke.1584000', 'v1.33.1'],
  ['v1.30.6+k3s1', 'v1.30.6'],
])('%s is read as %s', (text, gitVersion) =>
  expect(releaseNamed(text)).toMatchObject({ gitVersion, isAssumed: false }),
);

test.each(['1.29', '1.99', '1.3', '2.31', '31', 'latest', '', '1.31.4.1'])('%s cannot be played', (text) =>
  expect(releaseNamed(text)).toBeUndefined(),
);

test('the nearest release is only assumed', () => {
  expect(nearestRelease('v1.28.3')).toMatchObject({ version: '1.30', isAssumed: true });
  expect(nearestRelease('v1.60.0')).toMatchObject({ version: RELEASES.at(-1).version, isAssumed: true });
});

test('a declared 1.34 is not the default, in a key of any kind', () => {
  expect(releaseNamed('1.34')).toBe(DEFAULT_RELEASE.declared);
  expect(JSON.stringify(releaseNamed('1.34'))).not.toBe(JSON.stringify(DEFAULT_RELEASE));
});

test.each([
  ['flowcontrol.apiserver.k8s.io/v1beta3', 'FlowSchema', '1.30', '1.31'],
  ['networking.k8s.io/v1', 'ServiceCIDR', '1.33', '1.37'],
  ['resource.k8s.io/v1', 'ResourceClaim', '1.34', '1.37'],
  ['admissionregistration.k8s.io/v1', 'MutatingAdmissionPolicy', '1.36', '1.37'],
])('%s serves %s from %s to %s', (apiVersion, kind, first, last) => {
  const serving = RELEASES.filter((release) => release.kind(apiVersion, kind));
  expect([serving[0].version, serving.at(-1).version]).toEqual([first, last]);
});

test('each field that a gate drops is in the schema', () => {
  const lacking = [...GATE_OF_FIELD].filter(([name, gate]) => {
    const [, struct, field] = /^(.+)\.(\w+)$/.exec(name);
    return structNamed(struct).fields().get(field)?.gate !== gate;
  });
  expect(lacking).toEqual([]);
});
