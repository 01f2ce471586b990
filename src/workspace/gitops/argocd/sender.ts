// What the set that sends an Application tells of it.
import { memoize } from '../../../base';
import { valuesIn } from '../../../chart';
import { APPLICATION_SET, textAt } from '../../../kube';
import { sourcesOf } from '../../content';
import type { ApplySet } from '../../discovery/apply-set';
import { kustomizationOmitting } from '../../discovery/kustomization';
import { child, nameOf } from '../../io/paths';
import type { View } from '../../io/view';
import { type FieldLocator, inOwnFiles } from '../../render/generated';
import { viewOf } from '../../render/workdir';
import { fileOf, type SentObject } from '../deployer';
import { type Expansion, type ExpansionContext, unplayed } from '../expansion';
import { placesIn } from '../values';

const COMMENTED_ITEM = /^[ \t]*#[ \t#]*- +(?:\.\/)?(\S+)/gm;

/** An application is often retired by commenting its file out of a kustomization. Its folder may be long gone. */
export function retired(view: View, deployer: SentObject): Expansion | undefined {
  const root = kustomizationOmitting(view, deployer.set);
  const items = root === undefined ? [] : [...(view.source(root)?.text.matchAll(COMMENTED_ITEM) ?? [])];
  if (!items.some(([, name]) => name === nameOf(fileOf(deployer)))) return undefined;
  return unplayed(deployer, { reason: 'Its file is commented out of the kustomization.', advice: 'List it again.' });
}

/** The files, besides its own, whose edit may change an Application: values, patches and a generator's parameters. */
export function filesBehind({ set, origin }: SentObject, context: ExpansionContext): readonly string[] {
  const { view, layout } = context;
  if (set.deployer?.ref.kind === APPLICATION_SET) {
    const parameters = parameterFilesIn(set).get(origin.source) ?? [];
    return [...parameters, fileOf(set.deployer), ...filesBehind(set.deployer, context)];
  }
  if (set.type === 'kustomize') return set.files.filter((file) => layout.has(file) && layout.roleOf(file) === 'input');
  if (set.type !== 'helm') return [];
  const given = (set.values ?? []).filter((file) => view.entry(file));
  const above = set.deployer && given.length < (set.values?.length ?? 0) ? filesBehind(set.deployer, context) : [];
  const defaults = set.fetchedFrom ? (set.settingFiles ?? []) : [child(set.folder, 'values.yaml')];
  return [...defaults, ...given, ...above];
}

const parameterFilesIn = memoize(
  ({ workdir }: ApplySet) => new Map(workdir?.generated?.map(({ path, madeFrom }) => [path, madeFrom])),
);

/**
 * Where a chart prints a text into an Application, the place to edit is the value that holds it: the only one, or the
 * one in the entry after which the Application is named.
 */
export function throughValues(view: View, application: SentObject): SentObject {
  const { set, body, ref } = application;
  if (set.type !== 'helm') return application;
  const locate: FieldLocator = (path, part) => {
    const [at, text] = [application.locate(path, part), textAt(body, ...path)];
    const isPrinted = view.source(at.file)?.lineAt(at.range.start.line).includes('{{');
    if (text === '' || part === 'key' || !isPrinted) return at;
    const files = [...(set.values ?? []).toReversed(), child(set.folder, 'values.yaml')];
    for (const source of sourcesOf(viewOf(view, set.workdir), files)) {
      const all = [...placesIn(valuesIn(source), (entry) => isNamedAfter(ref.name, entry))];
      const places = all.filter(({ value }) => value === text);
      const [only, another] = places.length > 1 ? places.filter(({ isNamed }) => isNamed) : places;
      if (only && !another)
        return inOwnFiles(set.workdir, { file: source.id, range: source.rangeOf({ document: 0, path: only.path }) });
      if (places.length > 0) break;
    }
    return at;
  };
  return { ...application, locate };
}

/** As `web` and `prod-web` are after `web`. */
function isNamedAfter(name: string, entry: unknown): boolean {
  if (typeof entry !== 'string' || entry === '') return false;
  return name === entry || (/[-.]$/.test(name.slice(0, -entry.length)) && name.endsWith(entry));
}
