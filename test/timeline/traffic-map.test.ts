import { expect, test } from 'vitest';
import { layOut, shapeOf } from '../../webview/panes/layout';
import { apply } from '../support/play';
import { chart, deployment, service, together } from './support';

const INGRESS = `apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: { name: shop }
spec: { defaultBackend: { service: { name: web, port: { number: 80 } } } }
`;
const { ask, summary, pods } = chart(
  `${apply(together(INGRESS, service('web'), service('typo', 'app: wbe'), deployment('web')))}kubectl rollout restart deployment/web`,
);

test('traffic runs from Ingress to Service to pods, and a selector that captures nothing dangles', () => {
  const { cards, edges } = ask('picture', { at: 1 });
  expect(edges).toEqual([
    { from: 'Service/default/web', to: 'Deployment/default/web', live: true, pods: pods.slice(2).map(({ id }) => id) },
    { from: 'Ingress/default/shop', to: 'Service/default/web', live: true, pods: [] },
  ]);
  expect(cards.filter(({ selectsNothing }) => selectsNothing)).toMatchObject([{ name: 'typo', selector: 'app=wbe' }]);
  expect(ask('picture', { at: 0 }).edges.map(({ live }) => live)).toEqual([false, false]);
});

test('a Service whose workload has no replica does not dangle', () => {
  const idle = chart(apply(together(service('web'), deployment('web', { replicas: 0 }))));
  expect(idle.ask('picture', { at: 1 }).cards.map(({ selectsNothing }) => selectsNothing)).toEqual([false, false]);
});

test('a Service is wired by a label that only a controller or a command gives', () => {
  const set = deployment('db').replace('Deployment', 'StatefulSet');
  const services = [service('first', 'statefulset.kubernetes.io/pod-name: db-0'), service('web')];
  const { timeline } = chart(
    `${apply(together(set, deployment('web'), ...services))}kubectl label pod db-1 app=web --overwrite`,
  );
  expect(timeline.routes.map(({ from, to }) => `${from} ${to}`.replaceAll('/default', ''))).toEqual([
    'Service/first StatefulSet/db',
    'Service/web StatefulSet/db',
    'Service/web Deployment/web',
  ]);
});

test('no card and no pod moves as the moment does', () => {
  const pictures = summary.moments.map((at) => ask('picture', { at }));
  expect(new Set(pictures.map(shapeOf)).size).toBe(1);
  const layouts = [
    pictures.map(({ cards }) => cards.flatMap(({ podGroups }) => podGroups.flatMap(({ cells }) => cells))),
    summary.moments.map((at) => ask('placement', { at }).nodes.flatMap(({ cells }) => cells)),
  ];
  for (const frames of layouts) {
    for (const { id } of pods) {
      const places = frames.map((frame) => frame.findIndex((pod) => pod?.id === id)).filter((place) => place >= 0);
      expect(new Set(places).size).toBe(1);
    }
  }
});

test.each([300, 1400])('no two cards overlap in %i pixels', (width) => {
  const boxes = [...layOut(ask('picture', { at: 1 }), width).boxes.values()];
  const overlaps = boxes.flatMap((a, i) =>
    boxes
      .slice(i + 1)
      .filter((b) => a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height),
  );
  expect([boxes.length, overlaps]).toEqual([5, []]);
});

test('a large cluster is paged, and the page follows the selection', () => {
  const names = Array.from({ length: 40 }, (_, i) => `app-${i}`);
  const many = chart(apply(together(...names.flatMap((name) => [deployment(name), service(name)]))));
  const { page, pages, cards } = many.ask('picture', { at: 1, lane: many.pods.at(-1)!.id });
  expect([page, pages]).toEqual([2, 3]);
  expect(cards.filter(({ name }) => name === 'app-39')).toHaveLength(2);
});
