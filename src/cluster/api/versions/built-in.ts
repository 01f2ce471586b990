import { type JsonObject, memoize } from '../../../base';
import type { ApiWarning, BuiltInKind } from '../../../kube';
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

const same = (object: JsonObject): JsonObject => object;

export const builtInCodec = memoize(({ shape, subresources, ...names }: BuiltInKind): Codec => {
  const isOldAutoscaler = names.apiVersion === 'autoscaling/v1';
  const isDefinition = names.kind === 'CustomResourceDefinition';
  const warning = UNEVALUATED_KINDS.includes(names.kind) ? NOT_EVALUATED : undefined;
  const toStored = isOldAutoscaler
    ? autoscalerFromV1
    : names.apiVersion === 'autoscaling/v2'
      ? withEmptyPolicies
      : same;
  return {
    resource: { ...names, id: names.kind, singular: names.kind.toLowerCase(), source: 'built-in' },
    shape,
    hasStatus: subresources.includes('status'),
    scalePath: subresources.includes('scale') ? ['spec', 'replicas'] : undefined,
    decode(body, { live, mayBeNewerThan }) {
      const decoder = new Decoder(body, shape, mayBeNewerThan);
      if (warning) decoder.warnings.push(warning);
      const object = toStored(decoder.decode(live), body);
      if (isDefinition) defaultDefinition(object, live);
      return {
        object,
        faults: decoder,
        validate: isDefinition ? ({ release }) => validateDefinition(object, live, release) : undefined,
      };
    },
    serve: isOldAutoscaler ? autoscalerToV1 : same,
  };
});
