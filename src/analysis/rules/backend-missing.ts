import { isKind } from '../../kube/object';
import type { KubeObject } from '../../kube/types';
import { code, list, named } from '../../kube/wording';
import { reportAbsence } from '../facts/absence';
import { referencesOf, type Reference } from '../facts/references';
import type { Trial } from '../facts/trial';
import { rule, type Report } from './rule';

/** Tells the AWS load balancer controller that an annotation, not a Service, describes the backend. */
const ANNOTATED_ACTION = 'use-annotation';

export const backendMissing = rule('backend-missing', 'install', function* (trial) {
  for (const route of trial.objects) {
    for (const reference of referencesOf(route)) {
      if (reference.use !== 'backend' || reference.ref.kind !== 'Service' || reference.port?.value === ANNOTATED_ACTION)
        continue;
      yield* reportAbsence(trial, route, reference, 'Requests on this route fail');
      yield* missingPort(trial, route, reference);
    }
  }
});

function* missingPort(trial: Trial, route: KubeObject, { ref, port }: Reference): Iterable<Report> {
  const found = port && trial.find(ref);
  const service = found?.object;
  if (!port || !isKind(service, 'Service') || service.spec.type === 'ExternalName') return;
  const { ports = [] } = service.spec;
  if (ports.some(({ name, port: number }) => port.value === name || port.value === number)) return;
  const asTarget = ports.find(({ targetPort }) => targetPort === port.value);
  const meant = asTarget ?? (ports.length === 1 ? ports[0] : undefined);
  const value = typeof port.value === 'number' ? meant?.port : meant?.name;
  const has =
    list(
      ports.map(({ name, port: number }) => (name ? `${code(name)} (${number})` : String(number))),
      'and',
      4,
    ) || 'none';
  const at = trial.at(route, ...port.path);
  yield {
    at,
    impact: 'fails',
    // Some ingress controllers also accept a Service's target port.
    assumes: found?.isElsewhere === true || asTarget !== undefined,
    message: `Requests on this route fail: ${named(service)} has no port ${code(port.value)}${asTarget ? ', which is the port of its pods' : ''}. It has ${has}.`,
    related: [{ at: found?.at && { ...found.at, path: [...found.at.path, 'spec', 'ports'] }, message: named(service) }],
    proposals:
      at && value !== undefined ? [{ title: `Change to ${value}`, edits: [{ action: 'set', at, value }] }] : [],
  };
}
