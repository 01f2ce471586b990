import { named } from '../../base';
import { type Service, targetPortIn } from '../../kube';
import { backendsOf } from '../../network';
import type { Call } from '../connections/calls';
import { ownConnectionsIn } from '../connections/connections';
import { addressOf, placeOfCall, redial } from '../connections/places';
import { sceneOf } from '../connections/worlds';
import { some } from '../reports/phrases';
import type { Trial } from '../trial';
import { isConfiguredFor } from '../workloads/ports';
import { rule } from './rule';

export const hostPortMissing = rule('host-port-missing', 'install', function* (trial) {
  for (const { call, service, legs, answer } of ownConnectionsIn(trial)) {
    const dialled = call.port ?? call.impliedPort;
    if (answer !== 'no' || legs.length > 0 || dialled === undefined || !isMeant(trial, call, service)) continue;
    const { ports = [] } = service.spec;
    const asTarget = ports.find((port) =>
      backendsOf(sceneOf(trial), service).some(({ spec }) => targetPortIn(spec, port) === dialled),
    );
    const meant = (asTarget ?? (ports.length === 1 ? ports[0] : undefined))?.port;
    const { holder, path } = call.setting;
    const written = call.port === undefined ? call.host : `${call.host}:${call.port}`;
    const canRedial = meant !== undefined && (call.port !== undefined || call.setting.text.includes('://'));
    yield {
      at: placeOfCall(trial, call),
      about: `${holder.metadata.uid} ${path.join()} ${written}`,
      effect: 'harms',
      message: `${named(call.from.object)} dials ${addressOf(call)}, but ${named(service)} has no port ${dialled}${asTarget ? '; that is the port of its pods' : ''}. It has ${some(ports.map(({ port }) => String(port)))}.`,
      related: [trial.party(service, 'spec', 'ports')],
      proposals: canRedial ? redial(trial, call, written, `${call.host}:${meant}`) : [],
    };
  }
});

/** A workload's own address is often only a name. Where the port is not written, another setting may give it. */
function isMeant(trial: Trial, { from, port, setting }: Call, service: Service): boolean {
  if (!trial.outcomeOf(setting.holder)) return false;
  if (backendsOf(sceneOf(trial), service).some(({ object }) => object === from.object)) return false;
  return port !== undefined || !(service.spec.ports ?? []).some((each) => isConfiguredFor(trial, from, each.port));
}
