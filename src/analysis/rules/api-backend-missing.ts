import { code, named } from '../../base';
import {
  isWorkload,
  type KubeObject,
  podSelectorOf,
  type Reference,
  replicasOf,
  type Service,
  textAt,
} from '../../kube';
import { backendsOf } from '../../network';
import { sceneOf } from '../connections/worlds';
import { missingPort } from '../inbound/missing-port';
import { ownWaysIn, wayBefore } from '../inbound/ways';
import { danglingIn, reportDangling } from '../near-miss/dangling';
import { nearMissOf } from '../near-miss/selector';
import { referencesOf } from '../relations/references';
import { names, pairs } from '../reports/phrases';
import type { Trial } from '../trial';
import { rule } from './rule';

const isNeeded = ({ use, optional }: Reference): boolean => use === 'api' && !optional;

function consequenceOf(holder: KubeObject): string {
  if (holder.kind === 'APIService')
    return `The API ${code(`${textAt(holder, 'spec', 'group')}/${textAt(holder, 'spec', 'version')}`)} is unavailable, and no namespace can be deleted`;
  return holder.kind === 'CustomResourceDefinition'
    ? 'Its objects cannot be read or written in another version than the stored one'
    : 'The webhook fails closed, so every request that it covers is refused';
}

export const apiBackendMissing = rule('api-backend-missing', 'install', function* (trial, simulation) {
  for (const dangling of danglingIn(trial, isNeeded))
    yield* reportDangling(trial, dangling, consequenceOf(dangling.holder));
  for (const way of ownWaysIn(trial, 'api')) {
    const { holder } = way;
    const consequence = consequenceOf(holder);
    for (const reference of referencesOf(holder).filter(isNeeded)) {
      // The webhooks of one Service mostly share its fault.
      const about = `${reference.ref.namespace ?? ''} ${reference.ref.name}`;
      for (const report of missingPort(trial, holder, reference, consequence))
        yield { ...report, about: `${about} ${reference.port?.value ?? ''}` };
      const service = trial.store.get('Service', reference.ref.namespace, reference.ref.name);
      const hadPods = !!wayBefore(simulation, way)?.backends.some(
        ({ ref, legs }) => ref.name === reference.ref.name && legs.length > 0,
      );
      const lack = service && lackOfPods(trial, service, hadPods);
      if (!lack) continue;
      yield {
        at: trial.at(holder, ...reference.path),
        about,
        effect: 'harms',
        message: `${consequence}: ${lack}.`,
        related: [trial.party(service, 'spec', 'selector')],
      };
    }
  }
});

/** A selector that nearly matches, or that is known to match nothing, is told of on the Service. */
function lackOfPods(trial: Trial, service: Service, hadPods: boolean): string | undefined {
  const { namespace } = service.metadata;
  const selector = podSelectorOf(service);
  const wanted = selector?.matchLabels;
  if (!wanted || service.spec.type === 'ExternalName' || trial.sources.capturesUnseen(namespace, selector))
    return undefined;
  const workloads = backendsOf(sceneOf(trial), service).map(({ object }) => object);
  if (workloads.length > 0) {
    const isOff = (each: KubeObject): boolean =>
      isWorkload(each) && trial.written(each, 'spec', 'replicas') === 0 && replicasOf(each).wanted === 0;
    return workloads.every(isOff) ? `${named(service)} leads only to ${names(workloads)}, with no replicas` : undefined;
  }
  if (trial.knowsAll('Pod', namespace) || nearMissOf(trial, service, wanted)) return undefined;
  if (hadPods) return `this change takes away the pods of ${named(service)}`;
  // A set with no workload there is a fragment, whose pods come from elsewhere.
  const runsOthers = trial.sources.written.some(({ object }) => object.metadata.namespace === namespace);
  return runsOthers && trial.outcomeOf(service)
    ? `${named(service)} selects ${pairs(wanted)}, which no pod in the workspace has`
    : undefined;
}
