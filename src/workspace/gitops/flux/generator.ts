// The kustomization that Flux builds. Models GenerateManifest() in kustomize/kustomize_generator.go of fluxcd/pkg.
import { code, type FieldPath, type JsonObject, named, valueAt } from '../../../base';
import { listAt, objectAt, textAt, writtenNameOf } from '../../../kube';
import { whySkipped } from '../../discovery/classify';
import { firstDocumentOf } from '../../discovery/first-document';
import { kustomizationIn } from '../../discovery/kustomization';
import { isVendored } from '../../discovery/scan';
import { type Diagnostic, notice, startOf } from '../../findings/diagnostic';
import { child, nameOf, relative } from '../../io/paths';
import { aspectOf, type View } from '../../io/view';
import { fieldsOf } from '../../render/generated';
import type { GeneratedFile } from '../../render/workdir';
import type { SentObject } from '../deployer';
import { EditedKustomization } from '../edited-kustomization';

/** The Kustomization's fields that replace one of the file's. */
const SETTINGS = new Map([
  ['targetNamespace', 'namespace'],
  ['namePrefix', 'namePrefix'],
  ['nameSuffix', 'nameSuffix'],
]);
const LISTS = ['patches', 'components', 'images'];

export function editsKustomization(body: JsonObject): boolean {
  const sets = [...SETTINGS.keys()].some((key) => textAt(body, 'spec', key) !== '');
  return sets || LISTS.some((key) => listAt(body, 'spec', key).length > 0);
}

/** Models scanManifests(): every YAML file under the folder, and in place of its files, a folder with a kustomization. */
export function scanFolder(
  view: View,
  top: string,
  isLeftOut: (file: string) => boolean,
  deployer: SentObject,
): { resources: string[]; diagnostics: Diagnostic[] } {
  const under = (folder: string): string[] =>
    (view.list(folder) ?? [])
      .toSorted((a, b) => (a.name < b.name ? -1 : 1))
      .flatMap(({ name, isFolder, isLink }) => {
        const path = child(folder, name);
        if (!isFolder) return /\.ya?ml$/.test(name) && !isLeftOut(path) ? path : [];
        if (isLink || isVendored(name)) return [];
        const inner = kustomizationIn(view, path);
        return inner === undefined || isLeftOut(inner) ? under(path) : path;
      });
  const found = under(top);
  const strays = new Set(found.filter((path) => !view.list(path) && view.aspect(path, HOLDS_OTHER_YAML)));
  const diagnostics = [...strays].slice(0, 1).map((file) => {
    const cause = `${code(nameOf(file))} holds no Kubernetes object, and without a kustomization it takes every YAML file`;
    const message = `Flux cannot build ${named(deployer.ref)}: ${cause}. Move the file, or list it in \`.sourceignore\`.`;
    const related = [{ ...deployer.locate(['spec', 'path']), message: 'The folder is named here' }];
    return { ...notice('render-failed', 'error', message, startOf(view.source(file)?.id ?? file)), related };
  });
  return { resources: found.filter((path) => !strays.has(path)), diagnostics };
}

/** A manifest with a mistake is kept, for its own finding. */
const HOLDS_OTHER_YAML = aspectOf((view, file): boolean => {
  const source = view.source(file);
  const reason = source && whySkipped(source);
  if (!source || !reason || reason === 'a patch') return false;
  const isObject = (value: unknown): boolean => textAt(value, 'kind') !== '' && writtenNameOf(objectAt(value)) !== '';
  return (
    reason === 'a template' || source.sections.some(({ document: { value } }) => value !== null && !isObject(value))
  );
});

interface Contents {
  readonly folder: string;
  /** The folder's own kustomization. Without one, `resources` are listed. */
  readonly own: string | undefined;
  readonly resources: readonly string[];
  /** The Kustomization's fields that name those which exist. */
  readonly components: readonly FieldPath[];
}

/** Undefined if the folder's own kustomization is built as it is. */
export function generatedKustomization(
  view: View,
  deployer: SentObject,
  contents: Contents,
): GeneratedFile | undefined {
  const { folder, own, resources, components } = contents;
  const { body } = deployer;
  const written = own === undefined ? undefined : firstDocumentOf(view, own);
  const isEmpty =
    !written || Object.keys(written).every((key) => key === 'apiVersion' || key === 'kind' || !written[key]);
  const isBroken = own !== undefined && view.source(own)?.problems.some(({ rule }) => rule === 'syntax');
  if (isBroken || (!isEmpty && !editsKustomization(body))) return undefined;
  // Kustomize takes an empty list, but no kustomization that has nothing at all.
  const settings: JsonObject = written
    ? { ...written, ...(isEmpty && { resources: [] }) }
    : { resources: resources.map((path) => `./${relative(folder, path)}`) };
  const edited = new EditedKustomization(settings, deployer);
  for (const [field, key] of SETTINGS)
    if (textAt(body, 'spec', field) !== '') edited.set(key, textAt(body, 'spec', field), ['spec', field]);
  for (const [index, patch] of listAt(body, 'spec', 'patches').entries())
    edited.put('patches', patch, ['spec', 'patches', index]);
  for (const field of components) edited.put('components', valueAt(body, field), field);
  for (const [index, image] of listAt(body, 'spec', 'images').entries()) {
    const [images, from] = [edited.itemsOf('images'), ['spec', 'images', index]];
    const at = images.findIndex((other) => textAt(other, 'name') === textAt(image, 'name'));
    if (at < 0) edited.put('images', image, from);
    else edited.amend('images', at, withImage(objectAt(images[at]), objectAt(image)), from);
  }
  return edited.printed(view, own ?? child(folder, 'kustomization.yaml'), (path, part) =>
    own === undefined ? deployer.locate(['spec', 'path']) : fieldsOf(view, own)(path, part),
  );
}

/** A tag and a digest both choose the version, so either replaces both. */
function withImage(written: JsonObject, { newName, newTag, digest }: JsonObject): JsonObject {
  const version = (newTag ?? digest) ? { newTag, digest } : {};
  return { ...written, ...(newName && { newName }), ...version };
}
