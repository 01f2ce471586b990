// From a field that names a Service to the pods behind it.

import { valueAt } from '../../base';
import {
  type core,
  hasLabels,
  hasPlaceholder,
  isKind,
  type KubeObject,
  labelsAt,
  type Reference,
  type Service,
  targetPortIn,
  textAt,
} from '../../kube';
import { backendsOf, endingIn, type Leg } from '../connection';
import { gateForAnyone, passageOf } from '../gates';
import { findIn, type Pods, type Port, type World } from '../world';
import { grantFor, needsGrant } from './grants';
import { destinationRulesFor, subsetsOf } from './istio';
import type { Backend } from './way';

/** Tells the AWS load balancer controller that an annotation, not a Service, describes the backend. */
const ANNOTATED_ACTION = 'use-annotation';

export const isBackend = ({ use, ref, port }: Reference): boolean =>
  use === 'backend' && ref.kind === 'Service' && port?.value !== ANNOTATED_ACTION;

export function legTo(world: World, from: Pods | undefined, to: Pods, port: Port): Leg {
  if (from) return { to, port, ...passageOf(world, from, to, port) };
  const gate = gateForAnyone(world, to, port);
  return { to, port, gates: [gate], answer: gate.answer };
}

export function legsThrough(world: World, from: Pods | undefined, service: Service, port: core.IServicePort): Leg[] {
  return backendsOf(world, service).flatMap((to) => {
    const number = targetPortIn(to.spec, port);
    return number === undefined ? [] : legTo(world, from, to, { number, protocol: port.protocol ?? 'TCP' });
  });
}

export function backendAt(world: World, holder: KubeObject, reference: Reference, from: Pods | undefined): Backend {
  const { ref, path, port } = reference;
  const found = findIn(world, ref);
  const service = isKind(found, 'Service') ? found : undefined;
  const isGuarded = needsGrant(holder, reference);
  const grant = isGuarded ? grantFor(world, holder, reference) : undefined;
  const known = { path, ref, port, service, via: grant && { object: grant, path: ['spec'] } };
  if (!service) return { ...known, ...endingIn([]) };
  if (isGuarded && !grant) return { ...known, lack: 'grant', legs: [], answer: 'no' };
  if (service.spec.type === 'ExternalName') return { ...known, ...endingIn([]) };

  const meant = (service.spec.ports ?? []).filter((each) => !port || [each.name, each.port].includes(port.value));
  if (meant.length === 0 && port) return { ...known, lack: 'port', legs: [], answer: 'no' };
  const protocol = holder.kind === 'UDPRoute' ? 'UDP' : 'TCP';
  const ofProtocol = meant.filter((each) => (each.protocol ?? 'TCP') === protocol);
  const legs = ofProtocol.flatMap((each) => legsThrough(world, from, service, each));
  const backend = { ...known, servicePort: ofProtocol.length === 1 ? ofProtocol[0] : undefined, ...endingIn(legs) };
  return reference.use === 'host' ? inSubset(world, holder, backend) : backend;
}

export const subsetPathOf = ({ path }: Backend): Backend['path'] => [...path.slice(0, -1), 'subset'];

/** With no DestinationRule at hand, the subset is unknown. */
function inSubset(world: World, holder: KubeObject, backend: Backend): Backend {
  const wanted = valueAt(holder, subsetPathOf(backend));
  if (typeof wanted !== 'string' || wanted === '') return backend;
  const rules = destinationRulesFor(world, backend.ref, holder);
  const via = rules.flatMap(subsetsOf).find(({ name }) => name === wanted || hasPlaceholder(name));
  if (!via) {
    const isForHost = rules.some((rule) => !textAt(rule, 'spec', 'host').startsWith('*'));
    return isForHost ? { ...backend, lack: 'subset', legs: [], answer: 'no' } : { ...backend, answer: 'unknown' };
  }
  const labels = labelsAt(via.object, ...via.path, 'labels');
  return { ...backend, via, ...endingIn(backend.legs.filter(({ to }) => hasLabels(labels, to.labels))) };
}
