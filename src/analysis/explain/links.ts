import { memoize } from '../../base';
import { type Container, containersOf, isKind, type KubeObject, podSelectorsOf, within } from '../../kube';
import type { Place } from '../finding';
import { makingsOf, placeInMaker } from '../relations/made';
import type { PodSource } from '../relations/pod-sources';
import { referencesOf } from '../relations/references';
import { namespacesOf } from '../relations/selectors';
import { sourcesBehind } from '../relations/services';
import type { Simulation } from '../simulate';
import type { Trial } from '../trial';
import { probedPortsOf } from '../workloads/probes';
import { bindingLinks } from './access';
import { hostLinks } from './calls';
import { explainedTrialOf } from './explained';
import { monitorLinks } from './monitors';
import type { LinkedField } from './text';
import { wayLinks } from './ways';

/** From a field to what it names. Read backwards, links are the references to a thing. */
export interface FieldLink {
  readonly from: Place;
  readonly to: readonly Place[];
}

/** A policy may select every pod of a namespace, and a longer list is of no use in an editor. */
const TARGETS_MAX = 100;

export const linksOf: (simulation: Simulation) => readonly FieldLink[] = memoize((simulation) => {
  const trial = explainedTrialOf(simulation);
  const links: FieldLink[] = [];
  for (const object of trial.objects) {
    for (const fieldsOf of [
      selectorLinks,
      referenceLinks,
      portLinks,
      monitorLinks,
      hostLinks,
      bindingLinks,
      wayLinks,
    ]) {
      for (const [path, targets] of fieldsOf(trial, object)) {
        const from = trial.written(object, ...path) === undefined ? undefined : trial.at(object, ...path);
        const to = targets.filter((target) => target !== undefined);
        if (from && to.length > 0) links.push({ from, to });
      }
    }
  }
  return links;
});

function* selectorLinks(trial: Trial, object: KubeObject): Iterable<LinkedField> {
  for (const each of podSelectorsOf(object)) {
    const sources = namespacesOf(trial.store, each).flatMap((namespace) =>
      trial.sources.capturedBy(namespace, each.selector, TARGETS_MAX),
    );
    const labelsOf = (...key: string[]): (Place | undefined)[] =>
      sources.map((source) => trial.at(source.object, ...source.path, 'metadata', 'labels', ...key));
    yield [each.path, labelsOf()];
    for (const key of Object.keys(each.selector.matchLabels ?? {})) yield [[...each.labelsPath, key], labelsOf(key)];
  }
}

function* referenceLinks(trial: Trial, object: KubeObject): Iterable<LinkedField> {
  for (const { ref, path, keys, port } of referencesOf(object)) {
    const { object: target, at, isElsewhere } = trial.find(ref) ?? {};
    const makings = at && !isElsewhere ? [] : makingsOf(trial, ref);
    if (makings.some((each) => !at || !each.isElsewhere)) {
      yield [path, makings.map((each) => placeInMaker(each))];
      for (const { key, path: keyPath } of keys)
        yield [
          keyPath,
          makings.flatMap(
            (each) => each.keys?.filter((made) => made.key === key).map((made) => placeInMaker(each, made.path)) ?? [],
          ),
        ];
      continue;
    }
    if (!target || !at) continue;
    yield [path, [within(at, 'metadata', 'name')]];
    for (const { key, path: keyPath } of keys) {
      const field =
        ['stringData', 'binaryData'].find((name) => trial.written(target, name, key) !== undefined) ?? 'data';
      yield [keyPath, [{ ...within(at, field, key), part: 'key' }]];
    }
    if (!port || !isKind(target, 'Service')) continue;
    const field = typeof port.value === 'string' ? 'name' : 'port';
    const i = target.spec.ports?.findIndex((each) => each[field] === port.value) ?? -1;
    if (i >= 0) yield [port.path, [within(at, 'spec', 'ports', i, field)]];
  }
}

function* portLinks(trial: Trial, object: KubeObject): Iterable<LinkedField> {
  if (isKind(object, 'Service')) {
    const sources = sourcesBehind(trial, object);
    for (const [i, { targetPort = '' }] of (object.spec.ports ?? []).entries())
      yield [
        ['spec', 'ports', i, 'targetPort'],
        sources.flatMap((source) => declarationsOf(trial, source, targetPort)),
      ];
  }
  const source = trial.sources.of(object);
  if (!source) return;
  for (const { container, port, path } of probedPortsOf(source))
    yield [path, declarationsOf(trial, source, port, container)];
}

/** Where the pods, or one of their containers, declare a port. */
function declarationsOf(
  trial: Trial,
  source: PodSource,
  port: string | number,
  only?: Container,
): (Place | undefined)[] {
  const field = typeof port === 'string' ? 'name' : 'containerPort';
  return containersOf(source.spec).flatMap(({ container, path }) => {
    const i = container.ports?.findIndex((each) => each[field] === port) ?? -1;
    if (i < 0 || (only && container !== only)) return [];
    return [trial.at(source.object, ...source.path, 'spec', ...path, 'ports', i, field)];
  });
}
