import { expect, test } from 'vitest';
import { summariesOf } from '../fixture';

const namespace = (metadata: string) =>
  summariesOf(`{ apiVersion: v1, kind: Namespace, metadata: { name: a, ${metadata} } }`);

test.each([
  ['annotations: { istio-injection: enabled }', 'Istio reads `istio-injection` only under `labels`'],
  ['labels: { argocd.argoproj.io/sync-wave: "1" }', 'only under `annotations`'],
])('marks %s', (metadata, text) =>
  expect(namespace(metadata)).toEqual([expect.stringMatching(`^warning label-or-annotation .*${text}`)]),
);

test.each([
  'labels: { istio-injection: enabled }',
  'labels: { istio-injection: enabled }, annotations: { istio-injection: enabled }',
])('is silent for %s', (metadata) => expect(namespace(metadata)).toEqual([]));
