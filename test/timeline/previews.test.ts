import { describe, expect, test } from 'vitest';
import type { PreviewRequest } from '../../src/protocol/preview';
import { Previews } from '../../src/server/preview';
import { Converter } from '../../src/server/worker/convert';
import { AS_WRITTEN, type WhatIf } from '../../src/timeline';
import { memoryWorkspace } from '../support/memory-host';
import { apply } from '../support/play';
import { deployment, service, together } from './support';

const WEB = { id: 'Deployment/default/web', kind: 'Deployment', name: 'web', namespace: 'default' };
const SLOW = { image: 'web:1', startsMs: 7000, stopsMs: 400, fails: 'none' } as const;
const SECRET = 'apiVersion: v1\nkind: Secret\nmetadata: { name: db }\nstringData: { password: hunter2 }\n';
const SHOP = together(deployment('web'), service('web'), SECRET);

type Asking = PreviewRequest extends infer R ? (R extends unknown ? Omit<R, 'uri' | 'whatIf'> : never) : never;

function previewOf(files: Record<string, string>, file: string, whatIf: WhatIf = AS_WRITTEN) {
  const { workspace } = memoryWorkspace(files);
  const previews = new Previews({ workspace, convert: new Converter([]) });
  const send = (request: Asking) => previews.handle({ ...request, uri: `file:///repo/${file}`, whatIf });
  const open = () => {
    const response = send({ type: 'open' });
    if (response.type !== 'opened') throw new Error(response.type);
    return response.result;
  };
  const ready = () => {
    const result = open();
    if (result.status !== 'ready') throw new Error(result.message);
    return result;
  };
  const save = () => {
    const response = send({ type: 'scenario', name: 'saved' });
    if (response.type !== 'files') throw new Error(response.type);
    return Object.fromEntries(response.files.map(({ name, text }) => [name, text]));
  };
  return { workspace, send, open, ready, save };
}

test('the timeline is kept until a file changes', () => {
  const { workspace, ready } = previewOf({ 'shop.yaml': SHOP }, 'shop.yaml');
  const first = ready();
  expect(ready()).toBe(first);
  workspace.setBuffer('/repo/shop.yaml', SHOP.replace('selector: { app: web }', 'selector: { app: wbe }'));
  const { edition, summary } = ready();
  expect(edition).not.toBe(first.edition);
  expect(summary.verdict.concerns).toMatchObject([{ tone: 'warning', lane: 'Service/default/web' }]);
});

test.each([
  ['notes.yaml', 'a: 1', 'empty', '`notes.yaml` is in no apply set'],
  ['none.drydock', '# Nothing yet.', 'empty', 'has no command'],
  ['bad.drydock', 'sleep 1\nkubectl aply', 'failed', '`bad.drydock:2`'],
])('%s says what to do', (file, text, status, message) => {
  expect(previewOf({ [file]: text }, file).open()).toEqual({ status, message: expect.stringContaining(message) });
});

test('a file that cannot be read never looks like a clean result', () => {
  const { verdict } = previewOf({ 'shop.yaml': SHOP, 'broken.yaml': `${service('api')}  [oops` }, 'shop.yaml').ready()
    .summary;
  expect(verdict).toMatchObject({ tone: 'error', headline: 'Part of the set cannot be read' });
});

test.each([
  ['a manifest', { 'a.yaml': SHOP }, 'a.yaml', 'a.yaml', 0],
  ["a scenario's manifest", { 'a.yaml': SHOP, 's.drydock': 'kubectl apply -f a.yaml' }, 's.drydock', 'a.yaml', 0],
  ['a heredoc', { 's.drydock': `assume web:* stops=1s\n${apply(SHOP)}` }, 's.drydock', 's.drydock', 2],
])('the cursor and a click lead between a lane and %s', (_, files, subject, file, offset) => {
  const { send } = previewOf(files, subject, { images: [SLOW], moves: [] });
  const uri = `file:///repo/${file}`;
  const line = offset + SHOP.split('\n').indexOf('kind: Service');
  const lane = 'Service/default/web';
  expect(send({ type: 'identify', file: uri, position: { line, character: 2 } })).toEqual({ type: 'lane', lane });
  const response = send({ type: 'ask', question: { topic: 'details', query: { lane, at: 1 } } });
  const { place } = (response as { answer: { value: { link: { place: number } } } }).answer.value.link;
  expect(send({ type: 'locate', place })).toMatchObject({ uri, start: { line } });
});

describe('what if', () => {
  const subjects = [
    ['a set', { 'shop.yaml': SHOP }, 'shop.yaml'],
    ['a scenario', { 's.drydock': `assume web:* starts=1s\n${apply(SHOP)}` }, 's.drydock'],
  ] as const;
  const cases: [string, WhatIf, object][] = [
    ['a slow image', { images: [SLOW], moves: [] }, { ending: 'At rest after 7s' }],
    [
      'a crashing image',
      { images: [{ ...SLOW, fails: 'crash' }], moves: [] },
      { headline: 'Deployment `web` gets stuck' },
    ],
    ['a restart', { images: [SLOW], moves: [{ type: 'restart', workload: WEB }] }, { ending: 'At rest after 21.4s' }],
    [
      'a bad image',
      { images: [], moves: [{ type: 'bad-image', workload: WEB }] },
      { headline: 'Deployment `web` gets stuck' },
    ],
    [
      'two drains',
      { images: [SLOW], moves: ['node-1', 'node-2'].map((node) => ({ type: 'drain', node })) },
      { tone: expect.any(String), ending: expect.stringMatching(/^At rest after (14|21)/) },
    ],
  ];

  describe.each(subjects)('on %s', (_, files, file) => {
    test.each(cases)('%s shows, and its saved scenario plays the same', (_, whatIf, verdict) => {
      const preview = previewOf(files, file, whatIf);
      const { summary } = preview.ready();
      expect(summary.verdict).toMatchObject(verdict);
      const saved = preview.save();
      expect(JSON.stringify(saved)).not.toContain('hunter2');
      const replayed = previewOf(saved, 'saved.drydock').ready().summary;
      expect([replayed.axis, replayed.verdict.fates]).toEqual([summary.axis, summary.verdict.fates]);
    });
  });

  test('leaves the run of the files as it was', () => {
    const { workspace, ready } = previewOf({ 'shop.yaml': SHOP }, 'shop.yaml', {
      images: [],
      moves: [{ type: 'restart', workload: WEB }],
    });
    ready();
    expect(workspace.check(workspace.sets()[0]).simulation!.shown.final.store.count('ReplicaSet')).toBe(1);
  });
});
