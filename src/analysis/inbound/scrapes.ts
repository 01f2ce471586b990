// What a monitor that selects nothing was likely meant for.

import { code, type FieldPath, groupBy, memoize, named, own } from '../../base';
import {
  declaredPortsOf,
  isKind,
  kindOf,
  type KubeObject,
  type Labels,
  type LabelSelector,
  type Manifest,
  matches,
  type Service,
  writtenRefOf,
  labelsAt,
} from '../../kube';
import { namespacesScrapedBy, SERVICE_MONITOR } from '../../network';
import { isOutside } from '../elsewhere';
import { respellingsOf } from '../near-miss/labels';
import { stemOf } from '../near-miss/typos';
import { LabelIndex } from '../relations/label-index';
import { makingsIn } from '../relations/made';
import type { PodSource } from '../relations/pod-sources';
import { servicesOver, sourcesBehind } from '../relations/services';
import { pair, pairs } from '../reports/phrases';
import type { Trial } from '../trial';
import { isReleaseGuessedIn } from './ways';

/** A Service for a ServiceMonitor, or a workload for a PodMonitor. */
export interface ScrapeTarget {
  readonly object: KubeObject;
  readonly labels: Labels;
  readonly labelsPath: FieldPath;
  readonly ports: readonly { readonly name?: string; readonly number: number }[];
}

export const ofService = (object: Service): ScrapeTarget => ({
  ...{ object, labels: object.metadata.labels ?? {}, labelsPath: ['metadata', 'labels'] },
  ports: (object.spec.ports ?? []).map(({ name, port }) => ({ name, number: port })),
});

export const ofPods = ({ object, labels, path, spec }: PodSource): ScrapeTarget => ({
  ...{ object, labels, labelsPath: [...path, 'metadata', 'labels'] },
  ports: declaredPortsOf(spec).map(({ name, containerPort }) => ({ name, number: containerPort })),
});

export const isForServices = (monitor: KubeObject): boolean => kindOf(monitor) === SERVICE_MONITOR;

const indexOf = (targets: readonly ScrapeTarget[]) => ({
  byLabel: new LabelIndex(targets),
  byStem: groupBy(targets, ({ object }) => baseNameOf(object)),
});
const servicesIn = memoize(({ store }: Trial) => indexOf(store.list('Service').map(ofService)));
const podsIn = memoize(({ sources }: Trial) => indexOf(sources.all.map(ofPods)));

const baseNameOf = ({ metadata }: KubeObject): string =>
  stemOf(metadata.name.replace(/-(?:(?:service|pod)-?)?monitor$|-metrics$/, ''));

/** Bounds the search: if more than this fit equally well, any guess is arbitrary. */
const CANDIDATES_MAX = 20;

const writtenServicesIn = memoize(
  (manifests: readonly Manifest[]) =>
    new LabelIndex(
      manifests.flatMap((manifest) =>
        manifest.body.kind === 'Service' ? { manifest, labels: labelsAt(manifest.body, 'metadata', 'labels') } : [],
      ),
    ),
);

/** Whether it selects what is not in the store: what an operator makes, what was refused, or what another set has. */
export function selectsUnseen(trial: Trial, monitor: KubeObject, selector: LabelSelector): boolean {
  const namespaces = namespacesScrapedBy(monitor);
  if (!isForServices(monitor)) {
    const scope = namespaces ?? trial.store.list('Namespace').map(({ metadata }) => metadata.name);
    return scope.some((namespace) => trial.sources.capturesUnseen(namespace, selector));
  }
  const isInScope = (namespace = ''): boolean => namespace === '' || !namespaces || namespaces.includes(namespace);
  if (trial.refused.some(({ ref }) => ref.kind === 'Service' && isInScope(ref.namespace))) return true;
  if (
    makingsIn(trial).some(
      ({ ref, service }) => service && isInScope(ref.namespace) && matches(selector, service.labels),
    )
  )
    return true;
  if (namespaces?.every((namespace) => trial.knowsAll('Service', namespace))) return false;
  return writtenServicesIn(trial.input.elsewhere())
    .matching(selector)
    .some(({ manifest }) => {
      const ref = writtenRefOf(manifest.body);
      // Another version of a Service that is here is an alternative to it, not an addition.
      const isHere = (ref.namespace ? [ref.namespace] : (namespaces ?? [])).some((namespace) =>
        trial.store.find({ ...ref, namespace }),
      );
      return isOutside(trial.input, manifest) && isInScope(ref.namespace) && !isHere;
    });
}

export interface SelectorMiss {
  readonly target: ScrapeTarget;
  /** A sentence. */
  readonly text: string;
  /** The selector's key that is at fault, if it is one key. */
  readonly key?: string;
  /** The labels that would select the target. There are none if only its namespace is at fault. */
  readonly corrected?: Labels;
}

/** `ports` are the names that its endpoints ask for. */
export function selectorMissOf(
  trial: Trial,
  monitor: KubeObject,
  selector: LabelSelector,
  ports: readonly string[],
): SelectorMiss | undefined {
  const wanted = selector.matchLabels ?? {};
  if (Object.keys(wanted).length === 0) return undefined;
  const { byLabel, byStem } = isForServices(monitor) ? servicesIn(trial) : podsIn(trial);
  const namespaces = namespacesScrapedBy(monitor);
  const isInScope = ({ object }: ScrapeTarget): boolean =>
    namespaces?.includes(object.metadata.namespace ?? '') ?? true;
  const hasPort = (target: ScrapeTarget): boolean => target.ports.some(({ name = '' }) => ports.includes(name));

  for (const { key, meant, corrected } of respellingsOf(wanted, byLabel)) {
    const target = byLabel.matching({ ...selector, matchLabels: corrected }, CANDIDATES_MAX).find(isInScope);
    if (target) return { target, key, corrected, text: `${named(target.object)} has ${pair(...meant)}.` };
  }

  const beside = counterpartsOf(trial, monitor, selector).filter(isInScope);
  const mistaken = beside.find(hasPort) ?? beside[0];
  if (mistaken) {
    const whose = isForServices(monitor)
      ? `Those are the labels of the pods behind ${named(mistaken.object)}, but a ServiceMonitor reads the Service's own`
      : `Those are the labels of a Service, but a PodMonitor reads those of the pods. ${named(mistaken.object)} gives them`;
    return { ...relabelled(mistaken, wanted), text: `${whose}: ${pairs(mistaken.labels) || 'none'}.` };
  }

  const away = byLabel.matching(selector, CANDIDATES_MAX).find((each) => ports.length === 0 || hasPort(each));
  if (away) {
    if (isReleaseGuessedIn(trial, away.object.metadata.namespace, ...(namespaces ?? []))) return undefined;
    const text = `${named(away.object)} matches, but is in namespace ${code(away.object.metadata.namespace ?? '')}, which \`namespaceSelector\` does not name.`;
    return { target: away, text };
  }

  const namesake = byStem.get(baseNameOf(monitor))?.find((target) => isInScope(target) && hasPort(target));
  return (
    namesake && {
      ...relabelled(namesake, wanted),
      text: `${named(namesake.object)} has ${pairs(namesake.labels) || 'no labels'}.`,
    }
  );
}

/** The Services over the pods that a ServiceMonitor's selector fits, or the pods behind the Services that a PodMonitor's does. */
function counterpartsOf(trial: Trial, monitor: KubeObject, selector: LabelSelector): ScrapeTarget[] {
  if (isForServices(monitor))
    return trial.sources.everywhere
      .matching(selector, CANDIDATES_MAX)
      .flatMap((source) => servicesOver(trial, source))
      .map(ofService);
  return servicesIn(trial)
    .byLabel.matching(selector, CANDIDATES_MAX)
    .flatMap(({ object }) => (isKind(object, 'Service') ? sourcesBehind(trial, object) : []))
    .map(ofPods);
}

/** Keeps the keys that the target has too. Labels that change with each release would not last. */
function relabelled(target: ScrapeTarget, wanted: Labels): Omit<SelectorMiss, 'text'> {
  const [key, another] = Object.keys(wanted).filter((each) => own(target.labels, each) !== wanted[each]);
  const lasting = Object.entries(target.labels).filter(
    ([name]) => !/version|chart|managed-by|heritage|fluxcd/.test(name),
  );
  const shared = lasting.filter(([name]) => Object.hasOwn(wanted, name));
  return {
    target,
    key: another ? undefined : key,
    corrected: Object.fromEntries(shared.length > 0 ? shared : lasting),
  };
}
