// A folder of plain manifests. Models findManifests() in reposerver/repository/repository.go of argoproj/argo-cd.
import { code, GOBWAS, isJsonObject, matchesGlob, named } from '../../../base';
import { APPLICATION_SET, textAt } from '../../../kube';
import { hasManifestExtension } from '../../../manifest';
import { CLASSIFICATION } from '../../discovery/aspects';
import { filesUnder } from '../../discovery/scan';
import { type Diagnostic, notice, startOf } from '../../findings/diagnostic';
import { nameOf, relative } from '../../io/paths';
import { aspectOf, type View } from '../../io/view';
import { type Expansion, type ExpansionContext, failed, joined, unplayed } from '../expansion';
import { linkTo } from '../paths';
import { type AppSource, settingOf, SOURCE, textOf } from './source';

const EXTENSION = /\.(?:ya?ml|json|jsonnet)$/;
const SKIP_MARKER = '+argocd:skip-file-rendering';
const MANIFEST_WORDS = ['apiVersion:', 'kind:', 'metadata:'];

export function expandDirectory(source: AppSource, folder: string, context: ExpansionContext): Expansion {
  const { view } = context;
  const [include, exclude] = [textOf(source, 'directory', 'include'), textOf(source, 'directory', 'exclude')];
  const takesAny = settingOf(source, 'directory', 'disableExtensionFilter') === true;
  const recurses = settingOf(source, 'directory', 'recurse') === true;
  const fits = (pattern: string, file: string): boolean => matchesGlob(pattern, relative(folder, file), GOBWAS);
  const isLeftOut = (file: string): boolean => hasManifestExtension(file) && context.isLeftOut(file);
  const included = filesUnder(view, folder, recurses ? Infinity : 1).filter(
    (file) => (takesAny || EXTENSION.test(file)) && (include === '' || fits(include, file)),
  );
  if (included.length === 0 && include !== '') return includesNothing(source, recurses);
  const chosen = included.filter((file) => !fits(exclude, file) && !isLeftOut(file));
  if (chosen.some((file) => file.endsWith('.jsonnet'))) {
    const advice = 'Pipe what `jsonnet` prints into `drydock check -`.';
    return unplayed(source, { reason: 'Its folder holds Jsonnet, which is not run.', advice }, [...SOURCE, 'path']);
  }
  const read = chosen.filter((file) => view.aspect(file, IS_READ));
  const strays = read.flatMap((file) => strayIn(source, view, file) ?? []);
  if (strays.length > 0) return { diagnostics: strays.slice(0, 1) };
  const overlooks = included.length === 0 && filesUnder(view, folder).some((file) => isManifest(view, file));
  return joined(
    { sets: [{ type: 'plain', folder, files: read }] },
    linkTo(source, [...SOURCE, 'path'], read),
    overlooks ? overlooksSubfolders(source) : {},
  );
}

function isManifest(view: View, file: string): boolean {
  return hasManifestExtension(file) && view.aspect(file, IS_READ);
}

function overlooksSubfolders(source: AppSource): Expansion {
  const cause = `${code(textOf(source, 'path'))} has manifests only in its subfolders`;
  const message = `Argo CD deploys nothing for ${named(source.ref)}: ${cause}. Name one of them, or set \`directory.recurse\`.`;
  // A generator's pattern often matches a folder that only groups others.
  const severity = source.set.deployer?.ref.kind === APPLICATION_SET ? 'information' : 'warning';
  return { diagnostics: [notice('path-missing', severity, message, source.locate([...SOURCE, 'path']))] };
}

function includesNothing(source: AppSource, recurses: boolean): Expansion {
  const [pattern, path] = [textOf(source, 'directory', 'include'), textOf(source, 'path')];
  const hint = !recurses && pattern.includes('/') ? ' Without `recurse`, its subfolders are not searched.' : '';
  const message = `Argo CD deploys nothing for ${named(source.ref)}: no manifest in ${code(path)} matches ${code(pattern)}.${hint}`;
  return failed('path-missing', message, source.locate([...SOURCE, 'directory', 'include']));
}

/** A file that does not start with an object is passed over, unless it has the words of a manifest. */
const IS_READ = aspectOf((view, path): boolean => {
  const file = view.source(path);
  if (!file || file.text.includes(SKIP_MARKER)) return false;
  const first = file.sections.map(({ document }) => document.value).find((value) => value !== null);
  if (textAt(first, 'kind') !== '') return true;
  return file.id.endsWith('.json') ? !isJsonObject(first) : MANIFEST_WORDS.every((word) => file.text.includes(word));
});

/** A manifest with a mistake is kept, for its own finding. */
function strayIn(source: AppSource, view: View, path: string): Diagnostic | undefined {
  const reason = view.aspect(path, CLASSIFICATION)?.reason;
  const file = reason === 'a template' || reason === 'not a manifest' ? view.source(path) : undefined;
  if (!file) return undefined;
  const what = reason === 'a template' ? 'is a template' : 'holds no object that a cluster takes';
  const cause = `it reads its folder as plain manifests, and ${code(nameOf(file.id))} ${what}`;
  const message = `Argo CD cannot deploy ${named(source.ref)}: ${cause}. Move the file, or name it in \`directory.exclude\`.`;
  const related = [{ ...startOf(file.id), message: 'This file' }];
  return { ...notice('render-failed', 'error', message, source.locate([...SOURCE, 'path'])), related };
}
