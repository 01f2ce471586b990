import { code } from '../../../../base';
import { type Labels, parseIp } from '../../../../kube';
import type { Field } from '../../validation/field';
import { validateLabels } from '../../validation/labels';
import { dnsLabel, dnsSubdomain, qualifiedName } from '../../validation/names';
import { ipAddress, ipRange, protocol, routableAddress } from '../../validation/network';
import { between, portNumber, portNumberOrName } from '../../validation/numbers';
import { oneOf, unique } from '../../validation/text';
import { forbidAll } from '../../validation/unions';
import { immutable } from '../../validation/updates';
import type { DraftOf } from '../drafts';
import { isExternallyAccessible, needsHealthCheckPort, type ServiceSpec } from './spec';

// Models pkg/apis/core/validation/validation.go.

const SOURCE_RANGES = 'service.beta.kubernetes.io/load-balancer-source-ranges';
const TOPOLOGY_MODE = 'service.kubernetes.io/topology-mode';
const TOPOLOGY_HINTS = 'service.kubernetes.io/topology-aware-hints';
const ONLY_LOAD_BALANCER = 'unless the type is `LoadBalancer`';

const serviceType = oneOf('ClusterIP', 'NodePort', 'LoadBalancer', 'ExternalName');
const sessionAffinity = oneOf('None', 'ClientIP');
const affinitySeconds = between(1, 24 * 60 * 60);
const trafficPolicy = oneOf('Cluster', 'Local');
const closeDistribution = oneOf('PreferClose');
const anyDistribution = oneOf('PreferClose', 'PreferSameZone', 'PreferSameNode');
const ipFamily = oneOf('IPv4', 'IPv6');
const ipFamilyPolicy = oneOf('SingleStack', 'PreferDualStack', 'RequireDualStack');

export function validateService(service: Field<DraftOf<'Service'>>, old?: DraftOf<'Service'>): void {
  const at = service.to('spec');
  const spec = at.value ?? {};
  serviceType(at.to('type'));
  validateLabels(at.to('selector'));
  validatePorts(at, spec);
  if (spec.type === 'ExternalName') validateExternalName(at);
  else validateAddresses(at, spec);
  at.to('externalIPs').each(routableAddress);
  validateTraffic(at, spec);
  validateLoadBalancer(at, spec);
  service
    .to('metadata')
    .to('annotations')
    .ifSet((annotations) => validateServiceAnnotations(annotations, spec));
  if (old?.spec) validateUpdate(at, spec, old.spec);
}

/** `clusterIP` is the field that people write, and `clusterIPs[0]` the one that Kubernetes names. */
function primaryAddress(at: Field<ServiceSpec>): Field<string> {
  const first = at.to('clusterIPs').item(0);
  return at.value?.clusterIP ? at.to('clusterIP').printedAs(first) : first;
}

function validatePorts(at: Field<ServiceSpec>, { type, ports = [] }: ServiceSpec): void {
  if (ports.length === 0 && type !== 'ExternalName' && primaryAddress(at).value !== 'None')
    at.to('ports').required('A Service needs at least one port, unless it is headless or an `ExternalName`.');
  const names = new Set<string>();
  const taken = new Set<string>();
  const take = (number: Field<number>, noun: string, transport = ''): void => {
    const id = `${noun} ${number.value ?? 0}/${transport}`;
    if (taken.has(id)) number.report('Duplicate value', `The Service lists the ${id} more than once.`);
    taken.add(id);
  };
  at.to('ports').each((port, { name, nodePort, protocol: transport }) => {
    if (name) {
      dnsLabel(port.to('name'));
      unique(port.to('name'), names, 'port name');
    } else if (ports.length > 1) port.to('name').required('When a Service has several ports, each needs a `name`.');
    portNumber(port.to('port'));
    portNumberOrName(port.to('targetPort'));
    protocol(port.to('protocol'));
    port.to('appProtocol').ifSet(qualifiedName);
    take(port.to('port').printedAs(port), 'port', transport);
    if (nodePort) take(port.to('nodePort'), 'node port', transport);
    if (type === 'ClusterIP') forbidAll(port, ['nodePort'], 'unless the type is `NodePort` or `LoadBalancer`');
  });
}

function validateExternalName(at: Field<ServiceSpec>): void {
  const reason = 'on an `ExternalName` Service, which has no address';
  const name = at.to('externalName');
  if (at.value?.clusterIP)
    at.to('clusterIP').printedAs('clusterIPs').forbidden(`\`clusterIP\` cannot be set ${reason}.`);
  else forbidAll(at, ['clusterIPs'], reason);
  forbidAll(at, ['ipFamilies', 'ipFamilyPolicy'], reason);
  name.holding(name.value?.replace(/\.$/, '')).require(dnsSubdomain);
}

export function validateAddresses(
  at: Field<ServiceSpec>,
  { type, clusterIP, clusterIPs = [], ipFamilies }: ServiceSpec,
): void {
  const families = new Set<string>();
  const primary = primaryAddress(at);
  at.to('ipFamilies').each((family) => {
    ipFamily(family);
    unique(family, families, 'IP family');
  });
  at.to('ipFamilyPolicy').ifSet(ipFamilyPolicy);
  if (primary.value === 'None' && (type === 'NodePort' || type === 'LoadBalancer'))
    primary.invalid(`A ${code(type)} Service needs an address, so it cannot be headless.`);
  if (clusterIPs.length > 0 && clusterIPs[0] !== clusterIP)
    at.to('clusterIPs').invalid('The first of `clusterIPs` must also be given as `clusterIP`.');
  const [first, second] = clusterIPs.map((text) => parseIp(text)?.family);
  if (clusterIPs.length > (clusterIPs[0] === 'None' ? 1 : 2) || (first && first === second))
    at.to('clusterIPs').invalid('`clusterIPs` holds `None` alone, or at most one address of each IP family.');
  at.to('clusterIPs').each((item, text, i) => {
    const address = text === clusterIP && i === 0 ? primary : item;
    if (i === 0 && text === 'None') return;
    const family = parseIp(text)?.family;
    const wanted = ipFamilies?.[i];
    ipAddress(address);
    if (family && (wanted === 'IPv4' || wanted === 'IPv6') && family !== wanted)
      address.invalid(`${code(text)} is an ${family} address, and \`ipFamilies\` asks for ${wanted}.`);
  });
}

function validateTraffic(at: Field<ServiceSpec>, spec: ServiceSpec): void {
  sessionAffinity(at.to('sessionAffinity'));
  if (spec.sessionAffinity === 'ClientIP')
    affinitySeconds(at.to('sessionAffinityConfig').to('clientIP').to('timeoutSeconds'));
  at.to('internalTrafficPolicy').ifSet(trafficPolicy);
  at.to('trafficDistribution').ifSet(
    at.release.enables('PreferSameTrafficDistribution') ? anyDistribution : closeDistribution,
  );
  at.to('externalTrafficPolicy').ifSet((policy) => {
    if (isExternallyAccessible(spec)) trafficPolicy(policy);
    else policy.invalid('`externalTrafficPolicy` needs the type `NodePort` or `LoadBalancer`, or `externalIPs`.');
  });
  at.to('healthCheckNodePort').ifSet((port) => {
    if (needsHealthCheckPort(spec)) portNumber(port);
    else port.invalid('`healthCheckNodePort` needs the type `LoadBalancer` and `externalTrafficPolicy: Local`.');
  });
}

function validateLoadBalancer(at: Field<ServiceSpec>, { type }: ServiceSpec): void {
  at.to('loadBalancerSourceRanges')
    .printedAs('LoadBalancerSourceRanges')
    .ifSet((ranges) => {
      if (type !== 'LoadBalancer') ranges.forbidden(`${ranges.name} cannot be set ${ONLY_LOAD_BALANCER}.`);
      ranges.each((range, text) => ipRange(range.holding(text.trim())));
    });
  if (type === 'LoadBalancer') at.to('loadBalancerClass').ifSet(qualifiedName);
  else forbidAll(at, ['allocateLoadBalancerNodePorts', 'loadBalancerClass'], ONLY_LOAD_BALANCER);
}

function validateServiceAnnotations(at: Field<Labels>, { type, loadBalancerSourceRanges }: ServiceSpec): void {
  const mode = at.entry(TOPOLOGY_MODE);
  mode.ifSet((_, text) => {
    if ((at.value?.[TOPOLOGY_HINTS] ?? text) !== text) mode.invalid(`It must agree with ${code(TOPOLOGY_HINTS)}.`);
  });
  if (loadBalancerSourceRanges) return;
  at.entry(SOURCE_RANGES).ifSet((ranges, text) => {
    if (type !== 'LoadBalancer') ranges.forbidden(`${ranges.name} cannot be set ${ONLY_LOAD_BALANCER}.`);
    if (text.trim()) for (const range of text.split(',')) ipRange(ranges.holding(range.trim()));
  });
}

function validateUpdate(at: Field<ServiceSpec>, spec: ServiceSpec, old: ServiceSpec): void {
  if (spec.type === 'LoadBalancer' && old.type === 'LoadBalancer')
    immutable(at.to('loadBalancerClass'), old.loadBalancerClass);
  if (needsHealthCheckPort(spec) && needsHealthCheckPort(old))
    immutable(at.to('healthCheckNodePort'), old.healthCheckNodePort, 'Forbidden');
  if (spec.type === 'ExternalName' || old.type === 'ExternalName') return;
  immutable(primaryAddress(at), old.clusterIP);
  if (spec.clusterIP !== 'None' && spec.ipFamilies && old.ipFamilies)
    immutable(at.to('ipFamilies').item(0), old.ipFamilies[0]);
}
