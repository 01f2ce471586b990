import type { Field } from '../../../validation/field';
import { dnsLabel, dnsSubdomain, searchDomain } from '../../../validation/names';
import { ipAddress } from '../../../validation/network';
import { atMostBytes, oneOf } from '../../../validation/text';
import type { PodSpec } from '../../drafts';

const dnsPolicy = oneOf('ClusterFirst', 'ClusterFirstWithHostNet', 'Default', 'None');
const HOSTNAME_LENGTH_MAX = 64;
const NAMESERVERS_MAX = 3;
const SEARCHES_MAX = 32;
const SEARCH_LENGTH_MAX = 2048;

export function validateDns(at: Field<PodSpec>, spec: PodSpec): void {
  const config = at.to('dnsConfig');
  dnsPolicy(at.to('dnsPolicy'));
  at.to('hostname').ifSet(dnsLabel);
  at.to('subdomain').ifSet(dnsLabel);
  at.to('hostnameOverride').ifSet((name) => validateHostnameOverride(name, spec));
  at.to('hostAliases').each((alias) => {
    ipAddress(alias.to('ip'));
    alias.to('hostnames').each(dnsSubdomain);
  });
  if (spec.dnsPolicy === 'None' && !spec.dnsConfig?.nameservers?.length)
    (spec.dnsConfig ? config.to('nameservers') : config).required('`dnsPolicy: None` needs `dnsConfig.nameservers`.');
  else config.ifSet(validateDnsConfig);
}

function validateHostnameOverride(at: Field<string>, { setHostnameAsFQDN, hostNetwork }: PodSpec): void {
  if (setHostnameAsFQDN) at.forbidden('`hostnameOverride` cannot be used with `setHostnameAsFQDN`.');
  if (hostNetwork) at.forbidden('`hostnameOverride` cannot be used with `hostNetwork`.');
  atMostBytes(at, HOSTNAME_LENGTH_MAX);
  dnsSubdomain(at);
}

type Config = NonNullable<PodSpec['dnsConfig']>;

function validateDnsConfig(at: Field<Config>, { nameservers = [], searches = [] }: Config): void {
  if (nameservers.length > NAMESERVERS_MAX)
    at.to('nameservers').invalid(`A pod may have ${NAMESERVERS_MAX} name servers, not ${nameservers.length}.`);
  if (searches.length > SEARCHES_MAX || searches.join(' ').length > SEARCH_LENGTH_MAX)
    at.to('searches').invalid(`A pod may search ${SEARCHES_MAX} domains, of ${SEARCH_LENGTH_MAX} characters in all.`);
  at.to('nameservers').each(ipAddress);
  at.to('searches').each((search, domain) => {
    const name = search.holding(domain.replace(/\.$/, ''));
    if (!at.release.enables('RelaxedDNSSearchValidation')) dnsSubdomain(name);
    else if (domain !== '.') searchDomain(name);
  });
  at.to('options').each((option) => option.to('name').printedAs(option).require());
}
