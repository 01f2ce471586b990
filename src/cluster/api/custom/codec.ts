import { code, isJsonObject, type JsonObject, memoize, valueAt } from '../../../base';
import {
  ADD_ON_KINDS,
  type ApiWarning,
  asJson,
  type CustomResourceDefinition,
  type FieldError,
  groupOf,
  kindOf,
  listAt,
  objectAt,
  PRESERVES_UNKNOWN,
  textAt,
  textsAt,
  within,
} from '../../../kube';
import type { Codec, Validation } from '../decode/codec';
import { Decoder } from '../decode/decoder';
import { unknownField } from '../decode/unknown-field';
import type { Resource } from '../client';
import { likelyPlural, seemsNamespaced } from './guesses';
import { validateObject } from './object-validation';
import { pruneObject } from './prune';
import { ENVELOPE, rootShapeOf, schemaOf, schemasOf, type Schema } from './schema';
import { validateValue } from './validate';

/** For a kind whose definition is unknown: only its metadata is checked. */
export function assumedCodec(apiVersion: string, kind: string, warning?: ApiWarning): Codec {
  const known = ADD_ON_KINDS.get(kindOf({ apiVersion, kind }));
  const names = {
    apiVersion,
    kind,
    singular: kind.toLowerCase(),
    plural: known?.plural ?? likelyPlural(kind),
    shortNames: known?.shortNames ?? [],
    categories: [],
  };
  return {
    resource: {
      ...names,
      id: kindOf(names),
      namespaced: known ? !known.isClusterScoped : seemsNamespaced(groupOf(apiVersion), kind),
      source: 'assumed',
    },
    shape: ENVELOPE,
    hasStatus: false,
    decode(body, { live }) {
      const decoder = new Decoder(body, ENVELOPE, undefined);
      if (warning) decoder.warnings.push(warning);
      return { object: decoder.decode(live), faults: decoder };
    },
    serve: (stored) => (stored.apiVersion === apiVersion ? stored : { ...stored, apiVersion }),
  };
}

/** One for each served version, the preferred one first. The definition may not have been validated. */
export const customCodecs = memoize((definition: CustomResourceDefinition): readonly Codec[] => {
  const spec = objectAt(asJson(definition), 'spec');
  const versions = schemasOf(spec.versions).filter((version) => version.served);
  return versions.sort((a, b) => priorityOf(b) - priorityOf(a)).map((version) => customCodec(spec, version));
});

/** What a schema says against an object's fields, with no cluster at hand. */
export function schemaErrorsOf(body: JsonObject, schema: Schema): { unknown: FieldError[]; invalid: FieldError[] } {
  const { value, unknown } = pruneObject(body, schema);
  return {
    unknown: unknown.map((path) => unknownField(body, rootShapeOf(schema), path)),
    invalid: [...validateValue(value, schema, [])],
  };
}

/** Stable before beta before alpha, then the newest. */
function priorityOf(version: JsonObject): number {
  const [, major, stage = 'stable', minor = 0] = /^v(\d+)(?:(alpha|beta)(\d+))?$/.exec(textAt(version, 'name')) ?? [];
  return major ? 1e8 * (1 + ['alpha', 'beta', 'stable'].indexOf(stage)) + 1e4 * Number(major) + Number(minor) : 0;
}

function customCodec(spec: JsonObject, version: JsonObject): Codec {
  const resource = resourceOf(spec, version);
  const schema = schemaIn(version);
  const shape = rootShapeOf(schema);
  const hasStatus = isJsonObject(valueAt(version, ['subresources', 'status']));
  const replicasPath = textAt(version, 'subresources', 'scale', 'specReplicasPath');
  // What a webhook would make of an object is unknown, so the object stays in the version that it came in.
  const byWebhook = textAt(spec, 'conversion', 'strategy') === 'Webhook';
  const storage = byWebhook ? version : (schemasOf(spec.versions).find((each) => each.storage) ?? version);
  const converted = (object: JsonObject, to: JsonObject): JsonObject => ({
    ...pruneObject(object, schemaIn(to)).value,
    apiVersion: resourceOf(spec, to).apiVersion,
  });
  return {
    resource,
    shape,
    hasStatus,
    scalePath: replicasPath ? replicasPath.split('.').slice(1) : undefined,
    decode(body, { live, writesStatus = false }) {
      const decoder = new Decoder(body, ENVELOPE, undefined);
      const { value: object, unknown } = pruneObject(decoder.decode(live), schema);
      for (const path of unknown) decoder.unknownFields.push(unknownField(body, shape, path));
      if (hasStatus && !writesStatus) object.status = live?.status;
      decoder.warnings.push(...warningsOf(version, resource));
      const validate = ({ source, ...validation }: Validation): FieldError[] => {
        const index = listAt(spec.versions).indexOf(version);
        const { errors, warnings } = validateObject({ ...object, metadata: validation.metadata }, schema, {
          ...validation,
          source: source && within(source, 'spec', 'versions', index, 'schema', 'openAPIV3Schema'),
          live,
          writesStatus,
        });
        for (const warning of warnings) decoder.warnings.push(warning);
        return errors;
      };
      return { object: storage === version ? object : converted(object, storage), faults: decoder, validate };
    },
    serve: (stored) => converted(stored, version),
  };
}

function resourceOf(spec: JsonObject, version: JsonObject): Resource {
  const names = objectAt(spec, 'names');
  const texts = (key: string): string[] => textsAt(names, key);
  const type = { apiVersion: `${textAt(spec, 'group')}/${textAt(version, 'name')}`, kind: textAt(names, 'kind') };
  return {
    ...type,
    id: kindOf(type),
    plural: textAt(names, 'plural'),
    singular: textAt(names, 'singular') || type.kind.toLowerCase(),
    shortNames: texts('shortNames'),
    categories: texts('categories'),
    namespaced: spec.scope !== 'Cluster',
    source: 'custom',
  };
}

function schemaIn(version: JsonObject): Schema {
  return schemaOf(valueAt(version, ['schema', 'openAPIV3Schema'])) ?? { [PRESERVES_UNKNOWN]: true };
}

function* warningsOf(version: JsonObject, { kind, apiVersion }: Resource): Generator<ApiWarning> {
  if (version.deprecated) {
    const message = `The definition of ${code(kind)} marks ${code(apiVersion)} as deprecated.`;
    yield { reason: 'deprecated', message, path: ['apiVersion'] };
  }
}
