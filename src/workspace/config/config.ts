import { RULES } from '../../analysis';
import { code, type JsonObject } from '../../base';
import type { ImageRule } from '../../cluster';
import { APPLY_MEANINGS, APPLY_VALUES, type Delivery } from '../../delivery';
import type { ObjectRef, Release } from '../../kube';
import type { Source } from '../../manifest';
import { type BaselineChoice, parseBaseline } from '../baseline/choice';
import { type Diagnostic, FILE_RULES, fromProblem, notice } from '../findings/diagnostic';
import type { RuleLevels } from '../findings/policy';
import { ancestry, child, isAbsolute, parentOf, resolve } from '../io/paths';
import type { View } from '../io/view';
import { readAssumption, readExisting, readNodes, readVersion } from './cluster';
import { type SettingError, Setting } from './setting';

export const CONFIG_NAME = '.drydockrc';

/** How a set is applied. A set's own settings override those at the top of the file. */
export interface ApplyOptions extends Partial<Delivery> {
  readonly baseline?: BaselineChoice;
  readonly kubernetes?: Release;
}

/** The version of the cluster that all within a file or folder goes to. */
export interface VersionScope {
  readonly path: string;
  readonly kubernetes: Release;
}

export interface DeclaredSet extends ApplyOptions {
  readonly name?: string;
  /** Files and folders of plain manifests, in order, or one Kustomize root or chart. */
  readonly paths: readonly string[];
  readonly release?: string;
  readonly values: readonly string[];
  /** The names of the sets that are applied first. */
  readonly after: readonly string[];
}

export interface Config extends ApplyOptions {
  readonly sets: readonly DeclaredSet[];
  /** The innermost comes first. */
  readonly versions: readonly VersionScope[];
  readonly nodes?: readonly JsonObject[];
  readonly imageRules: readonly ImageRule[];
  readonly existing: readonly ObjectRef[];
  /** Patterns as in `.gitignore`. */
  readonly ignore: readonly string[];
  readonly rules: RuleLevels;
  readonly diagnostics: readonly Diagnostic[];
}

export const NO_CONFIG: Config = {
  sets: [],
  versions: [],
  imageRules: [],
  existing: [],
  ignore: [],
  rules: {},
  diagnostics: [],
};

const APPLY_OPTIONS = ['namespace', 'apply', 'prune', 'baseline', 'kubernetes'] as const;
export const RELEASE_NAME = /^[a-z0-9]([a-z0-9.-]{0,51}[a-z0-9])?$/;
const DNS_LABEL = /^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$/;

/** The nearest `.drydockrc` at or above a folder, even if it cannot be read. */
export function nearestConfigFile(view: View, folder: string): string | undefined {
  const files = isAbsolute(folder) ? [...ancestry(folder)].map((each) => child(each, CONFIG_NAME)) : [];
  return files.find((file) => {
    const text = view.text(file);
    return typeof text === 'string' || (text.reason !== 'missing' && view.entry(file)?.isFolder === false);
  });
}

/** A bad setting is reported and left out; the others hold. `exists` is how paths are checked, where they can be. */
export function readConfig(source: Source, exists: (path: string) => boolean = () => true): Config {
  const folder = parentOf(source.id);
  const errors: SettingError[] = [];
  const field = new Setting(source.sections[0]?.document.value, [], errors).fields([
    ...APPLY_OPTIONS,
    ...(['$schema', 'sets', 'nodes', 'assume', 'existing', 'ignore', 'rules'] as const),
  ]);
  const readPath = (setting: Setting): string | undefined => {
    const written = setting.text('a path');
    if (written === undefined) return undefined;
    if (exists(resolve(folder, written))) return resolve(folder, written);
    setting.report(`There is no ${code(written)}. Paths are relative to this file.`);
    return undefined;
  };
  const names = new Set<string>();
  const options = readApplyOptions(field, folder);
  const entries = field('sets').each((set) => readSet(set, folder, readPath, names));
  const scopes = entries.filter((entry) => onlyGivesVersion(entry, entries));
  const config = {
    ...options,
    sets: entries.filter((entry) => !scopes.includes(entry)),
    versions: [...scopes, { ...options, paths: [folder] }]
      .flatMap(({ paths, kubernetes }) => (kubernetes ? paths.map((path) => ({ path, kubernetes })) : []))
      .sort((a, b) => b.path.length - a.path.length),
    nodes: readNodes(field('nodes')),
    imageRules: field('assume').each(readAssumption),
    existing: field('existing').each(readExisting),
    ignore: field('ignore').each((pattern) => pattern.text('a pattern as in `.gitignore`')),
    rules: readRules(field('rules')),
  };
  const diagnostics = [
    ...source.problems.filter(({ rule }) => rule !== 'not-an-object').map((problem) => fromProblem(source, problem)),
    ...errors.map(({ message, ...place }) =>
      notice('bad-setting', 'error', message, { file: source.id, range: source.rangeOf({ ...place, document: 0 }) }),
    ),
  ];
  return { ...config, diagnostics };
}

/**
 * Such an entry declares no set, so what is in its folder is still deployed as Flux or Argo CD say. A path that is listed
 * twice does declare two, to be played on both versions.
 */
function onlyGivesVersion(entry: DeclaredSet, entries: readonly DeclaredSet[]): boolean {
  const { kubernetes, paths, values, after, ...others } = entry;
  const isListedOnce = entries.every((other) => other === entry || other.paths[0] !== paths[0]);
  const isBare =
    values.length + after.length === 0 && Object.values<unknown>(others).every((each) => each === undefined);
  return !!kubernetes && paths.length === 1 && isBare && isListedOnce;
}

function readRules(setting: Setting): RuleLevels {
  const names = [...RULES.map(({ name }) => name), ...FILE_RULES];
  const field = setting.fields(names);
  return Object.fromEntries(
    names.flatMap((name) => {
      const level = field(name).oneOf(['off', 'information', 'warning', 'error'] as const);
      return level ? [[name, level] as const] : [];
    }),
  );
}

function readApplyOptions(field: (name: (typeof APPLY_OPTIONS)[number]) => Setting, folder: string): ApplyOptions {
  const namespace = field('namespace').text("a namespace's name", DNS_LABEL);
  const apply = field('apply').oneOf(APPLY_VALUES);
  return {
    namespace,
    ...(apply && APPLY_MEANINGS[apply]),
    prune: field('prune').flag(),
    kubernetes: readVersion(field('kubernetes')),
    baseline: field('baseline').read('`empty`, `git:REF` or the path of a snapshot', (value) =>
      typeof value === 'string' ? parseBaseline(value, folder) : undefined,
    ),
  };
}

/** `names` holds the names of the sets above. `after` may name only those, so the order has no cycle. */
function readSet(
  setting: Setting,
  folder: string,
  readPath: (path: Setting) => string | undefined,
  names: Set<string>,
): DeclaredSet | undefined {
  const field = setting.fields([...APPLY_OPTIONS, 'name', 'path', 'release', 'values', 'after']);
  const set = {
    ...readApplyOptions(field, folder),
    name: field('name').text(),
    paths: field('path').each(readPath),
    release: field('release').text("a Helm release's name", RELEASE_NAME),
    values: field('values').each(readPath),
    after: field('after').each((name) =>
      name.read('the name of a set above', (value) =>
        typeof value === 'string' && names.has(value) ? value : undefined,
      ),
    ),
  };
  if (field('path').value === undefined) setting.report('A set needs a `path`.');
  if (set.name !== undefined && names.has(set.name)) {
    field('name').report('A set above has this name already.');
    return undefined;
  }
  if (set.name !== undefined) names.add(set.name);
  return set.paths.length > 0 ? set : undefined;
}
