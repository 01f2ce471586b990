// Models runProbe() in pkg/kubelet/prober/prober.go: the kubelet dials a probe's `host` from the node's own network.
import { containersOf, NODE_PORTS, textAt } from '../../kube';
import type { PodSource } from '../relations/pod-sources';
import { type ProbedPort, probedPortsOf } from './probes';

const LOOPBACK = /^(?:localhost|127(?:\.\d+){3}|::1|0\.0\.0\.0)$/;

export const hostOf = ({ container, probe, handler }: ProbedPort): string => textAt(container, probe, handler, 'host');

/** The probes that are meant for the pod, and reach its node. */
export function probesOfNodeIn(source: PodSource): ProbedPort[] {
  const { spec, object } = source;
  if (spec.hostNetwork) return [];
  return probedPortsOf(source).filter((probed) => {
    if (!LOOPBACK.test(hostOf(probed))) return false;
    const ports = containersOf(spec).flatMap(({ container }) => container.ports ?? []);
    const declared = ports.find(({ name, containerPort }) => probed.port === name || probed.port === containerPort);
    const port = declared?.containerPort ?? Number(probed.port);
    const mayLeadBack =
      ports.some(({ hostPort }) => hostPort === port) || (port >= NODE_PORTS.first && port <= NODE_PORTS.last);
    // A name that is not declared is another fault, and a node's agent may well watch a program of its node.
    return !mayLeadBack && (!!declared || (typeof probed.port === 'number' && object.kind !== 'DaemonSet'));
  });
}
