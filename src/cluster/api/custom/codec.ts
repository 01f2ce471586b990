import { memoize } from '../../../kube/collections';
import { asJson, kindOf } from '../../../kube/object';
import { isJsonObject, type JsonObject } from '../../../kube/json';
import type { ApiWarning } from '../../../kube/refusal';
import { ANY, structNamed, type Shape } from '../../../kube/schema/shape';
import type { CustomResourceDefinition } from '../../../kube/types';
import type { Codec } from '../decode/codec';
import { Decoder } from '../decode/decoder';
import { listAt, objectAt, textAt } from '../decode/parts';

const ENVELOPE_FIELDS = new Map<string, Shape>([['metadata', structNamed('meta.ObjectMeta')]]);
const ENVELOPE: Shape = { type: 'struct', fields: () => ENVELOPE_FIELDS, item: ANY };

export const customCodecs = memoize((definition: CustomResourceDefinition): readonly Codec[] => {
  const spec = objectAt(asJson(definition), 'spec');
  return listAt(spec, 'versions').filter(isJsonObject).filter((version) => version.served).map((version) => {
    const codec = assumedCodec(`${textAt(spec, 'group')}/${textAt(version, 'name')}`, textAt(spec, 'names', 'kind'));
    return { ...codec, resource: { ...codec.resource, plural: textAt(spec, 'names', 'plural'), namespaced: spec.scope !== 'Cluster', source: 'custom' } };
  });
});

export function assumedCodec(apiVersion: string, kind: string, warning?: ApiWarning): Codec {
  const singular = kind.toLowerCase();
  const plural = singular.replace(/s$/, 'se').replace(/(?<![aeiou])y$/, 'ie') + 's';
  const names = { apiVersion, kind, singular, plural, shortNames: [], categories: [] };
  return {
    resource: { ...names, id: kindOf(names), namespaced: true, source: 'assumed' },
    shape: ENVELOPE,
    hasStatus: false,
    decode(body, { live }) {
      const decoder = new Decoder(body, ENVELOPE, false);
      if (warning) decoder.warnings.push(warning);
      return { object: decoder.decode(live), faults: decoder };
    },
    serve: (stored: JsonObject) => (stored.apiVersion === apiVersion ? stored : { ...stored, apiVersion }),
  };
}
