import { code, deepEqual } from '../../../../base';
import type { CustomResourceDefinition, Draft, FieldError, Release } from '../../../../kube';
import { Field } from '../../validation/field';
import { dns1035Label, dnsSubdomain } from '../../validation/names';
import { portNumber } from '../../validation/numbers';
import { oneOf } from '../../validation/text';
import { immutable } from '../../validation/updates';
import { ruleSettingsOf } from './rule-validation';
import { validateVersions } from './version-validation';

// Models k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/validation/validation.go.

type Definition = Draft<CustomResourceDefinition>;
type Spec = NonNullable<Definition['spec']>;

const APPROVAL = 'api-approved.kubernetes.io';

export function validateDefinition(
  definition: Definition,
  old: Definition | undefined,
  release: Release,
): FieldError[] {
  const at = Field.root(definition);
  validateIdentity(at, old);
  validateNames(at.to('spec').to('names'));
  if (!old || !deepEqual(definition.spec?.versions, old.spec?.versions))
    validateVersions(at, ruleSettingsOf(old, release));
  validateConversion(at.to('spec'));
  if (old) validateUpdate(at, old);
  else if (definition.spec?.preserveUnknownFields)
    at.to('spec')
      .to('preserveUnknownFields')
      .invalid('Set `x-kubernetes-preserve-unknown-fields` in the schema instead.');
  return at.errors;
}

function validateIdentity(at: Field<Definition>, old: Definition | undefined): void {
  const { group = '', names } = at.value?.spec ?? {};
  const name = at.to('metadata').to('name');
  const expected = `${names?.plural ?? ''}.${group}`;
  if (name.value && name.value !== expected) {
    const remedy = { action: 'replace', with: expected } as const;
    name.invalid(`A definition is named after its plural and its group: ${code(expected)}.`, { remedy });
  }
  at.to('spec')
    .to('group')
    .require((field) => {
      if (group.includes('.')) dnsSubdomain(field);
      else field.invalid('A group must be a domain with a dot in it, such as `example.com`.');
    });
  at.to('spec').to('scope').require(oneOf('Cluster', 'Namespaced'));

  const approval = at.to('metadata').to('annotations').entry(APPROVAL);
  const isUnchanged = old !== undefined && old.metadata?.annotations?.[APPROVAL] === approval.value;
  if (!/(^|\.)(k8s|kubernetes)\.io$/.test(group) || isUnchanged) return;
  const demand = `A group of Kubernetes' own needs the annotation ${code(APPROVAL)}: a URL, or a reason that starts with \`unapproved\`.`;
  if (!approval.value) approval.required(demand);
  else if (!/^(unapproved|[a-z][-+.\w]*:\/\/[^/])/i.test(approval.value)) approval.invalid(demand);
}

function validateNames(at: Field<NonNullable<Spec['names']>>): void {
  for (const key of ['plural', 'singular'] as const) at.to(key).require(dns1035Label);
  for (const key of ['kind', 'listKind'] as const)
    at.to(key).require((field, kind) => dns1035Label(field.holding(kind.toLowerCase())));
  for (const key of ['shortNames', 'categories'] as const) at.to(key).each(dns1035Label);
  if (at.value?.kind && at.value.kind === at.value.listKind)
    at.to('listKind').invalid('`listKind` must differ from `kind`.');
}

function validateConversion(spec: Field<Spec>): void {
  const at = spec.to('conversion');
  at.to('strategy').require(oneOf('None', 'Webhook'));
  const client = at.to('webhook').to('clientConfig').printedIn(at, 'webhookClientConfig');
  const versions = at.to('webhook').to('conversionReviewVersions').printedIn(at);
  if (at.value?.strategy !== 'Webhook') {
    for (const field of [client, versions])
      if (field.value) field.forbidden(`${field.name} is only for the strategy \`Webhook\`.`);
    return;
  }
  client.require((_, { url, service }) => {
    if (Boolean(url) === Boolean(service)) client.required('Set exactly one of `url` and `service`.');
    else if (url && !/^https:\/\/[^/@?#][^@?#]*$/.test(url))
      client.to('url').invalid('A webhook needs a plain `https://` URL.');
    else if (service) {
      for (const key of ['name', 'namespace'] as const) client.to('service').to(key).require();
      portNumber(client.to('service').to('port'));
    }
  });
  versions.require((_, names) => {
    if (!names.includes('v1') && !names.includes('v1beta1'))
      versions.invalid('The webhook must speak `v1` or `v1beta1`.');
  });
}

function validateUpdate(at: Field<Definition>, old: Definition): void {
  const spec = at.to('spec');
  for (const key of ['group', 'scope'] as const) immutable(spec.to(key), old.spec?.[key]);
  for (const key of ['kind', 'plural'] as const) immutable(spec.to('names').to(key), old.spec?.names?.[key]);
  at.to('status')
    .to('storedVersions')
    .each((stored, name) => {
      if (spec.value?.versions?.some((version) => version.name === name)) return;
      const explanation = `Objects may be stored as ${code(name)}, so that version must stay until they are migrated.`;
      spec.to('versions').printedAs(stored).invalid(explanation, { immutable: true });
    });
}
