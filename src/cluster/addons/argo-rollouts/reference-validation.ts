// Whether the objects that a Rollout names agree with it.
// Models pkg/apis/rollouts/validation/validation_references.go of argoproj/argo-rollouts.

import { code, deepEqual, type FieldPath, groupsOf, list, named, own, valueAt } from '../../../base';
import {
  allReferencesOf,
  type Canary,
  CANARY_PATH,
  EACH,
  type Ingress,
  isKind,
  kindOf,
  type KubeObject,
  listAt,
  pathsLike,
  refOf,
  ROLLOUT_HASH_LABEL,
  type Service,
  textAt,
  VIRTUAL_SERVICE,
} from '../../../kube';
import type { SpecFault } from '../../journal/workload-notes';
import { managerOf } from './services';
import type { Resolved } from './update';

/** The object that the field at `path` names, unless it is only assumed to exist. */
export interface Part {
  readonly path: FieldPath;
  readonly object: KubeObject | undefined;
}

export function* faultsBetween(rollout: Resolved, parts: readonly Part[]): Iterable<SpecFault> {
  for (const { path, object } of parts) {
    if (object) for (const fault of faultsOf(rollout, object, path)) yield { party: { ref: refOf(object) }, ...fault };
  }
  const templates = parts.filter(({ path }) => path.at(-1) === 'templateName');
  for (const group of groupsOf(templates, ({ path }) => analysisPathOf(path).join()))
    yield* analysisFaults(rollout, group);
}

function faultsOf(rollout: Resolved, object: KubeObject, path: FieldPath): Iterable<SpecFault> {
  const canary = rollout.spec.strategy?.canary ?? {};
  if (kindOf(object) === VIRTUAL_SERVICE) return routeFaults(rollout, canary, object, path);
  if (isKind(object, 'Ingress')) return ingressFaults(canary, object, path);
  return isKind(object, 'Service') ? serviceFaults(rollout, object, path) : [];
}

function* serviceFaults({ metadata, spec }: Resolved, service: Service, path: FieldPath): Iterable<SpecFault> {
  const ref = refOf(service);
  for (const [key, value] of Object.entries(service.spec.selector ?? {})) {
    const meant = own(spec.template.metadata?.labels, key);
    if (key === ROLLOUT_HASH_LABEL || meant === value) continue;
    const has = meant === undefined ? `no ${code(key)}` : code(`${key}=${meant}`);
    const text = `${named(service)} selects ${code(`${key}=${value}`)}, and the Rollout's template has ${has}.`;
    yield { text, path, party: { ref, path: ['spec', 'selector', key], meant } };
  }
  const manager = managerOf(service);
  if (manager !== undefined && manager !== metadata.name)
    yield { text: `${named(service)} already belongs to Rollout ${code(manager)}.`, path };
}

function* ingressFaults(canary: Canary, ingress: Ingress, path: FieldPath): Iterable<SpecFault> {
  const root = path.includes('alb') ? canary.trafficRouting?.alb?.rootService : undefined;
  const service = root ?? canary.stableService ?? '';
  const hasRule = allReferencesOf(ingress).some(
    (each) => each.use === 'backend' && each.ref.name === service && each.path.includes('rules'),
  );
  if (!hasRule) yield { text: `No rule of ${named(ingress)} leads to Service ${code(service)}.`, path };
}

/** Models ValidateHTTPRoutes() in rollout/trafficrouting/istio/istio.go. */
function* routeFaults(rollout: Resolved, canary: Canary, service: KubeObject, path: FieldPath): Iterable<SpecFault> {
  const http = pathsLike(service, ['spec', 'http', EACH]);
  const nameAt = (route: FieldPath): string => textAt(service, ...route, 'name');
  const wanted = pathsLike(rollout, ['routes', EACH], path.slice(0, -1));
  const unmanaged = http.filter(
    (route) => !canary.trafficRouting?.managedRoutes?.some(({ name }) => name === nameAt(route)),
  );
  if (wanted.length === 0 && unmanaged.length > 1)
    yield { text: `${named(service)} has several HTTP routes, so \`routes\` must name those to split.`, path };
  else if (wanted.length === 0 && unmanaged[0]) yield* destinationFaults(canary, service, unmanaged[0], path);
  for (const at of http.length > 0 ? wanted : []) {
    const name = textAt(rollout, ...at);
    const route = http.find((each) => nameAt(each) === name);
    if (route) yield* destinationFaults(canary, service, route, at);
    else yield { text: `${named(service)} has no HTTP route ${code(name)}.`, path: at };
  }
}

function* destinationFaults(
  canary: Canary,
  service: KubeObject,
  route: FieldPath,
  path: FieldPath,
): Iterable<SpecFault> {
  const rule = canary.trafficRouting?.istio?.destinationRule;
  if (!rule && canary.pingPong) return;
  const field = rule ? 'subset' : 'host';
  const wanted = rule ? [rule.stableSubsetName, rule.canarySubsetName] : [canary.stableService, canary.canaryService];
  const written = listAt(service, ...route, 'route').map((each) => textAt(each, 'destination', field).split('.')[0]);
  const missing = wanted.filter((name) => !written.includes(name)).map((name) => code(name ?? ''));
  if (missing.length > 0)
    yield { text: `The route of ${named(service)} has no destination with the ${field} ${list(missing, 'or')}.`, path };
}

const analysisPathOf = (templateName: FieldPath): FieldPath => templateName.slice(0, -3);

/** The templates of one analysis pool their arguments, so an unknown template may give any of them a value. */
function* analysisFaults(rollout: Resolved, templates: readonly [Part, ...Part[]]): Iterable<SpecFault> {
  const analysis = analysisPathOf(templates[0].path);
  const argumentsOf = (template: KubeObject | undefined): unknown[] => listAt(template, 'spec', 'args');
  const hasValue = (argument: unknown): boolean =>
    ['value', 'valueFrom'].some((key) => valueAt(argument, [key]) !== undefined);
  const given = [
    ...listAt(rollout, ...analysis, 'args'),
    ...templates.flatMap(({ object }) => argumentsOf(object)).filter(hasValue),
  ];
  const areAllKnown = templates.every(({ object }) => object && listAt(object, 'spec', 'templates').length === 0);
  for (const { path, object } of templates) {
    if (!object) continue;
    const party = { ref: refOf(object) };
    const unset = argumentsOf(object)
      .map((argument) => textAt(argument, 'name'))
      .filter((name) => !given.some((argument) => textAt(argument, 'name') === name));
    if (areAllKnown && unset.length > 0)
      yield {
        text: `${named(object)} needs a value for ${list(unset.map(code))}, which \`args\` does not give.`,
        path,
        party,
      };
    const endless = deepEqual(analysis, [...CANARY_PATH, 'analysis'])
      ? undefined
      : listAt(object, 'spec', 'metrics').find(isEndless);
    if (endless) {
      const metric = `the metric ${code(textAt(endless, 'name'))} of ${named(object)}`;
      yield {
        text: `Only a background analysis may run for ever, and ${metric} has an \`interval\` but no \`count\`.`,
        path,
        party,
      };
    }
  }
}

function isEndless(metric: unknown): boolean {
  return textAt(metric, 'interval') !== '' && Number(valueAt(metric, ['count']) ?? 0) === 0;
}
