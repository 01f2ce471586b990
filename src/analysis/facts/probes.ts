import type { FieldPath } from '../../kube/json';
import { containersOf } from '../../kube/pod';
import type { Container } from '../../kube/types';
import type { PodSource } from './pod-sources';

const PROBES = ['startupProbe', 'readinessProbe', 'livenessProbe'] as const;
const HANDLERS = ['httpGet', 'tcpSocket', 'grpc'] as const;

interface ProbedPort {
  readonly container: Container;
  readonly probe: (typeof PROBES)[number];
  readonly port: string | number;
  /** From the source's object. */
  readonly path: FieldPath;
}

export function probedPortsOf(source: PodSource): ProbedPort[] {
  const probed: ProbedPort[] = [];
  for (const { container, path } of containersOf(source.spec)) {
    for (const probe of PROBES) {
      const handlers = container[probe];
      const handler = handlers && HANDLERS.find((each) => handlers[each]);
      const port = handler && handlers[handler]?.port;
      if (handler && port !== undefined)
        probed.push({ container, probe, port, path: [...source.path, 'spec', ...path, probe, handler, 'port'] });
    }
  }
  return probed;
}
