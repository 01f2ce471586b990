import { code, memoize, named, nearest } from '../../base';
import { serviceVariables } from '../../cluster';
import { objectKey, type ObjectRef, refOf, type Service, writtenRefOf } from '../../kube';
import { moveFirst } from '../fixes/proposals';
import type { SimulationInput } from '../input';
import { namesakesIn } from '../near-miss/by-name';
import { meantBy } from '../near-miss/dangling';
import type { Trial } from '../trial';
import { serviceNameIn, unexpandedIn, type Unexpanded } from '../workloads/environments';
import { rule, type Report } from './rule';

type Cause = Pick<Report, 'message' | 'related' | 'proposals'>;

const TOO_LATE = 'A container gets the variable only if it starts after that, but a DNS name works in any order.';

export const serviceVariableAbsent = rule('service-variable-absent', 'both', function* (trial) {
  for (const use of unexpandedIn(trial)) {
    const name = use.definedLater ? undefined : serviceNameIn(use.name);
    if (!name) continue;
    const ref = { kind: 'Service', namespace: use.launch.pod.metadata.namespace, name };
    const cause = trial.wasRefused(ref) ? undefined : causeOf(trial, use, ref);
    if (!cause) continue;
    yield {
      ...cause,
      at: use.at,
      about: `${objectKey(refOf(use.source.object))} ${name}`,
      effect: 'harms',
      message: `${code(`$(${use.name})`)} stays as text: ${cause.message}`,
    };
  }
});

const laterObjectsOf = memoize(
  ({ later = [], delivery }: SimulationInput) =>
    new Map(later.map(({ body, origin }) => [objectKey(writtenRefOf(body, delivery.namespace)), origin])),
);

function causeOf(trial: Trial, use: Unexpanded, ref: ObjectRef): Cause | undefined {
  if (use.launch.pod.spec.enableServiceLinks === false)
    return { message: '`enableServiceLinks` is off, so Services give this pod no variables.' };
  const service = trial.store.get('Service', ref.namespace, ref.name);
  if (service) return { ...causeIn(trial, use, service), related: [trial.party(service)] };
  const later = laterObjectsOf(trial.input).get(objectKey(ref));
  if (later) {
    return {
      message: `${named(ref)} comes in a later set. ${TOO_LATE}`,
      related: [{ at: later, message: named(ref) }],
      proposals: moveFirst(ref, later, trial.at(use.source.object)),
    };
  }
  if (trial.find(ref) ?? trial.cluster.knowledge.isDeclared(ref)) return undefined;
  const [inOtherNamespace] = namesakesIn(trial.store.list('Service')).get(ref.name) ?? [];
  if (inOtherNamespace)
    return {
      message: `${named(inOtherNamespace)} is in another namespace. Use its DNS name.`,
      related: [trial.party(inOtherNamespace)],
    };
  const meant = meantBy(trial, ref);
  if (meant)
    return {
      message: `there is no ${named(ref)}. Did you mean ${code(meant.metadata.name)}?`,
      related: [trial.party(meant)],
    };
  return trial.knowsAll('Service', ref.namespace)
    ? { message: `there is no ${named(ref)} in this namespace.` }
    : undefined;
}

function causeIn(trial: Trial, { name: variable, source }: Unexpanded, service: Service): Cause {
  const given = serviceVariables(service).map(([name]) => name);
  if (given.length === 0)
    return { message: `${named(service)} has no cluster IP, so it gives no variables. Use its DNS name.` };
  if (given.includes(variable)) {
    return {
      message: `the container is running before ${named(service)} is created. ${TOO_LATE}`,
      proposals: moveFirst(refOf(service), trial.at(service), trial.at(source.object)),
    };
  }
  const meant = nearest(variable, given);
  return { message: `${named(service)} has no such port.${meant ? ` Did you mean ${code(meant)}?` : ''}` };
}
