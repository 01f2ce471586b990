import type { Field } from '../validation/field';
import { dnsSubdomain, pathSegment, dns1035Label } from '../validation/names';
import { between, portNumber } from '../validation/numbers';
import { validIfOneOf } from '../validation/text';
import { requireAll } from '../validation/unions';
import type { DraftOf } from './drafts';
import type { Strategy } from './strategy';

const groupPriority = between(1, 20_000);
const versionPriority = between(1, 1000);

/** Models k8s.io/kube-aggregator/pkg/registry/apiservice/strategy.go. */
export const apiServiceStrategy: Strategy<'APIService'> = {
  nameRule: pathSegment,
  allowsBareFinalizers: true,
  initialStatus: {},
  applyDefaults: defaultApiService,
  validate: validateApiService,
};

function defaultApiService({ spec }: DraftOf<'APIService'>): void {
  if (spec?.service) spec.service.port ??= 443;
}

function validateApiService(apiService: Field<DraftOf<'APIService'>>): void {
  const at = apiService.to('spec');
  const { group = '', version = '', service, caBundle, insecureSkipTLSVerify } = at.value ?? {};
  validIfOneOf(`${version}.${group}`)(apiService.to('metadata').to('name'));
  if (group || version !== 'v1') at.to('group').require(dnsSubdomain);
  dns1035Label(at.to('version'));
  groupPriority(at.to('groupPriorityMinimum'));
  versionPriority(at.to('versionPriority'));
  at.to('service').ifSet((reference) => {
    requireAll(reference, 'name', 'namespace');
    portNumber(reference.to('port'));
  });
  if (caBundle && !service) at.to('caBundle').invalid('`caBundle` needs a `service`.');
  if (insecureSkipTLSVerify && (!service || caBundle))
    at.to('insecureSkipTLSVerify').invalid('`insecureSkipTLSVerify` needs a `service` and no `caBundle`.');
}
