import { code } from '../../../../base';
import type { Compilation } from '../../../../cel';
import type { Draft, registration } from '../../../../kube';
import { compileMatchCondition } from '../../admission/policy/compile';
import type { Field } from '../../validation/field';
import { validateSelector } from '../../validation/labels';
import { dns1035Label, dnsSubdomain, pathSegment, qualifiedName } from '../../validation/names';
import { between, portNumber } from '../../validation/numbers';
import { atMostItems, format, oneOf, unique } from '../../validation/text';
import { countSet, requireAll } from '../../validation/unions';
import type { DraftOf } from '../drafts';

// What webhook configurations and admission policies have in common.
// Models pkg/apis/admissionregistration/v1/defaults.go and pkg/apis/admissionregistration/validation/validation.go.

type Matching = Draft<registration.IMatchResources>;

type Webhook = Draft<registration.IMutatingWebhook>;
type ClientConfig = Draft<registration.IWebhookClientConfig>;

const HTTPS_PORT = 443;

export const failurePolicy = oneOf('Fail', 'Ignore');
const matchPolicy = oneOf('Equivalent', 'Exact');
const sideEffects = oneOf('None', 'NoneOnDryRun');
const reinvocationPolicy = oneOf('Never', 'IfNeeded');
const operation = oneOf('CREATE', 'UPDATE', 'DELETE', 'CONNECT', '*');
const scope = oneOf('Cluster', 'Namespaced', '*');
const timeoutSeconds = between(1, 30);
const webhookUrl = format({
  noun: "a webhook's URL",
  pattern: /^https:\/\/[^\s/?#@]+(\/[^?#]*)?\??#?$/i,
  rule: 'must start with `https://`, and have no user, query or fragment',
});

export function defaultWebhooks({ webhooks = [] }: DraftOf<'ValidatingWebhookConfiguration'>): void {
  for (const webhook of webhooks) {
    webhook.failurePolicy ??= 'Fail';
    webhook.timeoutSeconds ??= 10;
    if (webhook.clientConfig?.service) webhook.clientConfig.service.port ??= HTTPS_PORT;
    defaultMatching(webhook, webhook.rules);
  }
}

export function defaultMatchResources(match: Matching | undefined): void {
  if (match) defaultMatching(match, [...(match.resourceRules ?? []), ...(match.excludeResourceRules ?? [])]);
}

function defaultMatching(match: Matching, rules: { scope?: string }[] = []): void {
  match.matchPolicy ??= 'Equivalent';
  match.namespaceSelector ??= {};
  match.objectSelector ??= {};
  for (const rule of rules) rule.scope ??= '*';
}

export function validateWebhooks(at: Field<{ webhooks?: Webhook[] }>, old: unknown): void {
  const names = new Set<string>();
  at.to('webhooks').each((webhook) => {
    webhook.to('name').require((name, text) => {
      if (at.passes(() => dnsSubdomain(name)) && text.split('.').length < 3)
        name.invalid(`${code(text)} needs at least three parts, as in \`check.example.com\`.`);
      unique(name, names, 'webhook name');
    });
    failurePolicy(webhook.to('failurePolicy'));
    if (webhook.value?.sideEffects === undefined) webhook.to('sideEffects').required();
    webhook.to('sideEffects').ifSet(sideEffects);
    webhook.to('reinvocationPolicy').ifSet(reinvocationPolicy);
    timeoutSeconds(webhook.to('timeoutSeconds'));
    validateSelectors(webhook);
    webhook.to('rules').each(validateRule);
    validateMatchConditions(webhook.to('matchConditions'), (text) =>
      compileMatchCondition(text, at.release, JSON.stringify(old ?? {}).includes(JSON.stringify(text))),
    );
    validateClient(webhook.to('clientConfig'));
    webhook.to('admissionReviewVersions').require(validateReviewVersions);
  });
}

function validateSelectors(at: Field<Pick<Matching, 'matchPolicy' | 'namespaceSelector' | 'objectSelector'>>): void {
  matchPolicy(at.to('matchPolicy'));
  validateSelector(at.to('namespaceSelector'));
  validateSelector(at.to('objectSelector'));
}

export function validateMatchResources(at: Field<Matching>): void {
  validateSelectors(at);
  for (const key of ['resourceRules', 'excludeResourceRules'] as const) {
    at.to(key).each((rule) => {
      const names = new Set<string>();
      validateRule(rule);
      rule.to('resourceNames').each((name) => {
        pathSegment(name);
        unique(name, names, 'name');
      });
    });
  }
}

export function validateMatchConditions(
  at: Field<Draft<registration.IMatchCondition>[]>,
  compilationOf: (expression: string, index: number) => Compilation | undefined,
): void {
  const names = new Set<string>();
  atMostItems(at, 64);
  at.each((condition, { expression = '' }, i) => {
    requireCompiled(condition.to('expression'), compilationOf(expression, i));
    condition.to('name').require((name) => {
      qualifiedName(name);
      unique(name, names, 'name');
    });
  });
}

export function requireCompiled(at: Field<string>, compilation: Compilation | undefined): void {
  if (!at.value?.trim()) at.required();
  else if (compilation?.status === 'invalid') at.invalid(`The expression does not compile: ${compilation.message}.`);
}

function validateRule(at: Field<Draft<registration.IRuleWithOperations>>): void {
  requireAll(at, 'operations', 'apiGroups', 'apiVersions', 'resources');
  for (const key of ['operations', 'apiGroups', 'apiVersions'] as const)
    wildcardStandsAlone(at.to(key), '*', () => true);
  wildcardStandsAlone(at.to('resources'), '*/*', () => true);
  wildcardStandsAlone(at.to('resources'), '*', (resource) => resource !== '' && !resource.includes('/'));
  at.to('operations').each(operation);
  at.to('apiVersions').each((version) => version.require());
  at.to('resources').each((resource, text, i) => {
    resource.require();
    const [name = '', subresource] = text.split('/');
    const wider = at.value?.resources
      ?.slice(0, i)
      .find((each) => each === `${name}/*` || each === `*/${subresource ?? ''}`);
    if (subresource !== undefined && wider)
      resource.invalid(`${code(wider)} covers ${code(text)}, which may not be listed with it.`);
  });
  scope(at.to('scope'));
}

function wildcardStandsAlone(at: Field<string[]>, wildcard: string, covers: (item: string) => boolean): void {
  if (at.value?.includes(wildcard) && at.value.filter(covers).length > 1)
    at.invalid(`${code(wildcard)} covers the others, and may not be listed with them.`);
}

function validateClient(at: Field<ClientConfig>): void {
  if (countSet(at.value, ['url', 'service']) !== 1) return at.required('Set exactly one of `url` and `service`.');
  at.to('url').ifSet(webhookUrl);
  at.to('service').ifSet((service, { path = '' }) => {
    // Kubernetes swaps these two names in its errors.
    service.to('name').printedAs('namespace').require();
    service.to('namespace').printedAs('name').require();
    portNumber(service.to('port'));
    if (path === '' || path === '/') return;
    if (!path.startsWith('/')) service.to('path').invalid(`The path ${code(path)} must start with \`/\`.`);
    else for (const step of path.slice(1).replace(/\/$/, '').split('/')) dnsSubdomain(service.to('path').holding(step));
  });
}

function validateReviewVersions(at: Field<string[]>, versions: string[]): void {
  at.each((version, text, i) => {
    if (versions.indexOf(text) < i) version.invalid(`The version ${code(text)} is listed twice.`);
    else dns1035Label(version);
  });
  if (!versions.includes('v1') && !versions.includes('v1beta1'))
    at.invalid('The versions must include `v1` or `v1beta1`.');
}
