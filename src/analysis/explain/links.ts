import { memoize } from '../../kube/collections';
import { valueAt, type FieldPath } from '../../kube/json';
import { isKind } from '../../kube/object';
import { within } from '../../kube/origin';
import { containersOf } from '../../kube/pod';
import type { KubeObject } from '../../kube/types';
import { podSelectorOf } from '../../kube/workload';
import type { PodSource } from '../facts/pod-sources';
import { referencesOf } from '../facts/references';
import { namespacesOf, podSelectorsOf } from '../facts/selectors';
import type { Trial } from '../facts/trial';
import type { Place } from '../finding';
import type { Simulation } from '../simulate';
import { explainedTrialOf } from './subjects';

/** From a field to what it names. Read backwards, links are the references to a thing. */
export interface Link {
  readonly from: Place;
  readonly to: readonly Place[];
}

type Lead = readonly [from: FieldPath, to: readonly (Place | undefined)[]];

export const linksOf: (simulation: Simulation) => readonly Link[] = memoize((simulation) => {
  const trial = explainedTrialOf(simulation);
  return trial.objects.flatMap((object) =>
    [...selectorLeads(trial, object), ...referenceLeads(trial, object), ...portLeads(trial, object)].flatMap(
      ([path, targets]) => {
        const from = trial.at(object, ...path);
        const to = targets.filter((target) => target !== undefined);
        return from && to.length > 0 && valueAt(trial.outcomeOf(object)?.written, path) !== undefined
          ? [{ from, to }]
          : [];
      },
    ),
  );
});

function* selectorLeads(trial: Trial, object: KubeObject): Iterable<Lead> {
  for (const each of podSelectorsOf(object)) {
    const sources = namespacesOf(trial.store, each).flatMap((namespace) =>
      trial.sources.capturedBy(namespace, each.selector),
    );
    const labelsOf = (...key: string[]): (Place | undefined)[] =>
      sources.map((source) => trial.at(source.object, ...source.path, 'metadata', 'labels', ...key));
    yield [each.path, labelsOf()];
    for (const key of Object.keys(each.selector.matchLabels ?? {})) yield [[...each.labelsPath, key], labelsOf(key)];
  }
}

function* referenceLeads(trial: Trial, object: KubeObject): Iterable<Lead> {
  for (const { ref, path, keys, port } of referencesOf(object)) {
    const { object: target, at } = trial.find(ref) ?? {};
    if (!target || !at) continue;
    yield [path, [within(at, 'metadata', 'name')]];
    for (const { key, path: keyPath } of keys) {
      const field =
        ['stringData', 'binaryData'].find(
          (name) => valueAt(trial.outcomeOf(target)?.written, [name, key]) !== undefined,
        ) ?? 'data';
      yield [keyPath, [{ ...within(at, field, key), part: 'key' }]];
    }
    if (!port || !isKind(target, 'Service')) continue;
    const field = typeof port.value === 'string' ? 'name' : 'port';
    const i = target.spec.ports?.findIndex((each) => each[field] === port.value) ?? -1;
    if (i >= 0) yield [port.path, [within(at, 'spec', 'ports', i, field)]];
  }
}

function* portLeads(trial: Trial, object: KubeObject): Iterable<Lead> {
  const declarationsOf = (
    source: PodSource,
    port: string | number | undefined,
    containerName?: string,
  ): (Place | undefined)[] =>
    containersOf(source.spec).flatMap(({ container, path }) => {
      const field = typeof port === 'string' ? 'name' : 'containerPort';
      const i = container.ports?.findIndex((each) => each[field] === port) ?? -1;
      return i >= 0 && container.name === (containerName ?? container.name)
        ? [trial.at(source.object, ...source.path, 'spec', ...path, 'ports', i, field)]
        : [];
    });
  const selector = podSelectorOf(object);
  if (isKind(object, 'Service') && selector) {
    const sources = trial.sources.capturedBy(object.metadata.namespace, selector);
    for (const [i, { targetPort }] of (object.spec.ports ?? []).entries()) {
      yield [['spec', 'ports', i, 'targetPort'], sources.flatMap((source) => declarationsOf(source, targetPort))];
    }
  }
  const source = trial.sources.of(object);
  if (!source) return;
  for (const { container, path } of containersOf(source.spec)) {
    for (const probe of ['startupProbe', 'readinessProbe', 'livenessProbe'] as const) {
      const handler = container[probe]?.httpGet ? 'httpGet' : 'tcpSocket';
      const port = container[probe]?.[handler]?.port;
      if (port !== undefined)
        yield [[...source.path, 'spec', ...path, probe, handler, 'port'], declarationsOf(source, port, container.name)];
    }
  }
}
