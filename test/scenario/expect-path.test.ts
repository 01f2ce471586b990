import { describe, expect, test } from 'vitest';
import { apply, play } from '../support/play';
import { afterWeb } from '../kubectl/support';

const CONTAINERS = '.spec.template.spec.containers';

describe('a path in a built-in kind', () => {
  test.each([
    ['.spec.replicsa', 'There is no field `replicsa`. Did you mean `replicas`?'],
    ['.sepc.replicas', 'There is no field `sepc`. Did you mean `spec`?'],
    [".spec['replicsa']", 'There is no field `replicsa`. Did you mean `replicas`?'],
    ['.spec.replicas.count', 'There is no field `count`.'],
    ['.spec.replicas[0]', 'It picks items of something that is no list.'],
    ['.spec.template.spec.affinity.nodeAfinity', 'There is no field `nodeAfinity`. Did you mean `nodeAffinity`?'],
    [`${CONTAINERS}.image`, '`image` follows a list. Pick its items first, as with `[0]` or `[*]`.'],
    [`${CONTAINERS}[0].imgae`, 'There is no field `imgae`. Did you mean `image`?'],
    [`${CONTAINERS}[*].imgae`, 'There is no field `imgae`. Did you mean `image`?'],
    [`${CONTAINERS}[?(@.nmae=='main')].image`, 'There is no field `nmae`. Did you mean `name`?'],
    ['..imgae', 'There is no field `imgae`. Did you mean `image`?'],
  ])('%s fails', (path, fault) => {
    const stderr = `error: \`${path}\` is not a path in Deployment \`web\`. ${fault}\n`;
    for (const claim of ['!= 3', '= ""'])
      expect(afterWeb(`expect deploy/web "${path}" ${claim}`)).toMatchObject({ expectation: 'failed', stderr });
  });

  test.each([
    '.spec.paused',
    '.status.unavailableReplicas',
    '.metadata.labels.ap',
    '.spec.selector.matchLabels.ap',
    '.metadata.annotations.example\\.com/owner',
    '.spec.template.spec.volumes[0].configMap.name',
    `${CONTAINERS}[0].resources.limits.cpu`,
    `${CONTAINERS}[?(@.name=='absent')].image`,
    '..hostPort',
  ])('%s is only unset', (path) => {
    for (const claim of ['!= 3', '= ""'])
      expect(afterWeb(`expect deploy/web "${path}" ${claim}`)).toMatchObject({ expectation: 'met', stderr: '' });
  });
});

describe('a path in a custom kind', () => {
  const definition = apply(`apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: { name: boats.example.com }
spec:
  group: example.com
  scope: Namespaced
  names: { kind: Boat, plural: boats }
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              properties:
                masts: { type: integer }
                sails: { type: integer }
                crew: { type: object, additionalProperties: { type: string } }
                cargo: { type: object, x-kubernetes-preserve-unknown-fields: true }
`);
  const boat = apply('apiVersion: example.com/v1\nkind: Boat\nmetadata: { name: a }\nspec: { masts: 2 }\n');

  test.each([
    ['.spec.sials', 'failed'],
    ['.spec.sails', 'met'],
    ['.spec.crew.cook', 'met'],
    ['.spec.cargo.tea.chests', 'met'],
  ])('with its definition, %s != 3 is %s', (path, expectation) =>
    expect(play(`${definition}${boat}expect boat/a ${path} != 3`).steps.at(-1)).toMatchObject({ expectation }),
  );

  test.each([
    ['.spec.mats', 'failed'],
    ['.metadata.nmae', 'failed'],
    ['.spec.sails', 'met'],
    ['.status.phase', 'met'],
  ])('without it, %s != 3 is %s', (path, expectation) =>
    expect(play(`${boat}expect boat/a ${path} != 3`, {}, { exact: false }).steps.at(-1)).toMatchObject({ expectation }),
  );
});

test.each([
  ['.spec.template.stringData.password', 'something else'],
  ['.spec.interval', '`5m`'],
])('a failed claim about %s of an object that carries a Secret shows %s', (path, shown) => {
  const carrier = `apiVersion: example.com/v1
kind: Vault
metadata: { name: db }
spec: { interval: 5m, template: { stringData: { password: hunter2 } } }`;
  const { steps } = play(`${apply(carrier)}\nexpect vault/db ${path} = other`, {}, { exact: false });
  expect(steps.at(-1)?.stderr).toBe(`error: \`${path}\` of Vault \`db\` is ${shown}.\n`);
});
