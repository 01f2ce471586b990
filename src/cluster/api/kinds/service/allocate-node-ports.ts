import { named } from '../../../../base';
import { type FieldError, hash32, NODE_PORTS, type Service } from '../../../../kube';
import { index } from '../../../store/indexes';
import type { Review } from '../../admission/plugin';
import { fieldError } from '../../refusals';
import { hasNodePorts, needsHealthCheckPort, type ServiceSpec } from './spec';

// Models pkg/registry/core/service/storage/alloc.go.

const PORT_COUNT = NODE_PORTS.last - NODE_PORTS.first + 1;
/** Users choose low and round node ports. Allocating far from those avoids a clash that is only down to chance. */
const PREFERRED_BAND = { first: 32510, count: 240 };

const servicesByNodePort = index(
  'Service',
  ({ spec }) => spec,
  (spec) => nodePortsOf(spec).map(String),
);

function nodePortsOf({ ports = [], healthCheckNodePort }: ServiceSpec): number[] {
  return [...ports.map(({ nodePort }) => nodePort), healthCheckNodePort].filter((port) => port !== undefined);
}
const allocatesPorts = (spec: ServiceSpec): boolean =>
  spec.type === 'NodePort' || (hasNodePorts(spec) && spec.allocateLoadBalancerNodePorts !== false);

export function allocateNodePorts(spec: ServiceSpec, old: Service['spec'] | undefined, review: Review): FieldError[] {
  if (!hasNodePorts(spec)) return [];
  if (old) keepAllocated(spec, old);
  const allocator = new NodePortAllocator(review, spec, old);
  const byServicePort = new Map<number | undefined, number>();
  for (const [i, port] of (spec.ports ?? []).entries()) {
    // The TCP and UDP entries of one port number share a node port.
    const shared = old ? undefined : byServicePort.get(port.port);
    const requested = old
      ? undefined
      : spec.ports?.find((other) => other.port === port.port && other.nodePort)?.nodePort;
    if (port.nodePort === undefined && !allocatesPorts(spec)) continue;
    port.nodePort ??= shared ?? requested ?? allocator.pick();
    const fault = port.nodePort === shared ? undefined : allocator.take(port.nodePort);
    if (fault) return [fieldError('Invalid value', ['spec', 'ports', i, 'nodePort'], fault)];
    // In an update, a repeated node port fails in the allocator, before validation can report it.
    if (old && isRepeated(spec, i)) {
      const explanation = `Node port ${port.nodePort ?? ''} already serves another port of this Service.`;
      return [fieldError('Internal error', ['spec', 'ports', i, 'nodePort'], explanation)];
    }
    if (port.nodePort !== undefined && shared === undefined) byServicePort.set(port.port, port.nodePort);
  }
  if (!needsHealthCheckPort(spec) || (old && needsHealthCheckPort(old))) return [];
  const fault = allocator.take((spec.healthCheckNodePort ??= allocator.pick()));
  return fault ? [fieldError('Internal error', ['spec', 'healthCheckNodePort'], fault)] : [];
}

function isRepeated({ ports = [] }: ServiceSpec, i: number): boolean {
  return (
    ports.findIndex(({ nodePort, protocol }) => nodePort === ports[i]?.nodePort && protocol === ports[i]?.protocol) < i
  );
}

/** An update that names no node port keeps the one that the port of that name had. */
function keepAllocated(spec: ServiceSpec, old: Service['spec']): void {
  if (needsHealthCheckPort(old) && needsHealthCheckPort(spec)) spec.healthCheckNodePort ??= old.healthCheckNodePort;
  if (!allocatesPorts(old) || !allocatesPorts(spec)) return;
  const chosen = nodePortsOf(spec);
  for (const port of spec.ports ?? []) {
    const had = old.ports?.find(({ name }) => name === port.name)?.nodePort;
    if (had !== undefined && !chosen.includes(had)) port.nodePort ??= had;
  }
}

/** Hands out node ports for one request. */
class NodePortAllocator {
  readonly #taken = new Set<number>();

  constructor(
    private readonly review: Review,
    private readonly spec: ServiceSpec,
    private readonly old: ServiceSpec | undefined,
  ) {}

  pick(): number | undefined {
    const start =
      PREFERRED_BAND.first - NODE_PORTS.first + (hash32(this.review.object.metadata.uid) % PREFERRED_BAND.count);
    const chosen = new Set(nodePortsOf(this.spec));
    for (let i = 0; i < PORT_COUNT; i++) {
      const port = NODE_PORTS.first + ((start + PORT_COUNT - i) % PORT_COUNT);
      if (!chosen.has(port) && servicesByNodePort.size(this.review.store, String(port)) === 0) return port;
    }
    return undefined;
  }

  /** Returns what is wrong with the port, if anything. */
  take(port: number | undefined): string | undefined {
    if (port === undefined) return 'Every node port is taken.';
    if (this.old && nodePortsOf(this.old).includes(port)) return undefined;
    // A dry run on a real server looks only at whether the port is taken.
    if (!this.review.isDryRun && (port < NODE_PORTS.first || port > NODE_PORTS.last))
      return `Node ports run from ${NODE_PORTS.first} to ${NODE_PORTS.last}, and ${port} is outside that.`;
    const [holder] = servicesByNodePort.get(this.review.store, String(port));
    if (holder) return `Node port ${port} already belongs to ${named(holder)}.`;
    if (!this.old && this.#taken.has(port)) return `Node port ${port} already serves another port of this Service.`;
    this.#taken.add(port);
    return undefined;
  }
}
