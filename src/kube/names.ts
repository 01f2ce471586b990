// The forms of names, without their limits of length. See k8s.io/apimachinery/pkg/util/validation/validation.go.

const LABEL = '[a-z0-9](?:[-a-z0-9]*[a-z0-9])?';
const WORD = '[A-Za-z0-9](?:[-\\w.]{0,61}[A-Za-z0-9])?';

/** The source of a pattern, for those that are built on it. */
export const SUBDOMAIN = `${LABEL}(?:\\.${LABEL})*`;

export const NAME_PATTERNS = {
  dnsLabel: new RegExp(`^${LABEL}$`),
  dns1035Label: /^[a-z](?:[-a-z0-9]*[a-z0-9])?$/,
  dnsSubdomain: new RegExp(`^${SUBDOMAIN}$`),
  qualifiedName: new RegExp(`^(?:(?=[^/]{1,253}/)${SUBDOMAIN}/)?${WORD}$`),
  labelValue: new RegExp(`^(?:${WORD})?$`),
  uuid: /^[\da-f]{8}(-?[\da-f]{4}){3}-?[\da-f]{12}$/i,
};
