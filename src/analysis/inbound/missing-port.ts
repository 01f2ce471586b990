// A route, webhook or API service that names a port which its Service lacks.

import { code, named } from '../../base';
import { isKind, type KubeObject, type MadeService, type ObjectRef, type Reference, within } from '../../kube';
import type { Place } from '../finding';
import { changeTo } from '../fixes/proposals';
import { isTypoOf } from '../near-miss/typos';
import { makingsOf, partyOf } from '../relations/made';
import { some } from '../reports/phrases';
import type { Trial } from '../trial';
import type { Report } from '../rules/rule';

interface ServicePorts {
  readonly ports: MadeService['ports'];
  readonly isUnsure: boolean;
  readonly party: { at: Place | undefined; message: string };
}

/** The Service that is written or that an operator makes, unless it takes any port. */
function portsOf(trial: Trial, ref: ObjectRef): ServicePorts | undefined {
  const { object, at, isElsewhere = false } = trial.find(ref) ?? {};
  if (isKind(object, 'Service')) {
    const party = { at: at && within(at, 'spec', 'ports'), message: named(ref) };
    return object.spec.type === 'ExternalName'
      ? undefined
      : { ports: object.spec.ports ?? [], isUnsure: isElsewhere, party };
  }
  const makings = makingsOf(trial, ref);
  const [making] = makings;
  return (
    making && { ports: makings.flatMap(({ service }) => service?.ports ?? []), isUnsure: true, party: partyOf(making) }
  );
}

export function* missingPort(
  trial: Trial,
  route: KubeObject,
  { ref, port: wanted }: Reference,
  consequence: string,
): Iterable<Report> {
  const service = wanted && !trial.wasRefused(ref) ? portsOf(trial, ref) : undefined;
  if (!wanted || !service) return;
  const { value } = wanted;
  const { ports } = service;
  if (ports.some(({ name, port }) => value === name || value === port)) return;
  const asTarget = ports.find(({ targetPort }) => targetPort === value);
  const meant = asTarget ?? ports.find(({ name = '' }) => ports.length === 1 || isTypoOf(String(value), name));
  const has = some(ports.map(({ name, port }) => (name ? `${code(name)} (${port})` : String(port))));
  const at = trial.at(route, ...wanted.path);
  yield {
    at,
    effect: 'fails',
    // Some ingress controllers also accept a Service's target port.
    assumes: service.isUnsure || asTarget !== undefined,
    message: `${consequence}: ${named(ref)} has no port ${code(value)}${trial.written(route, ...wanted.path) === undefined ? ', the default' : ''}${asTarget ? '; that is the port of its pods' : ''}. It has ${has}.`,
    related: [service.party],
    proposals: changeTo(typeof value === 'number' ? meant?.port : meant?.name, at),
  };
}
