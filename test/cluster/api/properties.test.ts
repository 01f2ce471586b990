import fc from 'fast-check';
import { expect, test } from 'vitest';
import { applyPatch, threeWayPatch } from '../../../src/cluster/api/merge/patch';
import { builtInKinds } from '../../../src/kube/schema/kinds';
import type { Shape } from '../../../src/kube/schema/shape';
import { runs } from '../../support/runs';
import { connect, definition, deployment, widget } from './client';

const RUNS = runs(100, 34);
const DEPLOYMENT = { apiVersion: 'apps/v1', kind: 'Deployment' };

const key = fc.constantFrom(
  ...['__proto__', 'constructor', 'metadata', 'spec', 'status', 'name', 'labels', 'finalizers', 'containers', 'env'],
  ...[
    '$patch',
    '$retainKeys',
    '$setElementOrder/env',
    '$setElementOrder/finalizers',
    '$deleteFromPrimitiveList/finalizers',
  ],
  ...['type', 'items', 'properties', 'additionalProperties', 'default', 'required', 'anyOf', 'not', 'pattern', 'enum'],
);
const scalar = fc.constantFrom(
  null,
  true,
  false,
  0,
  -1,
  1.5,
  2 ** 53,
  '',
  'a',
  '1',
  'delete',
  'replace',
  'object',
  'array',
  '(',
);
const mapOf = (value) => fc.array(fc.tuple(key, value), { maxLength: 4 }).map(Object.fromEntries);
const { junk } = fc.letrec((tie) => ({
  junk: fc.oneof({ maxDepth: 4 }, scalar, fc.array(tie('junk'), { maxLength: 3 }), mapOf(tie('junk'))),
}));

/** Mostly of the right types, so that it gets past decoding. */
function shapedLike(shape: Shape, depth: number) {
  if (depth === 0) return fc.constant(null);
  const fields = [...(shape.fields?.() ?? [])];
  const field = () =>
    fc.constantFrom(...fields).chain(([name, child]) => fc.tuple(fc.constant(name), shapedLike(child, depth - 1)));
  if (fields.length > 0) return fc.array(field(), { maxLength: 5 }).map(Object.fromEntries);
  if (shape.item)
    return shape.type === 'list'
      ? fc.array(shapedLike(shape.item, depth - 1), { maxLength: 2 })
      : mapOf(shapedLike(shape.item, depth - 1));
  if (shape.type === 'any') return junk;
  if (shape.type === 'boolean') return fc.boolean();
  return /^int|double/.test(shape.type)
    ? fc.integer({ min: -1, max: 2 })
    : fc.constantFrom(null, shape.type === 'string' ? 'a' : null);
}

function frozen(value) {
  if (typeof value === 'object' && value !== null) Object.values(Object.freeze(value)).forEach(frozen);
  return value;
}

const expectVerdict = ({ object, refusal }) => expect(object ?? refusal.message).toBeTruthy();

test('any body of any kind gets a verdict, and is left as it was', () => {
  const bodies = fc
    .constantFrom(...builtInKinds())
    .chain(({ apiVersion, kind, shape }) =>
      fc
        .oneof(mapOf(junk), shapedLike(shape, 7), shapedLike(shape, 7))
        .map((body) => frozen({ ...body, apiVersion, kind, metadata: { name: 'a' } })),
    );
  fc.assert(
    fc.property(bodies, (body) => {
      const { send } = connect();
      for (const verb of ['apply', 'create', 'replace', 'apply'] as const) expectVerdict(send(verb, body));
    }),
    RUNS,
  );
});

test('any patch gets a verdict, and leaves the stored object as it was', () => {
  const { server, send, why } = connect();
  const { object } = send('create', deployment({ env: [{ name: 'a' }] }));
  frozen(object);
  const pointer = fc
    .array(fc.oneof(key, fc.constantFrom('template', '0', '-', '-1')))
    .map((steps) => `/${steps.join('/')}`);
  const op = fc.constantFrom('add', 'remove', 'replace', 'move', 'copy', 'test');
  const body = fc.oneof(
    mapOf(junk),
    mapOf(junk).map((container) => deployment(container)),
  );
  const patches = fc.oneof(
    fc.record({ type: fc.constantFrom('strategic', 'merge'), body }),
    fc.record({
      type: fc.constant('json'),
      body: fc.array(fc.record({ op, path: pointer, from: pointer, value: junk })),
    }),
  );
  const target = { kind: 'Deployment', namespace: 'default', name: 'web' };
  fc.assert(
    fc.property(
      patches,
      fc.constantFrom(undefined, 'status', 'scale'),
      (patch, subresource) =>
        void expectVerdict(
          server.patch(server.resourceNamed('deploy'), target, frozen(patch), {
            why,
            manager: 'test',
            dryRun: true,
            subresource,
          }),
        ),
    ),
    RUNS,
  );
  expect({}).not.toHaveProperty('name');
});

test('any custom resource gets a verdict under any schema', () => {
  fc.assert(
    fc.property(mapOf(junk), junk, (schema, spec) => {
      const object = frozen(definition(schema));
      const definitionOf = () => ({ object, origin: { source: 'a', document: 0, path: [] } });
      const { send } = connect({ elsewhere: { find: () => undefined, definitionOf } });
      for (const body of [widget(spec), widget({}), object]) expectVerdict(send('apply', frozen(body)));
    }),
    RUNS,
  );
});

const variable = fc.record({ name: fc.constantFrom('A', 'B', 'C', 'D'), value: fc.constantFrom('1', '2') });
const manifests = fc
  .record(
    {
      env: fc.uniqueArray(variable, { selector: ({ name }) => name, minLength: 1 }),
      args: fc.constantFrom(['a'], ['b', 'a']),
      tty: fc.constant(true),
    },
    { requiredKeys: [] },
  )
  .map((container) => frozen(deployment(container)));

test('a client-side apply arrives at the manifest, and a second one sends nothing', () => {
  fc.assert(
    fc.property(manifests, manifests, (last, next) => {
      const live = applyPatch(DEPLOYMENT, last, threeWayPatch(DEPLOYMENT, { last, next, live: last }).value).value;
      expect(live).toEqual(next);
      expect(threeWayPatch(DEPLOYMENT, { last: next, next, live }).value.body).toEqual({});
    }),
    RUNS,
  );
});

test('a second server-side apply changes nothing, whoever applied before', () => {
  fc.assert(
    fc.property(fc.array(fc.tuple(fc.constantFrom('a', 'b'), manifests), { minLength: 1, maxLength: 4 }), (applies) => {
      const { send } = connect();
      for (const [manager, body] of applies) {
        const { object } = send('apply', body, { manager, force: true });
        expect(object).toBeDefined();
        expect(send('apply', body, { manager }).object).toBe(object);
      }
    }),
    RUNS,
  );
});
