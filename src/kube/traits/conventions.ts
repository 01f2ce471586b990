// Operators and charts borrow the names of Kubernetes' own fields, so `secretRef` means a Secret in nearly all of them.
import { type FieldPath, isJsonArray, isJsonObject, type Json, type JsonObject, valueAt } from '../../base';
import { type NameField, referenceAt } from '../add-ons/fields';
import { type Named, objectAt, textAt } from '../written';
import type { Reference } from './traits';

type Meaning = Omit<NameField, 'at'>;

const SECRET: Meaning = { use: 'credentials', kind: 'Secret', key: 'key' };
const CONFIG_MAP: Meaning = { use: 'credentials', kind: 'ConfigMap', key: 'key' };

/** By the key of a mapping that has a `name`. */
const OF_MAPPINGS: readonly (readonly [RegExp, Meaning])[] = [
  [/secret(?:Key)?Ref$|^existingSecret$/i, SECRET],
  [/configMap(?:Key)?Ref$|^configMap$/i, CONFIG_MAP],
  [/^parentRefs$/, { use: 'parent', kind: 'Gateway.gateway.networking.k8s.io' }],
  [/^targetRefs?$/, { use: 'subject' }],
];

/** By the last two keys of a field that holds the name itself. */
const OF_TEXTS: readonly (readonly [RegExp, Meaning])[] = [
  [
    /existingSecret(?:Name)?$|^(?:restic|kopia|repository)\.repository$|\.envFromSecret$|^secret\.secretName$/i,
    { ...SECRET, key: undefined },
  ],
  [/existingConfigMap(?:Name)?$/i, { ...CONFIG_MAP, key: undefined }],
  [/\.(?:existingClaim|claimName|sourcePVC)$/, { use: 'credentials', kind: 'PersistentVolumeClaim' }],
];

/** By the `type` beside a `name`, as bjw-s' app-template describes a volume. */
const OF_TYPES = new Map([
  ['secret', SECRET],
  ['configMap', CONFIG_MAP],
]);

/** Other names hold a placeholder or a template. */
const PLAIN_NAME = /^[a-z\d][a-z\d.-]*$/;

/** The names under `root` that go by a convention. `namespace` is where they are sought. */
export function guessedReferencesIn(
  holder: Named,
  root: FieldPath,
  namespace = holder.metadata.namespace,
): Reference[] {
  const placed = { ...holder, metadata: { ...holder.metadata, namespace } };
  return [...fieldsIn(valueAt(holder, root), root, '')]
    .flatMap(([path, meaning]) => referenceAt(placed, path, meaning))
    .filter(({ ref }) => PLAIN_NAME.test(ref.name) && (!ref.namespace || PLAIN_NAME.test(ref.namespace)))
    .map((reference) => ({ ...reference, isGuessed: true }));
}

/** The kinds that a chart is told to make, by the key of its values that lists them. */
const MADE_BY_CHART = { Secret: 'secrets', ConfigMap: 'configMaps' };

/** As `guessedReferencesIn`, for a chart's values. A name may stand for what the chart itself makes. */
export function referencesInValues(deployer: Named, values: FieldPath, namespace: string | undefined): Reference[] {
  const made = Object.entries(MADE_BY_CHART).filter(
    ([, key]) => Object.keys(objectAt(deployer, ...values, key)).length,
  );
  return guessedReferencesIn(deployer, values, namespace).filter(
    ({ ref }) => !made.some(([kind]) => kind === ref.kind),
  );
}

function* fieldsIn(value: Json | undefined, path: FieldPath, key: string): Iterable<readonly [FieldPath, Meaning]> {
  if (isJsonArray(value)) for (const [i, item] of value.entries()) yield* fieldsIn(item, [...path, i], key);
  if (!isJsonObject(value) || value.enabled === false || isWholeObject(value)) return;
  const meaning = OF_TYPES.get(textAt(value, 'type')) ?? OF_MAPPINGS.find(([pattern]) => pattern.test(key))?.[1];
  if (meaning) yield [[...path, 'name'], meaning];
  for (const [field, inner] of meaning ? [] : Object.entries(value)) {
    const ofText = typeof inner === 'string' && OF_TEXTS.find(([pattern]) => pattern.test(`${key}.${field}`));
    if (ofText) yield [[...path, field], ofText[1]];
    else if (typeof inner === 'object') yield* fieldsIn(inner, [...path, field], field);
  }
}

/** It is written to some namespace later, and its names are sought there. */
function isWholeObject({ kind, metadata }: JsonObject): boolean {
  return typeof kind === 'string' && metadata !== undefined;
}
