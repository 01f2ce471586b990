import { code, firstOfEach } from '../../base';
import {
  declaredPortsOf,
  formatSelector,
  isKind,
  type KubeObject,
  type LabelSelector,
  objectKey,
  type SelectorField,
  targetPortIn,
} from '../../kube';
import { type Backend, endpointsOf, monitorSelectorOf, namespacesScrapedBy, type Way } from '../../network';
import type { Fix } from '../finding';
import { changeTo, relabel, setting } from '../fixes/proposals';
import {
  isForServices,
  ofPods,
  ofService,
  type SelectorMiss,
  selectorMissOf,
  selectsUnseen,
  type ScrapeTarget,
} from '../inbound/scrapes';
import { ownWaysIn, wayBefore } from '../inbound/ways';
import { isTypoOf } from '../near-miss/typos';
import { servicesOver, sourcesBehind } from '../relations/services';
import { names, pairs, some } from '../reports/phrases';
import type { Simulation } from '../simulate';
import type { Trial } from '../trial';
import { type Report, rule } from './rule';

/** A mesh or an agent adds these ports to a pod when it is created. */
const INJECTED_PORT = /envoy|istio|linkerd|dapr|otel|vault|proxy/;

export const monitorScrapesNothing = rule('monitor-scrapes-nothing', 'install', function* (trial, simulation) {
  for (const way of ownWaysIn(trial, 'monitor')) {
    const field = monitorSelectorOf(way.holder);
    const isWhole = way.backends.length > 0 && way.backends.every(({ lack }) => !lack);
    if (!field || isWhole || endpointsOf(way.holder).length === 0) continue;
    if (selectsUnseen(trial, way.holder, field.selector)) continue;
    if (way.backends.length === 0) yield* selectsNothing(trial, simulation, way, field);
    else for (const port of field.ports ?? []) yield* missingPort(trial, way, field, port);
  }
});

function selectsNothing(trial: Trial, simulation: Simulation, way: Way, field: SelectorField): Report[] {
  const { holder } = way;
  const { selector, path, ports = [] } = field;
  const miss = selectorMissOf(
    trial,
    holder,
    selector,
    ports.map(({ name }) => name),
  );
  // What is left behind, or pruned along with its workload, is told of as that.
  const lost = (wayBefore(simulation, way)?.backends ?? []).flatMap(
    ({ ref }) => trial.store.find({ ...ref, uid: undefined }) ?? [],
  );
  if (!miss && lost.length === 0) return [];
  const namespaces = namespacesScrapedBy(holder);
  const where = namespaces ? ` in namespace ${some(namespaces.map(code))}` : '';
  const isAway = miss && !miss.corrected;
  const scope = ['spec', 'namespaceSelector'];
  const inSelector = miss?.key === undefined ? path : [...path, 'matchLabels', miss.key];
  return [
    {
      at: trial.at(holder, ...(isAway && trial.written(holder, ...scope) !== undefined ? scope : inSelector)),
      effect: 'harms',
      message: `Scrapes nothing: no ${isForServices(holder) ? 'Service' : 'pod'}${where} has ${describe(selector)}. ${miss?.text ?? `Before this change it selected ${names(lost)}.`}`,
      related: miss
        ? [trial.party(miss.target.object, ...miss.target.labelsPath)]
        : lost.map((each) => trial.party(each)),
      proposals: miss && mend(trial, holder, field, miss),
    },
  ];
}

/** Label by label, since one code span would be cut short. */
function describe(selector: LabelSelector): string {
  return selector.matchExpressions ? code(formatSelector(selector)) : pairs(selector.matchLabels ?? {});
}

function mend(trial: Trial, monitor: KubeObject, { path, selector }: SelectorField, miss: SelectorMiss): Fix[] {
  const { target, corrected } = miss;
  const { name, namespace = '' } = target.object.metadata;
  if (!corrected)
    return setting(`Scrape namespace ${namespace}`, trial.at(monitor, 'spec', 'namespaceSelector', 'matchNames'), [
      namespace,
    ]);
  const wanted = selector.matchLabels ?? {};
  const isUnlabelled = Object.keys(corrected).length === 0;
  if (isUnlabelled)
    return setting(`Label ${target.object.kind} ${name}`, trial.at(target.object, ...target.labelsPath), {
      ...target.labels,
      ...wanted,
    });
  const at = trial.at(monitor, ...path, 'matchLabels');
  return at ? [{ title: `Select ${target.object.kind} ${name}`, edits: relabel(at, wanted, corrected) }] : [];
}

/** One monitor often lists the ports of several variants, so a port that is merely absent counts only if all are. */
function missingPort(
  trial: Trial,
  { holder, backends }: Way,
  { selector }: SelectorField,
  port: NonNullable<SelectorField['ports']>[number],
): Report[] {
  const { name, path } = port;
  const own = backends.filter((backend) => backend.port?.value === name);
  if (own.length === 0 || own.some(({ lack }) => !lack)) return [];
  const targets = firstOfEach(own, ({ ref }) => objectKey(ref)).flatMap((backend) => targetOf(trial, backend));
  const ports = targets.flatMap((target) => target.ports);
  const confused = targets.flatMap((target) => otherSideOf(trial, target, name))[0];
  const slip = ports.find((each) => isTypoOf(name, each.name ?? '') || String(each.number) === name);
  const isIdle = backends.every(({ lack }) => lack);
  const isAimed = Object.keys(selector.matchLabels ?? {}).length > 0 && namespacesScrapedBy(holder) !== undefined;
  const mayBeInjected = !isForServices(holder) && INJECTED_PORT.test(name);
  const isScraped = ({ name: other }: ScrapeTarget['ports'][number]): boolean =>
    backends.some((each) => each.port?.value === other);
  const meant = confused ?? slip;
  if ((!meant || isScraped(meant)) && (!isIdle || !isAimed || mayBeInjected)) return [];
  const remark = confused ? `; that is its name ${isForServices(holder) ? 'in the pods' : 'in the Service'}` : '';
  const has = some(
    ports.map((each) => (each.name ? `${code(each.name)} (${each.number})` : `${each.number} with no name`)),
  );
  const at = trial.at(holder, ...path);
  return [
    {
      at,
      effect: 'harms',
      message: `${isIdle ? 'Scrapes nothing' : 'This endpoint is not scraped'}: ${names(targets.map(({ object }) => object))} ${targets.length > 1 ? 'have' : 'has'} no port named ${code(name)}${remark}. There is ${has}.`,
      related: targets.map(({ object }) => trial.party(object, ...(isForServices(holder) ? ['spec', 'ports'] : []))),
      proposals: changeTo((meant ?? (ports.length === 1 ? ports[0] : undefined))?.name, at),
    },
  ];
}

function targetOf(trial: Trial, { service, ref }: Backend): ScrapeTarget[] {
  if (service) return [ofService(service)];
  const workload = trial.store.find(ref);
  const source = workload && trial.sources.of(workload);
  return source ? [ofPods(source)] : [];
}

/** The target's ports that go by this name at their other end: in the pods of a Service, or in a Service over the pods. */
function otherSideOf(trial: Trial, { object }: ScrapeTarget, name: string): ScrapeTarget['ports'] {
  if (isKind(object, 'Service'))
    return sourcesBehind(trial, object).flatMap(({ spec }) => {
      const number = declaredPortsOf(spec).find((each) => each.name === name)?.containerPort;
      const leading = object.spec.ports?.filter((each) => number !== undefined && targetPortIn(spec, each) === number);
      return leading?.map((each) => ({ name: each.name, number: each.port })) ?? [];
    });
  const source = trial.sources.of(object);
  if (!source) return [];
  const numbers = servicesOver(trial, source)
    .flatMap(({ spec }) => spec.ports ?? [])
    .flatMap((each) => (each.name === name ? (targetPortIn(source.spec, each) ?? []) : []));
  return ofPods(source).ports.filter(({ number }) => numbers.includes(number));
}
