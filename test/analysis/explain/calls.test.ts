import { expect, test } from 'vitest';
import { hoversOf, lensesOf, linksOf } from '../../../src/analysis';
import { formatPath } from '../../../src/base';
import { dialling, DNS, letIn, letOut, pods, served } from '../../support/network';
import { load } from '../fixture';

const [STOCK, SERVICE, TILL, DESK, POLICY] = [0, 1, 2, 3, 4];
const VALUE = 'spec.template.spec.containers[0].env[0].value';
const { simulation } = load(
  served('stock') + dialling('till') + dialling('desk') + letIn() + letOut(DNS, `{ to: [${pods('stock')}] }`),
);
const hover = (document: number, path: string) =>
  hoversOf(simulation, 'main.yaml')
    .filter(({ at }) => at.document === document && formatPath(at.path) === path)
    .at(-1).markdown;

test('a policy says who gets in, and who is cut off', () => {
  expect(hover(POLICY, 'spec.ingress')).toBe(
    '**Lets in**\n\n- from Deployment `till` · 8080\n\n**Cut off**\n\n- Deployment `desk` → Service `stock` on port 80',
  );
  expect(hover(POLICY, 'metadata.name')).toMatch(
    /applies to the pods of Deployment `stock`[^]*does not limit what goes out/,
  );
});

test('a workload says whom it calls, and who calls it', () => {
  expect(hover(TILL, 'metadata.name')).toBe('**Calls**\n\n- Service `stock` on port 80');
  expect(hover(STOCK, 'kind')).toBe(
    '**Is called by**\n\n- Deployment `till`\n- Deployment `desk` · **blocked** by NetworkPolicy `stock`',
  );
});

test('a host name shows its way to the pods, or where that ends', () => {
  expect(hover(TILL, VALUE)).toBe(`**\`stock\`** gets through

- DNS · allowed by NetworkPolicy \`till\`
- Service \`stock\` on port 80 in namespace \`default\`
- Egress · allowed by NetworkPolicy \`till\`
- Ingress · allowed by NetworkPolicy \`stock\`
- The pods of Deployment \`stock\` on port 8080`);
  expect(hover(DESK, VALUE)).toMatch(/does not get through[^]*Ingress · \*\*blocked\*\* by NetworkPolicy `stock`$/);
});

test('a host name leads to its Service', () => {
  const link = linksOf(simulation).find(({ from }) => from.document === TILL && formatPath(from.path) === VALUE);
  expect(link.to).toMatchObject([{ document: SERVICE, path: ['metadata', 'name'] }]);
});

test('lenses count calls, and what is blocked', () => {
  const texts = lensesOf(simulation, 'main.yaml').map(({ text }) => text);
  expect([texts[STOCK], texts[TILL], texts[POLICY]]).toEqual([
    '1 pod ready · 2 callers (1 blocked)',
    '1 pod ready · calls 1 Service',
    'applies to 1 workload · blocks 1 connection',
  ]);
});
