import { type JsonObject, memoize } from '../../../base';
import { type ApiWarning, type BuiltInKind, groupOf } from '../../../kube';
import type { Codec } from '../decode/codec';
import { Decoder } from '../decode/decoder';
import { defaultDefinition, validateDefinition } from '../kinds';
import { autoscalerFromV1, autoscalerToV1, withEmptyPolicies } from './autoscaling';

const UNEVALUATED_KINDS = ['MutatingWebhookConfiguration', 'ValidatingWebhookConfiguration', 'MutatingAdmissionPolicy'];
const NOT_EVALUATED: ApiWarning = {
  reason: 'not-evaluated',
  message: 'Drydock calls no webhook and runs no mutating policy, so this has no effect on the run.',
  path: ['kind'],
};

/** Its two versions have the same fields. */
const FLOW_CONTROL = 'flowcontrol.apiserver.k8s.io';

const same = (object: JsonObject): JsonObject => object;
const inVersion = (apiVersion: string) => (object: JsonObject) => ({ ...object, apiVersion });

export const builtInCodec = memoize(({ shape, subresources, lifespan, ...names }: BuiltInKind): Codec => {
  const isOldAutoscaler = names.apiVersion === 'autoscaling/v1';
  const isDefinition = names.kind === 'CustomResourceDefinition';
  const warning = UNEVALUATED_KINDS.includes(names.kind) ? NOT_EVALUATED : undefined;
  const isFlowControl = groupOf(names.apiVersion) === FLOW_CONTROL;
  const toStored = isOldAutoscaler
    ? autoscalerFromV1
    : names.apiVersion === 'autoscaling/v2'
      ? withEmptyPolicies
      : isFlowControl
        ? inVersion(`${FLOW_CONTROL}/v1`)
        : same;
  return {
    resource: { ...names, id: names.kind, singular: names.kind.toLowerCase(), source: 'built-in' },
    shape,
    hasStatus: subresources.includes('status'),
    scalePath: subresources.includes('scale') ? ['spec', 'replicas'] : undefined,
    decode(body, { live, release }) {
      const decoder = new Decoder(body, shape, release);
      if (warning) decoder.warnings.push(warning);
      const object = toStored(decoder.decode(live), body);
      if (isDefinition) defaultDefinition(object, live);
      return {
        object,
        faults: decoder,
        validate: isDefinition ? ({ release }) => validateDefinition(object, live, release) : undefined,
      };
    },
    serve: isOldAutoscaler ? autoscalerToV1 : isFlowControl ? inVersion(names.apiVersion) : same,
  };
});
