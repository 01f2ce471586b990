import { describe, expect, test } from 'vitest';
import type { Filter, TrafficMap } from '../../src/timeline';
import { apply } from '../support/play';
import { caller, chart, deployment, INGRESS, OPEN, policy, service, together } from './support';

const shop = chart(
  `${apply(together(INGRESS, service('web'), service('typo', 'app: wbe'), deployment('web')))}kubectl rollout restart deployment/web`,
);
const pictureOf = ({ ask }: typeof shop, at = 1, filter: Partial<Filter> = {}, lane?: string) =>
  ask('picture', { at, lane, filter: { ...OPEN.filter, ...filter } });
const short = (id: string) => id.replace('/default', '').replace('.gateway.networking.k8s.io', '');
const wiresOf = ({ wires }: TrafficMap) =>
  wires.map(({ from, to, answer, change, policy }) =>
    [short(from), short(to), answer, change, policy?.name].filter(Boolean).join(' '),
  );

describe('cards', () => {
  test('a Service is on the card of its one workload, and one that captures nothing says so', () => {
    const picture = pictureOf(shop);
    expect(picture.cards).toMatchObject([
      { kind: 'Ingress', name: 'shop' },
      { kind: 'Service', name: 'typo', strayed: 'app=wbe' },
      { kind: 'Deployment', services: [{ name: 'web', caption: ':80', span: { label: '2 backends' } }] },
    ]);
    expect(wiresOf(picture)).toEqual(['Ingress/shop Service/web yes']);
    expect(wiresOf(pictureOf(shop, 0))).toEqual(['Ingress/shop Service/web']);
  });

  test('a selected Service captures its pods, and a selected pod its card', () => {
    const pods = shop.pods.slice(2).map(({ id }) => id);
    expect(pictureOf(shop, 1, {}, 'Service/default/web').captured).toEqual(pods);
    expect(pictureOf(shop, 1, {}, pods[0]).selected).toBe('Deployment/default/web');
  });

  test('a Service whose workload has no replica has not strayed', () => {
    const idle = chart(apply(together(service('web'), deployment('web', { replicas: 0 }))));
    expect(pictureOf(idle).cards).toMatchObject([{ kind: 'Deployment', services: [{ strayed: undefined }] }]);
  });

  test('a Service with several workloads has a card of its own, also by a label that only a controller or a command gives', () => {
    const set = deployment('db').replace('Deployment', 'StatefulSet');
    const services = [service('first', 'statefulset.kubernetes.io/pod-name: db-0'), service('web')];
    const relabelled = chart(
      `${apply(together(set, deployment('web'), ...services))}kubectl label pod db-1 app=web --overwrite`,
    );
    const wires = (at: number) => wiresOf(pictureOf(relabelled, at));
    expect(pictureOf(relabelled).cards[0]).toMatchObject({ name: 'db', services: [{ name: 'first' }] });
    expect(wires(1)).toEqual(['Service/web StatefulSet/db yes', 'Service/web Deployment/web yes']);
    expect(wires(relabelled.summary.steps[1].from - 0.001)[0]).toBe('Service/web StatefulSet/db');
  });

  test('after a large rollout, a card counts its pods and has no empty place', () => {
    const large = chart(`${apply(deployment('web', { replicas: 30 }))}kubectl rollout restart deployment/web`);
    expect(pictureOf(large).cards[0].pods).toMatchObject({ cells: undefined, tally: [{ state: 'ready', count: 30 }] });
    expect(pictureOf(shop).cards[2].pods!.cells.map(({ state }) => state)).toEqual(['ready', 'ready']);
  });

  test('a route hangs on its Gateway, whether or not the run has that, and a load balancer leads in from outside', () => {
    const route = `apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: { name: site }
spec:
  parentRefs: [{ name: public }]
  hostnames: [shop.example.com]
  rules: [{ backendRefs: [{ name: web, port: 81 }] }]
`;
    const balanced = service('web').replace('ports:', 'type: LoadBalancer, ports:');
    const picture = pictureOf(chart(apply(together(route, balanced, deployment('web'))), {}, false));
    expect(wiresOf(picture)).toEqual([
      'Outside/Service/web Service/web yes',
      'Gateway/public HTTPRoute/site unknown',
      'HTTPRoute/site Service/web no',
    ]);
    expect(picture.wires[2].reason).toBe('Service `web` has no such port.');
    expect(picture.cards.map(({ name, lane, caption }) => [name, !!lane, caption])).toEqual([
      ['Outside', true, undefined],
      ['public', false, undefined],
      ['site', true, 'shop.example.com'],
      ['web', true, undefined],
    ]);
  });
});

describe('calls', () => {
  const stock = together(deployment('stock'), service('stock'), caller('till', 'stock'));
  const after = (command: string, first = stock) => chart(apply(first) + command);
  const TILL = 'Deployment/till Service/stock';

  test('a first install adds none', () => expect(wiresOf(pictureOf(after('')))).toEqual([`${TILL} yes`]));

  test('a policy cuts one from its own moment on, and is named', () => {
    const cut = after(apply(policy('guard', 'stock', 81)));
    expect(wiresOf(pictureOf(cut))).toEqual([`${TILL} no cut guard`]);
    expect(wiresOf(pictureOf(cut, cut.summary.steps[1].from - 0.001))).toEqual([`${TILL} yes`]);
    for (const lane of ['NetworkPolicy/default/guard', 'Deployment/default/stock', cut.pods.at(-1)!.id])
      expect(cut.ask('details', { lane, at: 1 })!.connections).toMatchObject([
        { change: 'cut', reason: expect.stringContaining('opens 81, and not 80'), link: expect.anything() },
      ]);
  });

  test.each([
    ['its Service is deleted', 'kubectl delete service stock', `${TILL} no cut`],
    ['it is no longer dialled', apply(deployment('till')), `${TILL} removed`],
    ['a new caller comes', apply(caller('web', 'stock')), 'Deployment/web Service/stock yes added'],
    [
      'the caller loses DNS',
      apply(policy('strict', 'till', 80).replace('ingress:', 'policyTypes: [Egress], egress:')),
      `${TILL} no cut strict`,
    ],
  ])('a change shows where %s', (_, command, wire) => expect(wiresOf(pictureOf(after(command))).at(-1)).toBe(wire));

  test('each port of a call counts by itself', () => {
    const ports = (...hosts: string[]) =>
      deployment('till', {
        container: `env: [${hosts.map((host, i) => `{ name: URL_${i}, value: 'http://${host}' }`).join()}]`,
      });
    const twoPorts = service('stock').replace('{ port: 80 }', '{ name: a, port: 80 }, { name: b, port: 90 }');
    const guarded = (...hosts: string[]) =>
      together(deployment('stock'), twoPorts, policy('guard', 'stock', 80), ports(...hosts));
    const both = ['stock:80', 'stock:90'];
    expect(wiresOf(pictureOf(after(apply(policy('guard', 'stock', 81)), guarded(...both))))).toEqual([
      `${TILL} no cut guard`,
    ]);
    expect(wiresOf(pictureOf(after(apply(ports(...both)), guarded('stock:80'))))).toEqual([`${TILL} no guard`]);
  });

  test('a call under a new name is still cut when its Service goes, and so is a route', () => {
    const routed = together(stock, INGRESS.replace('name: web', 'name: stock'));
    const gone = after(`${apply(caller('till', 'stock.default.svc'))}kubectl delete service stock`, routed);
    expect(wiresOf(pictureOf(gone))).toEqual(['Ingress/shop Service/stock no cut', `${TILL} no cut`]);
  });

  test('a Service with no pods casts doubt on what leads to it', () =>
    expect(pictureOf(after('kubectl delete deployment stock')).wires).toMatchObject([
      { answer: 'unknown', reason: 'Service `stock` leads to no pod that is known.' },
    ]));

  test('a full page keeps the wire that is cut', () => {
    const names = Array.from({ length: 46 }, (_, i) => `app-${i}`);
    const urls = `apiVersion: v1\nkind: ConfigMap\nmetadata: { name: urls }\ndata: { ${names.map((name, i) => `URL_${i}: 'http://${name}'`).join()} }\n`;
    const mesh = names.flatMap((name) => [
      deployment(name, { replicas: 0, container: 'envFrom: [{ configMapRef: { name: urls } }]' }),
      service(name),
    ]);
    const picture = pictureOf(after(apply(policy('guard', 'stock', 81)), together(urls, ...mesh, stock)));
    expect([wiresOf(picture)[0], picture.omitted]).toEqual([`${TILL} no cut guard`, 71]);
  });

  test('one that was always blocked is not cut', () => {
    const blocked = after('kubectl scale deployment/till --replicas 3', together(stock, policy('guard', 'stock', 81)));
    expect(wiresOf(pictureOf(blocked))).toEqual([`${TILL} no guard`]);
  });

  test('the filter keeps what passes, with its neighbours as context', () => {
    const chain = after('', together(stock, service('till'), caller('web', 'till')));
    const cards = (filter: Partial<Filter>) =>
      pictureOf(chain, 1, filter).cards.map(({ name, isContext }) => (isContext ? `(${name})` : name));
    expect(cards({ text: 'stock' })).toEqual(['stock', '(till)']);
    expect(cards({ namespace: 'other' })).toEqual([]);
  });
});

test('no pod moves on its node as the moment does', () => {
  const frames = shop.summary.moments.map((at) => shop.ask('placement', { at }).nodes.flatMap(({ cells }) => cells));
  for (const { id } of shop.pods) {
    const places = frames.map((frame) => frame.findIndex((pod) => pod?.id === id)).filter((place) => place >= 0);
    expect(new Set(places).size).toBe(1);
  }
});

test('a large cluster is paged, and the page follows the selection', () => {
  const names = Array.from({ length: 250 }, (_, i) => `app-${1000 + i}`);
  const many = chart(apply(together(...names.flatMap((name) => [deployment(name, { replicas: 1 }), service(name)]))));
  const { page, pages, cards } = pictureOf(many, 1, {}, many.pods.at(-1)!.id);
  expect([page, pages, cards.length, cards.at(-1)!.name]).toEqual([1, 2, 10, 'app-1249']);
  const first = (isZoomedIn: boolean) =>
    many.ask('picture', { ...OPEN, at: 1, isZoomedIn }).cards[0].pods!.cells?.length;
  expect([first(false), first(true)]).toEqual([undefined, 1]);
});
