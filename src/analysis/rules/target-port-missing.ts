import { declaredPortsOf, targetPortIn } from '../../kube/service';
import { code, list, named } from '../../kube/wording';
import { describePort, routesOf } from '../facts/routes';
import { typoTarget } from '../facts/typos';
import { rule } from './rule';

export const targetPortMissing = rule('target-port-missing', 'install', function* (trial) {
  for (const { service, sources } of routesOf(trial)) {
    for (const [i, port] of (service.spec.ports ?? []).entries()) {
      const { targetPort } = port;
      if (typeof targetPort !== 'string' || sources.some(({ spec }) => targetPortIn(spec, port) !== undefined))
        continue;
      const declared = sources.flatMap(({ spec }) => declaredPortsOf(spec));
      const [only] = declared.length === 1 ? declared : [];
      const meant =
        typoTarget(
          targetPort,
          declared.flatMap(({ name }) => name ?? []),
        ) ??
        only?.name ??
        only?.containerPort;
      const at = trial.at(service, 'spec', 'ports', i, 'targetPort');
      const owners = list(
        sources.map(({ object }) => named(object)),
        'and',
        2,
      );
      const has = list([...new Set(declared.map(describePort))], 'and', 4) || 'no port';
      yield {
        at,
        // A sidecar that a webhook injects could still bring the port.
        impact: 'harms',
        message: `Port ${port.port} gets no traffic: no captured pod has a ${port.protocol ?? 'TCP'} port named ${code(targetPort)}. ${owners} ${sources.length > 1 ? 'declare' : 'declares'} ${has}.`,
        related: sources.map(({ object, path }) => ({
          at: trial.at(object, ...path, 'spec', 'containers', 0, 'ports'),
          message: named(object),
        })),
        proposals:
          at && meant !== undefined
            ? [{ title: `Change to ${meant}`, edits: [{ action: 'set', at, value: meant }] }]
            : [],
      };
    }
  }
});
