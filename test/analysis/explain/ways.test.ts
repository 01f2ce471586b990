import { expect, test } from 'vitest';
import { hoversOf, lensesOf, linksOf } from '../../../src/analysis';
import { formatPath } from '../../../src/base';
import { letIn, pods, served } from '../../support/network';
import { gateway, INGRESS, route, WEB } from '../../support/routes';
import { load } from '../fixture';

const [STOCK, , GATEWAY, ROUTE, STRAY, IN, POLICY] = [0, 1, 2, 3, 4, 5, 6];
const shop = (policy: string) =>
  load(
    served('stock') +
      gateway([`${WEB}, hostname: "*.example.org"`, 'name: db, port: 5432, protocol: TCP']) +
      route('name: front-door, sectionName: web', { hostnames: 'a.example.org, a.example.net' }) +
      route(undefined, { name: 'stray', hostnames: 'b.example.net' }) +
      INGRESS +
      policy,
  ).simulation;
const simulation = shop(letIn(pods('proxy')));
const hover = (document: number, path: string, within = simulation) =>
  hoversOf(within, 'main.yaml')
    .filter(({ at }) => at.document === document && formatPath(at.path) === path)
    .at(-1).markdown;

test('a route shows its listeners, and its backends down to the pods', () => {
  expect(hover(ROUTE, 'kind')).toBe(
    [
      '**Comes in by**',
      '- Gateway `front-door` → `web` · HTTP 80 · `*.example.org`',
      '**Leads to**',
      "- Service `stock` on port 80 → Deployment `stock` on 8080 · if NetworkPolicy `stock` admits the caller's pods",
    ].join('\n\n'),
  );
  expect(hover(ROUTE, 'spec.hostnames[1]')).toBe('**`a.example.net`** is ignored: no listener serves it.');
  expect(hover(STRAY, 'spec.parentRefs[0].name')).toMatch(/\*\*does not attach\*\*: it serves `\*.example.org`/);
});

test('a listener shows the routes that it takes, and those that it turns away', () => {
  expect(hover(GATEWAY, 'spec.listeners[0].name')).toMatch(
    /^\*\*Takes 1 route\*\*\n\n- HTTPRoute `stock` · .* → Service `stock`\n\n\*\*Turns away\*\*\n\n- HTTPRoute `stray`/,
  );
  expect(hover(GATEWAY, 'spec.listeners[1].name')).toBe('**Takes no route that is known**');
});

test('callers from outside show on the workload and on the policy', () => {
  const closed = shop(letIn(pods('proxy'), 'port: 9000'));
  expect(hover(STOCK, 'kind', closed)).toContain('- Ingress `stock` · **blocked** by NetworkPolicy `stock`');
  expect(hover(POLICY, 'spec.ingress', closed)).toContain('- Ingress `stock` → Service `stock` on port 80');
});

test('lenses', () => {
  const lenses = lensesOf(simulation, 'main.yaml').map(({ text }) => text);
  expect([GATEWAY, ROUTE, STRAY, IN].map((i) => lenses[i])).toEqual([
    'takes 1 route · turns 1 away',
    'on 1 listener → 1 Service',
    'attaches to nothing',
    '→ 1 Service',
  ]);
});

test('a section leads to its listener, and a listener to its routes', () => {
  const targets = (path: string) =>
    linksOf(simulation)
      .filter(({ from }) => formatPath(from.path) === path)
      .flatMap(({ to }) => to.map((at) => `${at.document} ${formatPath(at.path)}`));
  expect(targets('spec.parentRefs[0].sectionName')).toEqual([`${GATEWAY} spec.listeners[0].name`]);
  expect(targets('spec.listeners[0].name')).toEqual([`${ROUTE} spec.parentRefs[0].name`]);
});
