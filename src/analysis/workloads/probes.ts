import type { FieldPath } from '../../base';
import { type Container, containersOf, type PodShape } from '../../kube';

export const PROBES = ['startupProbe', 'readinessProbe', 'livenessProbe'] as const;
const HANDLERS = ['httpGet', 'tcpSocket', 'grpc'] as const;

export interface ProbedPort {
  readonly container: Container;
  readonly probe: (typeof PROBES)[number];
  readonly handler: (typeof HANDLERS)[number];
  readonly port: string | number;
  /** From the source's object. */
  readonly path: FieldPath;
}

export function probedPortsOf(source: PodShape): ProbedPort[] {
  const probed: ProbedPort[] = [];
  for (const { container, path } of containersOf(source.spec)) {
    for (const probe of PROBES) {
      const handlers = container[probe];
      const handler = handlers && HANDLERS.find((each) => handlers[each]);
      const port = handler && handlers[handler]?.port;
      if (handler && port !== undefined)
        probed.push({
          container,
          probe,
          handler,
          port,
          path: [...source.path, 'spec', ...path, probe, handler, 'port'],
        });
    }
  }
  return probed;
}
