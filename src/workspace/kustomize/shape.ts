// What Kustomize refuses as it reads a kustomization, before it builds anything. Models Unmarshal() and EnforceFields()
// in api/types/kustomization.go of Kustomize 5.8.
import { code, formatPath, isJsonArray, isJsonObject, type Json, nearest } from '../../base';
import { textAt } from '../../kube';
import type { Source } from '../../manifest';
import { changeTo, type Mistake, unknownFieldAt } from './mistake';
import { fieldBelow, type SourceField, valueOfField } from './transformers';

type Form = 'a string' | 'a number' | 'a boolean' | 'a list' | 'a map';

/** A list or a map that has neither `each` nor `fields` may hold anything. */
interface Shape {
  readonly form: Form;
  readonly each?: Shape;
  readonly fields?: Readonly<Record<string, Shape>>;
}

const TEXT: Shape = { form: 'a string' };
const FLAG: Shape = { form: 'a boolean' };
const MAP: Shape = { form: 'a map' };
const PAIRS: Shape = { form: 'a map', each: TEXT };
const listOf = (each: Shape): Shape => ({ form: 'a list', each });
const struct = (fields: Shape['fields']): Shape => ({ form: 'a map', fields });
const all = (shape: Shape, names: string): Record<string, Shape> =>
  Object.fromEntries(names.split(' ').map((name) => [name, shape]));

const TARGET = struct(all(TEXT, 'group version kind name namespace labelSelector annotationSelector'));
const PATCH = struct({ ...all(TEXT, 'path patch'), target: TARGET, options: MAP });
const OPTIONS = struct({ ...all(PAIRS, 'labels annotations'), ...all(FLAG, 'disableNameSuffixHash immutable') });
const GENERATOR = {
  ...all(TEXT, 'name namespace behavior env'),
  ...all(listOf(TEXT), 'literals files envs'),
  options: OPTIONS,
};
const LABELS = struct({
  ...all(FLAG, 'includeSelectors includeTemplates includeVolumeClaimTemplates'),
  pairs: PAIRS,
  fields: listOf(MAP),
});
const KUSTOMIZATION = struct({
  ...all(TEXT, 'apiVersion kind namespace namePrefix nameSuffix'),
  ...all(listOf(TEXT), 'resources components bases crds patchesStrategicMerge'),
  ...all(listOf(TEXT), 'configurations generators transformers validators buildMetadata'),
  ...all(PAIRS, 'commonLabels commonAnnotations openapi'),
  ...all(MAP, 'metadata sortOptions helmGlobals'),
  ...all(listOf(MAP), 'vars helmCharts helmChartInflationGenerator'),
  ...all(listOf(PATCH), 'patches patchesJson6902'),
  ...all(listOf(struct(all(TEXT, 'name newName newTag tagSuffix digest'))), 'images imageTags'),
  labels: listOf(LABELS),
  replicas: listOf(struct({ name: TEXT, count: { form: 'a number' } })),
  replacements: listOf(struct({ ...all(TEXT, 'path sourceValue'), source: MAP, targets: listOf(MAP) })),
  configMapGenerator: listOf(struct(GENERATOR)),
  secretGenerator: listOf(struct({ ...GENERATOR, type: TEXT })),
  generatorOptions: OPTIONS,
});
const COMPONENT_VERSION = 'kustomize.config.k8s.io/v1alpha1';

export function* shapeMistakesIn(source: Source): Generator<Mistake, void> {
  const at = { source, document: 0, path: [] };
  yield* mistakesAt(at, KUSTOMIZATION);
  const [kind, version] = [textAt(valueOfField(at), 'kind'), textAt(valueOfField(at), 'apiVersion')];
  if (kind !== 'Component' || version === '' || version === COMPONENT_VERSION) return;
  const field = fieldBelow(at, 'apiVersion');
  const message = `The \`apiVersion\` of a Component must be ${code(COMPONENT_VERSION)}.`;
  yield { at: field, message, fix: changeTo(field, COMPONENT_VERSION) };
}

function* mistakesAt(at: SourceField, shape: Shape): Generator<Mistake, void> {
  const { form, each, fields } = shape;
  const value = valueOfField(at);
  if (value === undefined || value === null) return;
  if (formOf(value) !== form) {
    const hint =
      shape === PATCH && typeof value === 'string' ? " Since Kustomize 5, a file's name goes under `path`." : '';
    const name = mayHoldSecret(at) || at.path.length === 0 ? 'This' : code(formatPath(at.path));
    yield { at, message: `${name} must be ${form}, not ${formOf(value)}.${hint}` };
  } else if (isJsonArray(value)) {
    if (each) for (const index of value.keys()) yield* mistakesAt(fieldBelow(at, index), each);
  } else if (isJsonObject(value)) {
    for (const key of Object.keys(value)) {
      // Go's JSON matches a field without regard to case.
      const inner =
        each ?? Object.entries(fields ?? {}).find(([name]) => name.toLowerCase() === key.toLowerCase())?.[1];
      if (inner) yield* mistakesAt(fieldBelow(at, key), inner);
      else if (fields) yield unknownField(fieldBelow(at, key), nearest(key, Object.keys(fields)));
    }
  }
}

function unknownField(at: SourceField, to: string | undefined): Mistake {
  const key = String(at.path.at(-1));
  const isShown = to !== undefined || (/^[a-z]+$/i.test(key) && !mayHoldSecret(at));
  return unknownFieldAt(at, isShown ? `field ${code(key)}` : 'such field', to);
}

/** A value that is badly indented becomes a key, which must then not be quoted. */
function mayHoldSecret({ path: [field] }: SourceField): boolean {
  return String(field).toLowerCase() === 'secretgenerator';
}

function formOf(value: Json): Form {
  if (typeof value === 'object') return isJsonArray(value) ? 'a list' : 'a map';
  return typeof value === 'string' ? 'a string' : typeof value === 'number' ? 'a number' : 'a boolean';
}
