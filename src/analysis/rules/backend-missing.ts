import { code, named } from '../../base';
import { EACH, isSameObject, type KubeObject, pathsLike, textAt } from '../../kube';
import {
  type Backend,
  destinationRulesFor,
  fullNameOf,
  isBackend,
  isDestination,
  isRegistered,
  subsetPathOf,
  subsetsOf,
  type Way,
} from '../../network';
import { sceneOf } from '../connections/worlds';
import { changeTo } from '../fixes/proposals';
import { reportDanglingInMesh } from '../inbound/mesh-names';
import { missingPort } from '../inbound/missing-port';
import { ownWaysIn, placeOf, wayBefore } from '../inbound/ways';
import { danglingIn, reportDangling } from '../near-miss/dangling';
import { isTypoOf } from '../near-miss/typos';
import { referencesIn } from '../relations/references';
import { names, some } from '../reports/phrases';
import type { Simulation } from '../simulate';
import type { Trial } from '../trial';
import { rule, type Report } from './rule';

const CONSEQUENCE = 'Requests on this route fail';

export const backendMissing = rule('backend-missing', 'install', function* (trial, simulation) {
  for (const dangling of danglingIn(trial, isBackend)) yield* reportDangling(trial, dangling, CONSEQUENCE);
  for (const { holder, reference } of referencesIn(trial))
    if (isBackend(reference) || isDestination(reference)) yield* missingPort(trial, holder, reference, CONSEQUENCE);
  for (const dangling of danglingIn(trial, isDestination)) {
    const { holder, references } = dangling;
    if (!isRegistered(sceneOf(trial), textAt(holder, ...references[0].path), holder))
      yield* reportDanglingInMesh(trial, dangling, CONSEQUENCE);
  }
  for (const way of ownWaysIn(trial, 'mesh')) {
    yield* halfQualifiedHosts(trial, way.holder);
    for (const backend of way.backends)
      if (backend.lack === 'subset' || losesSubset(simulation, way, backend))
        yield missingSubset(trial, way.holder, backend);
  }
});

/** A pod's resolver would complete `db.shop`, but Istio does not. */
function* halfQualifiedHosts(trial: Trial, holder: KubeObject): Iterable<Report> {
  for (const path of ['http', 'tls', 'tcp'].flatMap((protocol) =>
    pathsLike(holder, ['spec', protocol, EACH, 'route', EACH, 'destination', 'host']),
  )) {
    const host = textAt(holder, ...path);
    const [, name, namespace] = /^([a-z0-9-]+)\.([a-z0-9-]+)(?:\.svc)?$/.exec(host) ?? [];
    const service = name === undefined ? undefined : trial.store.get('Service', namespace, name);
    if (!service || isRegistered(sceneOf(trial), host, holder)) continue;
    const at = trial.at(holder, ...path);
    yield {
      at,
      effect: 'harms',
      message: `${CONSEQUENCE}: Istio completes a host only if it has no dot, so ${code(host)} is not ${named(service)}.`,
      related: [trial.party(service)],
      proposals: changeTo(fullNameOf(service.metadata), at),
    };
  }
}

/** The change takes the host's last DestinationRule away. */
function losesSubset(simulation: Simulation, way: Way, backend: Backend): boolean {
  if (backend.via || backend.lack || !backend.service || textAt(way.holder, ...subsetPathOf(backend)) === '')
    return false;
  return !!wayBefore(simulation, way)?.backends.some(({ via, ref }) => via && isSameObject(ref, backend.ref));
}

function missingSubset(trial: Trial, holder: KubeObject, backend: Backend): Report {
  const path = subsetPathOf(backend);
  const wanted = textAt(holder, ...path);
  const rules = destinationRulesFor(sceneOf(trial), backend.ref, holder);
  const subsets = rules.flatMap(subsetsOf);
  const rest =
    rules.length > 0
      ? `${names(rules)} ${rules.length > 1 ? 'have' : 'has'} ${some(subsets.map(({ name }) => code(name)))}`
      : 'This change takes the last one away';
  const at = trial.at(holder, ...path);
  return {
    at,
    effect: 'harms',
    message: `${CONSEQUENCE}: no DestinationRule for ${named(backend.ref)} has a subset ${code(wanted)}. ${rest}.`,
    related: rules.map((each) => ({ at: placeOf(trial, each, 'spec', 'subsets'), message: named(each) })),
    restsOn: subsets.flatMap((each) => trial.at(each.object, ...each.path, 'name') ?? []),
    proposals: changeTo(subsets.find(({ name }) => isTypoOf(wanted, name))?.name, at),
  };
}
