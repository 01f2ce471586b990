import { memoize } from '../../../kube/collections';
import type { JsonObject } from '../../../kube/json';
import type { BuiltInKind } from '../../../kube/schema/kinds';
import type { Codec } from '../decode/codec';
import { Decoder } from '../decode/decoder';
import { autoscalerFromV1, autoscalerToV1 } from './autoscaling';

const same = (object: JsonObject): JsonObject => object;

export const builtInCodec = memoize(({ shape, subresources, ...names }: BuiltInKind): Codec => {
  const isOldAutoscaler = names.apiVersion === 'autoscaling/v1';
  const toStored = isOldAutoscaler ? autoscalerFromV1 : same;
  return {
    resource: { ...names, id: names.kind, singular: names.kind.toLowerCase(), source: 'built-in' },
    shape,
    hasStatus: subresources.includes('status'),
    scalePath: subresources.includes('scale') ? ['spec', 'replicas'] : undefined,
    decode(body, { live, mayBeNewer }) {
      const decoder = new Decoder(body, shape, mayBeNewer);
      return { object: toStored(decoder.decode(live)), faults: decoder };
    },
    serve: isOldAutoscaler ? autoscalerToV1 : same,
  };
});
