import { isKind } from '../../kube/object';
import { declaredPortsOf, targetPortIn } from '../../kube/service';
import type { Service } from '../../kube/types';
import { list, named } from '../../kube/wording';
import type { PodSource } from '../facts/pod-sources';
import { routesOf } from '../facts/routes';
import { rule } from './rule';

export const foreignBackend = rule('foreign-backend', 'install', function* (trial) {
  for (const { service, sources } of routesOf(trial)) {
    if (sources.length < 2 || service.spec.clusterIP === 'None') continue;
    const servers = sources.filter((source) => !isBatch(source));
    const listeners = servers.filter((source) => listens(source, service));
    const [meant] = [...listeners, ...servers];
    // A canary runs the same program, or at least declares the same port.
    const isForeign = (source: PodSource): boolean =>
      isBatch(source) ||
      (listeners.length > 0 &&
        !listens(source, service) &&
        !listeners.some((listener) => programOf(listener) === programOf(source)));
    const foreign = sources.filter(
      (source) =>
        isForeign(source) && service.spec.ports?.some((port) => targetPortIn(source.spec, port) !== undefined),
    );
    if (!meant || foreign.length === 0) continue;
    const owners = list(
      foreign.map(({ object }) => named(object)),
      'and',
      3,
    );
    yield {
      at: trial.at(service, 'spec', 'selector'),
      impact: 'harms',
      message: `Some traffic goes to the wrong pods: besides those of ${named(meant.object)}, it captures those of ${owners}${foreign.every(isBatch) ? ' while they run' : ''}.`,
      related: foreign.map(({ object, path }) => ({
        at: trial.at(object, ...path, 'metadata', 'labels'),
        message: `${named(object)} has these labels too`,
      })),
    };
  }
});

const isBatch = ({ object }: PodSource): boolean => isKind(object, 'Job') || isKind(object, 'CronJob');

/** The first image, without its tag or digest. */
const programOf = ({ spec }: PodSource): string | undefined => spec.containers[0]?.image?.replace(/(@.*|:[^/]*)$/, '');

function listens({ spec }: PodSource, service: Service): boolean {
  return declaredPortsOf(spec).some(({ containerPort }) =>
    service.spec.ports?.some((port) => targetPortIn(spec, port) === containerPort),
  );
}
