// A deployer's field that names a file or a folder of the repository.
import { code, type FieldPath, groupBy, memoize, named, nearest } from '../../base';
import { textAt } from '../../kube';
import type { Layout } from '../discovery/layout';
import { type Diagnostic, notice, startOf } from '../findings/diagnostic';
import { ancestry, isWithin, nameOf, parentOf, relative } from '../io/paths';
import { textWithin } from '../render/generated';
import type { SentObject } from './deployer';
import { type Expansion, type ExpansionContext, unplayed } from './expansion';

export interface NamedPath {
  readonly field: FieldPath;
  /** The folder at which the written path starts. */
  readonly from: string;
  readonly path: string;
  readonly noun: 'folder' | 'file' | 'chart';
}

/** `tool` is its name, for a sentence. */
export function missingPath(
  tool: string,
  deployer: SentObject,
  wanted: NamedPath,
  context: ExpansionContext,
): Expansion {
  const { field, from, path, noun } = wanted;
  const written = textAt(deployer.body, ...field);
  const absence = context.view.whyAbsent(path);
  if (absence) return notCheckedOut(deployer, field, absence);
  if (written.includes('${')) {
    const advice = 'Set the variable in a ConfigMap of the repository.';
    return unplayed(
      deployer,
      { reason: `The path ${code(written)} holds a variable whose value is unknown.`, advice },
      field,
    );
  }
  const at = deployer.locate(field);
  const found = likelyPath(wanted, context);
  const meant = found === undefined ? undefined : (written.startsWith('./') ? './' : '') + relative(from, found);
  const hint = meant === undefined ? '' : ` Did you mean ${code(meant)}?`;
  const message = `${tool} cannot deploy ${named(deployer.ref)}: there is no ${noun} ${code(written)}.${hint}`;
  const text = textWithin(context.view, at);
  const fix: Diagnostic['fix'] =
    meant !== undefined && written !== '' && text.includes(written)
      ? { title: `Change to ${code(meant)}`, edits: [{ ...at, newText: text.replace(written, () => meant) }] }
      : undefined;
  return { diagnostics: [{ ...notice('path-missing', 'error', message, at), fix }] };
}

/** `absence` is why the path at `field` is not here, as a clause. */
export function notCheckedOut(deployer: SentObject, field: FieldPath, absence: string): Expansion {
  const reason = `${code(textAt(deployer.body, ...field))} is not here: ${absence}.`;
  return unplayed(deployer, { reason, advice: 'Check it out.' }, field);
}

/** One that is spelt nearly the same, the only one that ends the same, or the only one that this change adds in its place. */
function likelyPath(
  { from, path, noun }: NamedPath,
  { layout, view, existedBefore }: ExpansionContext,
): string | undefined {
  const { byName, byParent } = pathsIn(layout)[noun === 'file' ? 'files' : 'folders'];
  // A generated artifact is not on the disk, and no path leads out of it.
  const isCandidate = (each: string): boolean =>
    !isWithin(path, each) && (view.list(from) !== undefined || isWithin(each, from));
  const endsAlike = (steps: number): string[] => {
    const tail = `/${path.split('/').slice(-steps).join('/')}`;
    return (byName.get(nameOf(path)) ?? []).filter((each) => each.endsWith(tail) && isCandidate(each));
  };
  // If the folder above is gone too, a last step such as `base` says nothing.
  const alike = (view.list(parentOf(path)) ? [1, 2, 3] : [2, 3]).map(endsAlike);
  const siblings = (byParent.get(parentOf(path)) ?? []).filter(isCandidate);
  const spelt = nearest(nameOf(path), siblings.map(nameOf));
  const added = existedBefore(path) ? siblings.filter((each) => !existedBefore(each)) : [];
  const moved = alike.map((all) => all.filter((each) => !existedBefore(each) && existedBefore(path)));
  return (
    siblings.find((each) => nameOf(each) === spelt) ??
    [...moved, added, ...alike].find(({ length }) => length === 1)?.[0]
  );
}

const pathsIn = memoize((layout: Layout) => {
  const indexed = (paths: readonly string[]): Record<'byName' | 'byParent', Map<string, string[]>> => ({
    byName: groupBy(paths, nameOf),
    byParent: groupBy(paths, parentOf),
  });
  const files = layout.files();
  const folders = new Set([...new Set(files.map(parentOf))].flatMap((folder) => [...ancestry(folder)]));
  return { files: indexed(files), folders: indexed([...folders]) };
});

/** From the field to the first of the files that it stands for. */
export function linkTo(deployer: SentObject, field: FieldPath, [first]: readonly string[]): Expansion {
  return { links: () => (first === undefined ? [] : [{ from: deployer.locate(field), to: startOf(first) }]) };
}
