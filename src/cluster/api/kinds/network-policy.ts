import { code } from '../../../base';
import { type Draft, hasHostBits, type networking, type NetworkPolicy, parseIpRange, rangeHolds } from '../../../kube';
import type { Field } from '../validation/field';
import { validateSelector } from '../validation/labels';
import { ipRange, protocol } from '../validation/network';
import { between, portNumberOrName } from '../validation/numbers';
import { oneOf } from '../validation/text';
import { type DraftOf, isEmpty } from './drafts';
import { suspect, type Warnings } from './shared/warnings';
import type { Strategy } from './strategy';

type Port = Draft<networking.INetworkPolicyPort>;
type Peer = Draft<networking.INetworkPolicyPeer>;

const policyType = oneOf('Ingress', 'Egress');

/** Models pkg/registry/networking/networkpolicy/strategy.go. */
export const networkPolicyStrategy: Strategy<'NetworkPolicy'> = {
  applyDefaults: defaultNetworkPolicy,
  validate: validateNetworkPolicy,
  warnings: policyWarnings,
};

function defaultNetworkPolicy(policy: DraftOf<'NetworkPolicy'>): void {
  const spec = (policy.spec ??= {});
  const { ingress = [], egress = [] } = spec;
  spec.podSelector ??= {};
  if (isEmpty(spec.policyTypes)) spec.policyTypes = egress.length > 0 ? ['Ingress', 'Egress'] : ['Ingress'];
  for (const { ports = [] } of [...ingress, ...egress]) for (const port of ports) port.protocol ??= 'TCP';
}

function validateNetworkPolicy(policy: Field<DraftOf<'NetworkPolicy'>>): void {
  const at = policy.to('spec');
  const types = at.to('policyTypes');
  validateSelector(at.to('podSelector'));
  at.to('ingress').each((rule) => {
    rule.to('ports').each(validatePort);
    rule.to('from').each(validatePeer);
  });
  at.to('egress').each((rule) => {
    rule.to('ports').each(validatePort);
    rule.to('to').each(validatePeer);
  });
  if ((types.value?.length ?? 0) > 2) types.invalid('List `Ingress`, `Egress` or both, once each.');
  else types.each(policyType);
}

function validatePort(at: Field<Port>, { port }: Port): void {
  protocol(at.to('protocol'));
  at.to('port').ifSet(portNumberOrName);
  at.to('endPort').ifSet((end) => {
    if (typeof port === 'number') between(Math.max(1, port), 65535)(end);
    else end.invalid('`endPort` needs a `port` that is a number.');
  });
}

function validatePeer(at: Field<Peer>, { podSelector, namespaceSelector, ipBlock }: Peer): void {
  at.to('podSelector').ifSet(validateSelector);
  at.to('namespaceSelector').ifSet(validateSelector);
  at.to('ipBlock').ifSet(validateBlock);
  const hasSelector = podSelector !== undefined || namespaceSelector !== undefined;
  if (!hasSelector && !ipBlock) at.required('A peer needs `podSelector`, `namespaceSelector` or `ipBlock`.');
  if (hasSelector && ipBlock) at.forbidden('An `ipBlock` needs a list item of its own, without a selector.');
}

function validateBlock(at: Field<Draft<networking.IIPBlock>>, { cidr = '' }: Draft<networking.IIPBlock>): void {
  const block = parseIpRange(cidr);
  if (at.passes(() => at.to('cidr').require(ipRange)) && block)
    at.to('except').each((except, text) => {
      const hole = parseIpRange(text);
      if (!at.passes(() => ipRange(except)) || !hole) return;
      if (!rangeHolds(block, hole) || hole.prefixLength <= block.prefixLength)
        except.invalid(`${code(text)} must be a smaller range inside ${code(cidr)}.`);
    });
}

function* policyWarnings({ spec: { ingress = [], egress = [] } }: NetworkPolicy): Warnings {
  const rules = [
    ...ingress.map(({ from = [] }, i) => ({ peers: from, path: ['spec', 'ingress', i, 'from'] })),
    ...egress.map(({ to = [] }, i) => ({ peers: to, path: ['spec', 'egress', i, 'to'] })),
  ];
  for (const { peers, path } of rules) {
    for (const [i, { ipBlock: { cidr = '' } = {} }] of peers.entries()) {
      const range = parseIpRange(cidr);
      if (range?.family === 'IPv4' && hasHostBits(range))
        yield suspect(
          [...path, i, 'ipBlock', 'cidr'],
          `${code(cidr)} allows its whole subnet. One address is \`/32\`.`,
        );
    }
  }
}
