import { selecting } from '../../cluster/store/indexes';
import { valueAt } from '../../kube/json';
import { declaredPortsOf, targetPortIn } from '../../kube/service';
import type { core } from '../../kube/types';
import { list, named } from '../../kube/wording';
import type { PodSource } from '../facts/pod-sources';
import { describePort, routesOf } from '../facts/routes';
import type { Trial } from '../facts/trial';
import { rule } from './rule';

export const targetPortUndeclared = rule('target-port-undeclared', 'install', function* (trial) {
  for (const { service, sources } of routesOf(trial)) {
    // Clients of a headless Service choose the port themselves.
    if (service.spec.clusterIP === 'None') continue;
    for (const [i, { port, targetPort }] of (service.spec.ports ?? []).entries()) {
      if (typeof targetPort !== 'number' || sources.some((source) => mayListenOn(source, targetPort))) continue;
      const spare = sources.flatMap((source) => unservedPortsOf(trial, source));
      const [first] = sources;
      if (!spare[0] || !first) continue;
      const path = ['spec', 'ports', i, 'targetPort'];
      const isWritten = valueAt(trial.outcomeOf(service)?.written, path) !== undefined;
      const at = trial.at(service, ...path);
      yield {
        at: isWritten ? at : trial.at(service, 'spec', 'ports', i, 'port'),
        impact: 'harms',
        message: `Connections are likely refused: they go to port ${targetPort} of the pods${isWritten ? '' : ', since `targetPort` defaults to `port`'}, but ${named(first.object)} declares ${list([...new Set(spare.map(describePort))], 'and', 4)}.`,
        related: [
          { at: trial.at(first.object, ...first.path, 'spec', 'containers', 0, 'ports'), message: named(first.object) },
        ],
        proposals:
          at && spare.length === 1
            ? [
                {
                  title: `Send port ${port} to ${spare[0].containerPort}`,
                  edits: [{ action: 'set', at, value: spare[0].containerPort }],
                },
              ]
            : [],
      };
    }
  }
});

/** Declaring a port is optional: a probe, an argument or a variable with that number is as good a sign. */
function mayListenOn({ spec }: PodSource, port: number): boolean {
  if (declaredPortsOf(spec).some(({ containerPort }) => containerPort === port)) return true;
  const mention = new RegExp(`(?<![\\w.])${port}(?![\\w.])`);
  return spec.containers.some(({ args, command, env, readinessProbe, livenessProbe, startupProbe }) => {
    const probed = [readinessProbe, livenessProbe, startupProbe].map(
      (probe) => (probe?.httpGet ?? probe?.tcpSocket ?? probe?.grpc)?.port,
    );
    return (
      probed.includes(port) ||
      [...(args ?? []), ...(command ?? []), ...(env ?? []).map(({ value = '' }) => value)].some((text) =>
        mention.test(text),
      )
    );
  });
}

/** If every declared port is served already, the undeclared one is an extra, not a mistake for one of them. */
function unservedPortsOf({ store }: Trial, { object, labels, spec }: PodSource): core.IContainerPort[] {
  const services = selecting(store, 'Service', { namespace: object.metadata.namespace, labels });
  const served = services.flatMap((service) => service.spec.ports ?? []).map((port) => targetPortIn(spec, port));
  return declaredPortsOf(spec).filter(({ containerPort }) => !served.includes(containerPort));
}
