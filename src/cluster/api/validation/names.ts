import { code } from '../../../base';
import { NAME_PATTERNS, SUBDOMAIN } from '../../../kube';
import type { Field } from './field';
import { format, type TextRule } from './text';

// The formats of names. Most are those of k8s.io/apimachinery/pkg/util/validation/validation.go.

const ENDS = 'start and end with a letter or digit';

const toDns = (text: string): string => text.trim().toLowerCase().replaceAll('_', '-');

export const dnsLabel = format({
  noun: 'a name here',
  pattern: NAME_PATTERNS.dnsLabel,
  lengthMax: 63,
  rule: `may hold only lower-case letters, digits and \`-\`, and must ${ENDS}`,
  suggest: toDns,
});

export const dnsSubdomain = format({
  noun: 'a name here',
  pattern: NAME_PATTERNS.dnsSubdomain,
  lengthMax: 253,
  rule: `may hold only lower-case letters, digits, \`-\` and \`.\`, and each part must ${ENDS}`,
  suggest: toDns,
});

export const wildcardHost = format({
  noun: 'a wildcard host',
  pattern: new RegExp(`^\\*\\.${SUBDOMAIN}$`),
  lengthMax: 253,
  rule: 'must be `*.` followed by a lower-case DNS name',
  suggest: toDns,
});

export const searchDomain = format({
  noun: 'a search domain',
  pattern: /^_?[a-z0-9](?:[-_a-z0-9]*[a-z0-9])?(?:\._?[a-z0-9](?:[-_a-z0-9]*[a-z0-9])?)*$/,
  lengthMax: 253,
  rule: 'must be a lower-case DNS name',
  suggest: (text) => text.toLowerCase(),
});

const DNS_1035 = {
  pattern: NAME_PATTERNS.dns1035Label,
  lengthMax: 63,
  rule: 'may hold only lower-case letters, digits and `-`, and must start with a letter and not end with `-`',
  suggest: toDns,
};

/** For the versions, kinds and plurals of an API. */
export const dns1035Label = format({ ...DNS_1035, noun: 'a name in an API' });
const strictServiceName = format({ ...DNS_1035, noun: "a Service's name" });

export function serviceName(at: Field<string>): void {
  (at.release.enables('RelaxedServiceNameValidation') ? dnsLabel : strictServiceName)(at);
}

export const isQualifiedName = (text: string): boolean => NAME_PATTERNS.qualifiedName.test(text);

export const qualifiedName = format({
  noun: 'a key',
  pattern: NAME_PATTERNS.qualifiedName,
  rule: `may have a prefix such as \`example.com/\`, then up to 63 letters, digits, \`-\`, \`_\` and \`.\` that ${ENDS}`,
});

export const labelValue = format({
  noun: "a label's value",
  pattern: NAME_PATTERNS.labelValue,
  lengthMax: 63,
  rule: `may hold only letters, digits, \`-\`, \`_\` and \`.\`, and must ${ENDS}`,
});

export const portName = format({
  noun: "a port's name",
  pattern: /^(?=.*[a-z])[a-z0-9]+(?:-[a-z0-9]+)*$/,
  lengthMax: 15,
  rule: 'needs a letter, and may hold only lower-case letters, digits and single `-` between them',
  suggest: toDns,
});

export const dataKey = format({
  noun: 'a data key',
  pattern: /^(?!\.$|\.\.)[-.\w]+$/,
  lengthMax: 253,
  rule: 'may hold only letters, digits, `-`, `_` and `.`, and may not be `.` or start with `..`',
});

export const pathSegment = format({
  noun: 'a name here',
  pattern: /^(?!\.\.?$)[^/%]*$/,
  rule: 'may not hold `/` or `%`, or be `.` or `..`',
});

export const domainPrefixedPath = format({
  noun: "a controller's name",
  pattern: new RegExp(`^(?=[^/]{1,253}/)${SUBDOMAIN}/[-\\w/.~%!$&'()*+,;=:]+$`),
  rule: 'must be a domain and a path, such as `example.com/controller`',
});

/** Checks a name that more characters may follow, so that it may end in a dash. */
export function asPrefix(at: Field<string>, rule: TextRule): void {
  const text = at.value ?? '';
  rule(text.length > 1 && text.endsWith('-') ? at.holding(`${text.slice(0, -2)}a`) : at);
}

export function inAnyCase(at: Field<string>, rule: TextRule): void {
  rule(at.holding(at.value?.toLowerCase()));
}

export function noBacksteps(at: Field<string>, path = at.value ?? ''): void {
  if (/(^|\/)\.\.(\/|$)/.test(path)) at.invalid(`The path ${code(path)} may not hold \`..\`.`);
}

export function relativePath(at: Field<string>, path = at.value ?? ''): void {
  if (path.startsWith('/')) at.invalid(`The path ${code(path)} must be relative, with no leading \`/\`.`);
  noBacksteps(at);
}
