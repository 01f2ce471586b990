// Kubernetes' extensions to the OpenAPI schemas of custom kinds.

export const PRESERVES_UNKNOWN = 'x-kubernetes-preserve-unknown-fields';
export const EMBEDS_RESOURCE = 'x-kubernetes-embedded-resource';
export const INT_OR_STRING = 'x-kubernetes-int-or-string';
export const LIST_TYPE = 'x-kubernetes-list-type';
export const LIST_KEYS = 'x-kubernetes-list-map-keys';
export const MAP_TYPE = 'x-kubernetes-map-type';
export const RULES = 'x-kubernetes-validations';
