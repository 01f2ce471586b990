// An Argo Rollout embeds a pod template, which is checked as Kubernetes' own even where its definition is unknown.

import {
  code,
  type FieldPath,
  formatPath,
  isJsonArray,
  isJsonObject,
  type Json,
  type JsonObject,
  memoize,
  startsWith,
  valueAt,
} from '../../../base';
import {
  type ApiWarning,
  BLUE_GREEN_PATH,
  type FieldError,
  type KubeObject,
  misfitsIn,
  type Release,
  ROLLOUT_SPEC,
  structOf,
} from '../../../kube';
import type { Codec } from '../decode/codec';
import { Decoder, type Faults } from '../decode/decoder';
import { podSpecWarnings } from '../kinds/pod-spec/warnings';
import { fieldError } from '../refusals';

const ROLLOUT = structOf({ spec: ROLLOUT_SPEC });
const POD_SPEC = ['spec', 'template', 'spec'];

/** The spec as the controller reads it into Go's types. */
export function decodeRolloutSpec(spec: Json | undefined, release?: Release): { spec?: Json; faults: Faults } {
  const decoder = new Decoder({ spec }, ROLLOUT, release);
  return { spec: decoder.decode().spec, faults: decoder };
}

/** Adds what each of Argo Rollouts' definitions says. One that is at hand has the last word on what is refused. */
export const rolloutCodec = memoize((codec: Codec): Codec => {
  const isDefined = codec.resource.source === 'custom';
  return {
    ...codec,
    ...(!isDefined && { hasStatus: true, scalePath: ['spec', 'replicas'] }),
    decode(body, context) {
      const decoded = codec.decode(body, context);
      const { object, faults } = decoded;
      if (!isDefined && !context.writesStatus) object.status = context.live?.status;
      object.spec = withoutNullFields(object.spec);
      const own = faultsOf(object.spec, context.release);
      const isRefused = ({ path }: FieldError): boolean => !isDefined && isChecked(path);
      const { wrongTypes, unknownFields, warnings } = own;
      const ignored = unknownFields.filter(({ path }) => !isChecked(path)).map(ignoredField);
      const suspect = isObject(object) && context.release ? podSpecWarnings(object, context.release) : [];
      return {
        object,
        faults: {
          wrongTypes: joined(wrongTypes.filter(isRefused), faults.wrongTypes),
          unknownFields: joined([...unknownFields, ...leftoversIn(object)].filter(isRefused), faults.unknownFields),
          warnings: joined([...warnings, ...ignored, ...suspect], faults.warnings),
        },
        validate: isDefined
          ? decoded.validate
          : (validation) => joined(missingFieldsOf(object), decoded.validate?.(validation) ?? []),
      };
    },
  };
});

/** A field of another release passes the definition. It is the ReplicaSet that loses it. */
function faultsOf(spec: Json | undefined, release: Release | undefined): Faults {
  const { faults } = decodeRolloutSpec(spec, release);
  if (faults.unknownFields.length === 0) return faults;
  const { unknownFields } = decodeRolloutSpec(spec).faults;
  const lost = faults.unknownFields
    .filter(({ field }) => !unknownFields.some((other) => other.field === field))
    .map(({ explanation, path }): ApiWarning => ({
      reason: 'dropped-field',
      message: `${explanation} The pods go without it.`,
      path,
    }));
  return { wrongTypes: faults.wrongTypes, unknownFields, warnings: [...faults.warnings, ...lost] };
}

/** The definitions take anything as a pod's volumes and as a container's requests and limits. */
function isChecked(path: FieldPath): boolean {
  if (!startsWith(path, POD_SPEC)) return true;
  const [list, , field, amounts] = path.slice(POD_SPEC.length);
  return list !== 'volumes' && !(field === 'resources' && (amounts === 'requests' || amounts === 'limits'));
}

/** The API server prunes null fields from a custom object, inside lists too. */
function withoutNullFields(value: Json | undefined): Json | undefined {
  if (isJsonArray(value)) return value.map((item) => withoutNullFields(item) ?? null);
  if (!isJsonObject(value)) return value;
  const entries = Object.entries(value).filter(([, child]) => child !== null && child !== undefined);
  return Object.fromEntries(entries.map(([key, child]) => [key, withoutNullFields(child)]));
}

/** The first field of a Deployment's strategy, which stays behind when only the kind is changed. */
function leftoversIn(object: JsonObject): FieldError[] {
  const key = ['rollingUpdate', 'type'].find((each) => valueAt(object, ['spec', 'strategy', each]) !== undefined);
  if (key === undefined) return [];
  const path = ['spec', 'strategy', key];
  const explanation =
    "A Rollout's `strategy` has no `type` or `rollingUpdate`. `canary` takes `maxSurge` and `maxUnavailable`.";
  return [{ ...fieldError('unknown field', path, explanation), inKey: true }];
}

function ignoredField({ explanation, path, remedy }: FieldError): ApiWarning {
  return { reason: 'pruned-field', message: `${explanation} Argo Rollouts ignores it.`, path, remedy };
}

function missingFieldsOf(object: JsonObject): FieldError[] {
  const required = [...misfitsIn(object, ROLLOUT), [...BLUE_GREEN_PATH, 'activeService'], [...POD_SPEC, 'containers']];
  const isMissing = (path: FieldPath): boolean =>
    valueAt(object, path) === undefined && valueAt(object, path.slice(0, -1)) !== undefined;
  return required
    .filter((path) => isChecked(path) && isMissing(path))
    .map((path) => fieldError('Required value', path, `${code(path.at(-1) ?? '')} is required.`));
}

/** All of `first`, and those of `others` that are about other fields. */
function joined<T extends { readonly path?: FieldPath }>(first: readonly T[], others: readonly T[]): T[] {
  const told = new Set(first.map(({ path = [] }) => formatPath(path)));
  return [...first, ...others.filter(({ path = [] }) => !told.has(formatPath(path)))];
}

function isObject(object: JsonObject): object is JsonObject & KubeObject {
  return isJsonObject(object.metadata);
}
