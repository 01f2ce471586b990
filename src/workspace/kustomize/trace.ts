import type { Place } from '../../analysis';
import {
  deepEqual,
  type FieldPath,
  groupBy,
  isJsonObject,
  type JsonObject,
  memoize,
  startsWith,
  valueAt,
} from '../../base';
import { listAt, type Manifest, objectKey, type Origin, textAt, within, writtenNameOf } from '../../kube';
import type { Field, Position, Source } from '../../manifest';
import { sourcesOf, type Trace } from '../content';
import { firstDocumentOf } from '../discovery/first-document';
import { GENERATORS, type KustomizeTree } from '../discovery/kustomization';
import { type Location, startOf } from '../findings/diagnostic';
import type { View } from '../io/view';
import {
  correspondingPath,
  fieldInPatch,
  isLabelMap,
  locationOf,
  type Patch,
  patchesOf,
  type SourceField,
  type SourceObject,
  transformerFor,
} from './transformers';

interface Layer {
  readonly source: Source;
  readonly settings: JsonObject;
  readonly patches: readonly Patch[];
}

/** Kustomize gives no source for a field, so a field is traced to the last thing that writes its final value. */
export class KustomizeTrace implements Trace {
  readonly #root: string;
  readonly #rendered: Source;
  readonly #files: ReadonlyMap<string, Source>;
  /** The outermost first, as its changes are applied last. */
  readonly #layers: readonly Layer[];
  readonly #baseOf: (manifest: Manifest) => SourceObject | undefined;

  constructor(view: View, tree: KustomizeTree, rendered: Source) {
    this.#root = tree.kustomizations[0] ?? '';
    this.#rendered = rendered;
    this.#layers = tree.kustomizations.flatMap((file) => {
      const source = view.source(file);
      return source ? { source, settings: firstDocumentOf(view, file), patches: patchesOf(view, file).reverse() } : [];
    });
    const resources = sourcesOf(view, tree.resources);
    const patchFiles = this.#layers.flatMap(({ patches }) =>
      patches.flatMap(({ at }) => (at.embeddedIn ? [] : at.source)),
    );
    this.#files = new Map([...resources, ...patchFiles].map((source) => [source.id, source]));
    const objects = resources.flatMap((source) =>
      source.manifests.map(({ body, origin }) => ({ ...origin, source, body })),
    );
    this.#baseOf = baseFinder([...objects, ...this.#layers.flatMap(generatedBy)]);
  }

  locate(place: Place): Location | undefined {
    if (place.source !== this.#rendered.id) return undefined;
    const at = this.#sourceFieldOf(place);
    return at ? locationOf(at, place.part) : startOf(this.#root);
  }

  editable(origin: Origin): ReturnType<Trace['editable']> {
    const at = origin.source === this.#rendered.id ? this.#sourceFieldOf(origin) : undefined;
    const isSameField = at?.path.length === origin.path.length && at.path.at(-1) === origin.path.at(-1);
    if (!at || at.embeddedIn || !isSameField || !this.#files.has(at.source.id)) return undefined;
    return { source: at.source, origin: { source: at.source.id, document: at.document, path: at.path } };
  }

  fieldAt(file: string, position: Position): Field | undefined {
    const source = this.#files.get(file);
    const field = source?.fieldAt(position);
    if (!field) return undefined;
    const { document, path } = field.origin;
    const holds = (at: SourceField): boolean =>
      at.source === source && at.document === document && startsWith(path, at.path);
    for (const manifest of this.#rendered.manifests) {
      const base = this.#baseOf(manifest);
      const patch = this.#layers.flatMap((layer) => this.#patchesFor(layer, manifest)).find(({ at }) => holds(at));
      const [body, inner] = base && holds(base) ? [base.body, path.slice(base.path.length)] : [patch?.value, path];
      if (isJsonObject(body))
        return { ...field, origin: within(manifest.origin, ...correspondingPath(body, inner, manifest.body)) };
    }
    return undefined;
  }

  #sourceFieldOf({ document, path }: Origin): SourceField | undefined {
    const manifest = this.#rendered.sections[document]?.manifests[0];
    if (!manifest) return undefined;
    const base = this.#baseOf(manifest);
    const written = correspondingPath(manifest.body, path, manifest.body);
    const inBase = correspondingPath(manifest.body, written, base?.body);
    const isWhole = inBase.length === written.length;
    const baseField = base && {
      ...base,
      path: [...base.path, ...inBase, ...(isWhole ? path.slice(written.length) : [])],
    };
    const [value, baseValue] = [valueAt(manifest.body, written), valueAt(base?.body, inBase)];
    const isIdentity = written.length === 0 || (written[0] === 'metadata' && (written[1] ?? 'name') === 'name');
    if (isIdentity || (isWhole && deepEqual(value, baseValue))) return baseField;
    // Of a map such as a selector, it is what differs from the base that a patch or a label wrote.
    const isLabels = isJsonObject(value) && isLabelMap(written.at(-1));
    const changed = isLabels ? [...written, ...firstDifference(value, isWhole ? baseValue : undefined)] : written;
    // A patch replaces a custom kind's lists whole, and so drops what only the base writes.
    const rest = path.slice(written.length);
    if (isWhole && rest.length > 0 && valueAt(baseValue, rest) !== undefined)
      return this.#writerOf(manifest, written, true) ?? baseField;
    if (isWhole && !isLabels && typeof value === 'object') return baseField;
    return this.#writerOf(manifest, changed, isLabels && isWhole) ?? baseField;
  }

  #writerOf(manifest: Manifest, path: FieldPath, patchesOnly: boolean): SourceField | undefined {
    for (const layer of this.#layers) {
      const setting = patchesOnly
        ? undefined
        : transformerFor(layer.settings, manifest.body, path, this.#namesOf(manifest));
      if (setting) return { source: layer.source, document: 0, path: setting };
      for (const patch of this.#patchesFor(layer, manifest)) {
        const at = fieldInPatch(patch, manifest.body, path);
        if (at) return at;
      }
    }
    return undefined;
  }

  #patchesFor({ patches }: Layer, manifest: Manifest): Patch[] {
    return patches.filter(({ targets }) => targets(textAt(manifest.body, 'kind'), this.#namesOf(manifest)));
  }

  /** Every name that an object has had: as written, after each layer's prefix and suffix, and as rendered. */
  #namesOf(manifest: Manifest): string[] {
    const final = writtenNameOf(manifest.body);
    let name = writtenNameOf(this.#baseOf(manifest)?.body ?? manifest.body);
    const names = [final, name];
    for (const { settings } of this.#layers.toReversed()) {
      const longer = textAt(settings, 'namePrefix') + name + textAt(settings, 'nameSuffix');
      if (final.includes(longer)) names.push((name = longer));
    }
    return names;
  }
}

/**
 * Finds a rendered object's base: the object of its kind with the longest name within its own, preferably in its
 * namespace.
 */
function baseFinder(objects: readonly SourceObject[]): (manifest: Manifest) => SourceObject | undefined {
  const byKind = groupBy(objects, ({ body }) => textAt(body, 'kind'));
  const byName = groupBy(objects, ({ body }) => objectKey({ kind: textAt(body, 'kind'), name: writtenNameOf(body) }));
  const lengths = [...new Set(objects.map(({ body }) => writtenNameOf(body).length))].sort((a, b) => b - a);
  const namespaceOf = ({ body }: Pick<Manifest, 'body'>): string => textAt(body, 'metadata', 'namespace');
  return memoize((manifest) => {
    const [kind, name] = [textAt(manifest.body, 'kind'), writtenNameOf(manifest.body)];
    for (const length of lengths) {
      for (let start = 0; start + length <= name.length; start++) {
        const named = byName.get(objectKey({ kind, name: name.slice(start, start + length) }));
        if (named) return named.find((other) => namespaceOf(other) === namespaceOf(manifest)) ?? named[0];
      }
    }
    const sameKind = byKind.get(kind);
    return sameKind?.length === 1 ? sameKind[0] : undefined;
  });
}

function generatedBy({ source, settings }: Layer): SourceObject[] {
  return GENERATORS.flatMap(([field, kind]) =>
    listAt(settings, field).map((entry, index) => ({
      source,
      document: 0,
      path: [field, index, 'name'],
      body: { kind, metadata: { name: valueAt(entry, ['name']) } },
    })),
  );
}

function firstDifference(value: unknown, base: unknown): FieldPath {
  if (!isJsonObject(value)) return [];
  const key = Object.keys(value).find((name) => !deepEqual(value[name], valueAt(base, [name])));
  return key === undefined ? [] : [key, ...firstDifference(value[key], valueAt(base, [key]))];
}
