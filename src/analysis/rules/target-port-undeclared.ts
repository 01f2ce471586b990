import { memoize } from '../../kube/collections';
import { declaredPortsOf, targetPortIn } from '../../kube/service';
import type { core } from '../../kube/types';
import { named } from '../../kube/wording';
import { textsOf } from '../facts/environments';
import { describePort, some } from '../facts/phrases';
import { isBatch, type PodSource } from '../facts/pod-sources';
import { probedPortsOf } from '../facts/probes';
import { setting } from '../facts/proposals';
import { portsPathOf, routesOf, servicesOver } from '../facts/routes';
import type { Trial } from '../facts/trial';
import { rule } from './rule';

export const targetPortUndeclared = rule('target-port-undeclared', 'install', function* (trial) {
  const spareIn = memoize((source: PodSource) => unservedPortsOf(trial, source));
  for (const { service, sources } of routesOf(trial)) {
    // Clients of a headless Service choose the port themselves.
    if (service.spec.clusterIP === 'None') continue;
    for (const [i, { port, targetPort }] of (service.spec.ports ?? []).entries()) {
      if (typeof targetPort !== 'number' || sources.some((source) => mayListenOn(source, targetPort))) continue;
      const meant = sources.find((source) => spareIn(source).length > 0);
      if (!meant) continue;
      const spare = spareIn(meant);
      const path = ['spec', 'ports', i];
      const isWritten = trial.written(service, ...path, 'targetPort') !== undefined;
      const only = spare.length === 1 ? spare[0]?.containerPort : undefined;
      yield {
        at: trial.at(service, ...path, isWritten ? 'targetPort' : 'port'),
        impact: 'harms',
        message: `Connections are likely refused: they go to port ${targetPort} of the pods${isWritten ? '' : ', since `targetPort` defaults to `port`'}, but ${named(meant.object)} declares ${some(spare.map(describePort))}.`,
        related: [trial.party(meant.object, ...portsPathOf(meant))],
        proposals: setting(`Send port ${port} to ${only ?? ''}`, trial.at(service, ...path, 'targetPort'), only),
      };
    }
  }
});

/** Declaring a port is optional: a probe, an argument or a variable with that number is as good a sign. */
function mayListenOn(source: PodSource, port: number): boolean {
  const { spec } = source;
  const declared = declaredPortsOf(spec);
  if (declared.some(({ containerPort }) => containerPort === port)) return true;
  if (declared.length === 0 && !isBatch(source)) return true;
  if ([...probedPortsOf(source)].some((probed) => probed.port === port)) return true;
  const mention = new RegExp(`(?<![\\w.])${port}(?![\\w.])`);
  return spec.containers.flatMap(textsOf).some((text) => mention.test(text));
}

/** If every declared port is served already, the undeclared one is an extra, not a mistake for one of them. */
function unservedPortsOf(trial: Trial, source: PodSource): core.IContainerPort[] {
  const ports = servicesOver(trial, source).flatMap((service) => service.spec.ports ?? []);
  const served = new Set(ports.map((port) => targetPortIn(source.spec, port)));
  return declaredPortsOf(source.spec).filter(({ containerPort }) => !served.has(containerPort));
}
