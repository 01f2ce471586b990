import { code } from '../../../base';
import { parseIp } from '../../../kube';
import type { Field } from '../validation/field';
import { dnsLabel, dnsSubdomain, labelValue } from '../validation/names';
import { routableAddress } from '../validation/network';
import { atMostItems, oneOf, type TextRule, unique } from '../validation/text';
import { immutable } from '../validation/updates';
import type { DraftOf } from './drafts';
import { validateHost, validateProtocols } from './endpoints';
import type { Strategy } from './strategy';

const addressType = oneOf('IPv4', 'IPv6', 'FQDN');

/** Models pkg/registry/discovery/endpointslice/strategy.go. */
export const endpointSliceStrategy: Strategy<'EndpointSlice'> = {
  applyDefaults: defaultEndpointSlice,
  validate: validateEndpointSlice,
};

function defaultEndpointSlice({ ports = [] }: DraftOf<'EndpointSlice'>): void {
  for (const port of ports) {
    port.name ??= '';
    port.protocol ??= 'TCP';
  }
}

function validateEndpointSlice(at: Field<DraftOf<'EndpointSlice'>>, old?: DraftOf<'EndpointSlice'>): void {
  const names = new Set<string>();
  at.to('addressType').require(addressType);
  atMostItems(at.to('endpoints'), 1000);
  at.to('endpoints').each((endpoint) => {
    const addresses = endpoint.to('addresses');
    addresses.require();
    atMostItems(addresses, 100);
    addresses.each((address, text) => validateSliceAddress(address, text, at.value?.addressType));
    validateHost(endpoint);
    validateHints(endpoint.to('hints').to('forZones'), labelValue);
    validateHints(endpoint.to('hints').to('forNodes'), dnsSubdomain);
  });
  at.to('ports').each((port, { name }) => {
    if (name) dnsLabel(port.to('name'));
    unique(port.to('name'), names, 'port name');
    validateProtocols(port);
  });
  if (old) immutable(at.to('addressType'), old.addressType);
}

function validateHints(at: Field<{ name?: string }[]>, nameRule: TextRule): void {
  const names = new Set<string>();
  atMostItems(at, 8);
  at.each((hint) => {
    unique(hint.to('name'), names, 'name');
    nameRule(hint.to('name'));
  });
}

function validateSliceAddress(at: Field<string>, text: string, type: string | undefined): void {
  if (type === 'FQDN') {
    at.require(() => dnsSubdomain(at.holding(text.replace(/\.$/, ''))));
    if (text && !/\../.test(text)) at.invalid(`${code(text)} is not a full domain name.`);
  } else if (type === 'IPv4' || type === 'IPv6') {
    const family = parseIp(text)?.family;
    if (family && type === 'IPv6' && at.release.atLeast(33) && /[A-F]|\b0\w|:.*\./.test(text))
      at.invalid(`Write ${code(text)} in lower case and in its shortest form.`);
    else if (family && family !== type)
      (at.release.atLeast(33) ? at.printedAsParent() : at).invalid(`${code(text)} is not an ${type} address.`);
    else routableAddress(at);
  }
}
