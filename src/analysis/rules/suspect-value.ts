import { code, named } from '../../base';
import { ignoredSwitchesOf } from '../../delivery';
import { containersOf, isSidecar, targetPortIn, within } from '../../kube';
import type { PodSource } from '../relations/pod-sources';
import { servicesOver } from '../relations/services';
import { reportWarnings } from '../reports/refusals';
import type { Trial } from '../trial';
import { responseRule } from './response-rule';
import type { Report, Rule } from './rule';

const byApiServer = responseRule('suspect-value', (outcome) => [
  ...reportWarnings(outcome, 'suspect-value'),
  ...reportWarnings(outcome, 'pruned-field'),
]);

export const suspectValue: Rule = {
  ...byApiServer,
  *check(trial, simulation) {
    yield* byApiServer.check(trial, simulation);
    if (trial.input.delivery.tool === 'flux') yield* ignoredSwitches(trial);
    for (const source of trial.sources.written)
      if (containersOf(source.spec).length > 1) yield* hiddenPorts(trial, source);
  },
};

function* ignoredSwitches({ input }: Trial): Iterable<Report> {
  for (const { body, origin } of input.manifests)
    for (const { path, meant } of ignoredSwitchesOf(body))
      yield {
        at: within(origin, ...path),
        effect: 'harms',
        message: `This has no effect: Flux obeys ${code(String(path.at(-1)))} only with the value ${code(meant)}.`,
        remedy: { action: 'replace', with: meant },
      };
}

/** Containers may share a port's name, as several `metrics` do. It matters once a Service goes by that name. */
function* hiddenPorts(trial: Trial, source: PodSource): Iterable<Report> {
  const { object, spec } = source;
  const routes = servicesOver(trial, source).flatMap((service) =>
    (service.spec.ports ?? []).map((port, i) => ({ service, i, port, target: targetPortIn(spec, port) })),
  );
  for (const { container, path } of containersOf(spec)) {
    if (path[0] === 'initContainers' && !isSidecar(container)) continue;
    for (const [j, { name, containerPort, protocol = 'TCP' }] of (container.ports ?? []).entries()) {
      const route = routes.find(({ port }) => port.targetPort === name && port.protocol === protocol);
      if (!name || !route || routes.some(({ target }) => target === containerPort)) continue;
      yield {
        at: trial.at(object, ...source.path, 'spec', ...path, 'ports', j, 'name'),
        effect: 'harms',
        message: `Port ${containerPort} gets no traffic from ${named(route.service)}: another container names port ${route.target ?? ''} ${code(name)} too, and the name leads only there.`,
        related: [trial.party(route.service, 'spec', 'ports', route.i, 'targetPort')],
      };
    }
  }
}
