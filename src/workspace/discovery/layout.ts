import { ensure } from '../../base';
import { comparePaths } from '../../manifest';
import type { Config, DeclaredSet } from '../config/config';
import { type ChartIndex, chartIndexOf } from '../helm/dependencies';
import { ancestry, byAncestry, child, isAbsolute, isAmong, nameOf, parentOf, relative } from '../io/paths';
import type { View } from '../io/view';
import { alternativesOf, type KeyedFile } from './alternatives';
import type { ApplySet, FileRole } from './apply-set';
import { CLASSIFICATION, CONFLICT_KEYS, IS_UNFINISHED, LOOKS_LIKE_MANIFEST } from './aspects';
import { borrowedBy, chartIn, isInstallable, isPartOf, ownFilesOf } from './chart';
import type { SkipReason } from './classify';
import { environmentsOf } from './environments';
import { firstDocumentOf } from './first-document';
import { kustomizationIn, type KustomizeTree, treeOf } from './kustomization';
import type { Root, Scan } from './scan';

export interface LayoutInput {
  readonly view: View;
  readonly roots: readonly Root[];
  readonly scan: Scan;
  /** Files to check although the scan did not find them: unsaved, outside every root, or named outright. */
  readonly standaloneFiles: readonly string[];
  /** What the user asked to check, where that is not everything. */
  readonly targets: ReadonlySet<string>;
  /** Files that serve as baselines. */
  readonly snapshots: readonly string[];
  readonly configs: readonly Config[];
  readonly configFor: (folder: string) => Config;
  readonly checkpoint: () => void;
}

const PATCH_NAME = /(?:^|[-_./])patch(?:es)?[-_./]/i;

/** Which files are applied together. A folder of plain manifests is read only once somebody asks about it. */
export class Layout {
  /** The sets that `.drydockrc` declares, then the other Kustomize roots and charts. */
  readonly explicit: ApplySet[] = [];
  /** The first of those. */
  readonly declared: readonly ApplySet[];
  /** The kustomizations of the Components that no other includes. Flux or Argo CD still may. */
  readonly looseComponents: readonly string[];
  /** Names a path to the user. */
  readonly labelOf: (path: string) => string;
  readonly #input: LayoutInput;
  readonly #trees = new Map<string, KustomizeTree>();
  /** The folders that have a kustomization. */
  readonly #kustomized = new Set<string>();
  readonly #roles = new Map<string, FileRole>();
  readonly #folderSets = new Map<string, ApplySet[]>();
  readonly #classifications = new Map<string, SkipReason | 'manifest'>();
  /** By folder. */
  readonly #holdsPatches = new Map<string, boolean>();
  readonly #standaloneFiles: ReadonlySet<string>;
  /** The files of declared sets of plain manifests. */
  readonly #declared = new Set<string>();
  /** The `Chart.yaml` of each folder whose chart is no part of another. */
  readonly #charts = new Map<string, string>();
  readonly #borrowed = new Map<string, ReturnType<typeof borrowedBy>>();
  #chartIndex: ChartIndex | undefined;
  #filesUnder: ReadonlyMap<string, readonly string[]> | undefined;

  constructor(input: LayoutInput) {
    this.#input = input;
    this.#standaloneFiles = new Set(input.standaloneFiles);
    this.labelOf = labeller(input.roots);
    const { view, scan } = input;
    for (const [folder, files] of scan.folders) {
      const outer = this.#chartOver(files[0] ?? folder);
      const chart = outer ?? chartIn(view, folder);
      if (chart !== undefined) this.#charts.set(parentOf(chart), chart);
      for (const file of files) if (chart !== undefined && isPartOf(chart, file)) this.#roles.set(file, 'input');
      const kustomization = outer === undefined ? kustomizationIn(view, folder) : undefined;
      if (kustomization !== undefined && files.includes(kustomization)) this.#treeOf(kustomization);
    }
    const charts = [...this.#charts.values()];
    const outermost = this.#outermostKustomizations();
    const isComponent = (file: string): boolean => firstDocumentOf(view, file).kind === 'Component';
    const roots = outermost.filter((file) => !isComponent(file));
    this.looseComponents = outermost.filter(isComponent);
    for (const config of input.configs)
      for (const [index, set] of config.sets.entries()) this.explicit.push(this.#declaredSet(set, index, config));
    this.declared = [...this.explicit];
    const declared = new Set(this.explicit.map(({ files }) => files[0]));
    const undeclared = (file: string): boolean => !declared.has(file);
    for (const root of roots.filter(undeclared)) this.explicit.push(this.#kustomizeSet(root));
    for (const chart of charts.filter(undeclared))
      if (isInstallable(view, chart)) this.explicit.push(...this.#setsOfChart(chart));
  }

  /** It lasts for as long as all that is read through this holds. */
  get view(): View {
    return this.#input.view;
  }

  /** Every file that was found. */
  files(): string[] {
    return [...[...this.#input.scan.folders.values()].flat(), ...this.#standaloneFiles];
  }

  has(file: string): boolean {
    return this.#standaloneFiles.has(file) || (this.#input.scan.folders.get(parentOf(file))?.includes(file) ?? false);
  }

  /** All that Helm reads to render the chart in a folder with these values files. */
  filesOfChart(folder: string, values: readonly string[]): Required<Pick<ApplySet, 'files' | 'borrowed'>> {
    const { view } = this.#input;
    const chart = child(folder, 'Chart.yaml');
    const { borrowed, files } = ensure(this.#borrowed, chart, () =>
      borrowedBy(view, chart, (this.#chartIndex ??= chartIndexOf(view, [...this.#charts.keys()]))),
    );
    return { files: [...new Set([...ownFilesOf(view, chart, values), ...values, ...files])], borrowed };
  }

  /** All sets, or those with a file within one of the paths. */
  sets(paths: readonly string[]): ApplySet[] {
    const [places, parents] = [new Set(paths), new Set(paths.map(parentOf))];
    const wanted = (file: string): boolean => isAmong(file, places);
    const folders = [...this.#input.scan.folders]
      .filter(([folder, files]) => wanted(folder) || (parents.has(folder) && files.some(wanted)))
      .map(([folder]) => folder);
    const standalone = [...this.#standaloneFiles].filter(
      (file) => wanted(file) && this.#isUndeclared(file) && !this.whySkipped(file),
    );
    return [
      ...this.explicit,
      ...folders.flatMap((folder) => ensure(this.#folderSets, folder, () => this.#setsIn(folder))),
      ...standalone.map((file) => ({ ...this.#set('plain', parentOf(file), [file], file), isStandalone: true })),
    ].filter(({ files }) => files.some(wanted));
  }

  roleOf(file: string): FileRole {
    const role = this.#roles.get(file);
    if (role) return role;
    const reason = this.#chartOver(file) === undefined ? this.whySkipped(file) : 'a template';
    return reason === undefined || reason === 'not a manifest' || reason === 'not readable' ? 'manifest' : 'input';
  }

  /** For a file that is in no set: the root file of the Component or library chart that it belongs to. */
  unusedParentOf(file: string): { type: 'component' | 'library'; file: string } | undefined {
    if (!this.#roles.has(file)) return undefined;
    const chart = this.#chartOver(file);
    if (chart !== undefined)
      return isInstallable(this.#input.view, chart) ? undefined : { type: 'library', file: chart };
    const [outermost] = [...this.#trees.values()]
      .filter(({ files }) => files.has(file))
      .sort((a, b) => b.files.size - a.files.size);
    const [root] = outermost?.kustomizations ?? [];
    return root === undefined ? undefined : { type: 'component', file: root };
  }

  /** Why a file is not checked as a plain manifest. */
  whySkipped(file: string): SkipReason | undefined {
    const classification = ensure(this.#classifications, file, () => this.#classify(file) ?? 'manifest');
    return classification === 'manifest' ? undefined : classification;
  }

  #classify(file: string): SkipReason | undefined {
    const { view, targets, checkpoint } = this.#input;
    checkpoint();
    if (this.#roles.has(file)) return 'not rendered';
    if (this.#input.snapshots.includes(file)) return 'a snapshot';
    const mightBeManifest = view.aspect(file, LOOKS_LIKE_MANIFEST);
    if (mightBeManifest === undefined) return 'not readable';
    const isNamed = targets.has(file);
    const found = isNamed || mightBeManifest ? view.aspect(file, CLASSIFICATION) : undefined;
    if (!found) return 'not a manifest';
    const reason = !isNamed && found.isSnapshot ? 'a snapshot' : found.reason;
    if (reason) return reason === 'not a manifest' && isNamed && found.isBroken ? undefined : reason;
    const folder = parentOf(file);
    if (this.#kustomized.has(folder) && this.#isUndeclared(file) && view.aspect(file, IS_UNFINISHED))
      return 'not used by any kustomization';
    const tail = file.slice(parentOf(folder).length) || file;
    const mayBePatch = PATCH_NAME.test(tail) || (this.#isUndeclared(file) && this.#liesAmongPatches(file));
    return mayBePatch && view.aspect(file, IS_UNFINISHED) ? 'a patch' : undefined;
  }

  #liesAmongPatches(file: string): boolean {
    const folder = parentOf(file);
    const isPatch = (each: string): boolean => {
      const found = this.#roles.get(each) === 'input' ? this.view.aspect(each, CLASSIFICATION) : undefined;
      return !!found && !found.reason;
    };
    return ensure(this.#holdsPatches, folder, () => this.#input.scan.folders.get(folder)?.some(isPatch) ?? false);
  }

  /** The outermost chart of which the file is a part. */
  #chartOver(file: string): string | undefined {
    if (this.#charts.size === 0) return undefined;
    const above = [...ancestry(file)].flatMap((folder) => this.#charts.get(folder) ?? []);
    return above.findLast((chart) => isPartOf(chart, file));
  }

  #isUndeclared(file: string): boolean {
    return !this.#declared.has(file);
  }

  #manifestFiles(files: readonly string[]): KeyedFile[] {
    return files.flatMap((file) => {
      const keys = this.whySkipped(file) ? undefined : this.view.aspect(file, CONFLICT_KEYS);
      return keys ? [[file, keys] as const] : [];
    });
  }

  #setsIn(folder: string): ApplySet[] {
    const files = this.#input.scan.folders.get(folder)?.filter((file) => this.#isUndeclared(file)) ?? [];
    return alternativesOf(this.#manifestFiles(files)).map((alternative, index) => {
      const set = this.#set('plain', folder, alternative.files);
      const name = nameOf(alternative.firstNewFile);
      return index === 0 ? set : { ...set, id: `${set.id}#${name}`, label: `${set.label} with ${name}` };
    });
  }

  #treeOf(kustomization: string): KustomizeTree {
    return ensure(this.#trees, kustomization, () => {
      this.#kustomized.add(parentOf(kustomization));
      const tree = treeOf(this.#input.view, kustomization);
      for (const file of tree.files) {
        if (tree.resources.has(file)) this.#roles.set(file, 'resource');
        else if (!this.#roles.has(file)) this.#roles.set(file, 'input');
      }
      return tree;
    });
  }

  /**
   * The kustomizations that no other includes. An included one is a root too if it is a target and its includer is not.
   */
  #outermostKustomizations(): string[] {
    const { targets } = this.#input;
    const isTargeted = (file: string): boolean => targets.size > 0 && isAmong(file, targets);
    const included = new Set<string>();
    for (const [file, { kustomizations }] of this.#trees) {
      for (const inner of kustomizations.slice(1)) {
        // Of two that include each other, one stays a root so that the cycle is reported.
        const isCycle = inner < file && this.#trees.get(inner)?.kustomizations.includes(file);
        if (!isCycle && (isTargeted(file) || !isTargeted(inner))) included.add(inner);
      }
    }
    return [...this.#trees.keys()].filter((file) => !included.has(file));
  }

  #kustomizeSet(root: string): ApplySet {
    return this.#set('kustomize', parentOf(root), [...this.#treeOf(root).files]);
  }

  /**
   * One set for each environment. The default values make a set only if the chart has no environment but its tests'.
   */
  #setsOfChart(chart: string): ApplySet[] {
    const under = (folder: string): readonly string[] => this.#foundUnder(folder);
    const environments = environmentsOf(this.#input.view, chart, under);
    const sets = environments.map(({ name, file, shared }) => {
      const set = this.#helmSet(chart, [...shared, file]);
      return { ...set, id: `${set.id}#${relative(set.folder, file)}`, label: `${set.label} (${name})` };
    });
    return environments.every(({ isTest }) => isTest)
      ? [{ ...this.#helmSet(chart), isBareDefaults: sets.length > 0 }, ...sets]
      : sets;
  }

  #helmSet(chart: string, values: readonly string[] = []): ApplySet {
    this.#charts.set(parentOf(chart), chart);
    for (const file of values) this.#roles.set(file, 'input');
    const { files, borrowed } = this.filesOfChart(parentOf(chart), values);
    return { ...this.#set('helm', parentOf(chart), files), values, borrowed };
  }

  #declaredSet(declared: DeclaredSet, index: number, config: Config): ApplySet {
    const { view } = this.#input;
    const [first = ''] = declared.paths;
    const [chart, root] = [chartIn(view, first), kustomizationIn(view, first)];
    const set = chart
      ? this.#helmSet(chart, declared.values)
      : root
        ? this.#kustomizeSet(root)
        : this.#declaredPlainSet(declared);
    const id = `${set.id}#${declared.name ?? index}`;
    return { ...set, id, label: declared.name ?? set.label, config, declared };
  }

  /** The files that `kubectl apply -R` would read for each path in turn. */
  #declaredPlainSet({ paths }: DeclaredSet): ApplySet {
    const { view } = this.#input;
    const files = paths.flatMap((path) => (view.list(path) ? this.#foundUnder(path) : path));
    for (const file of files) this.#declared.add(file);
    const [first = ''] = paths;
    const manifests = this.#manifestFiles([...new Set(files)]).map(([file]) => file);
    return this.#set('plain', view.list(first) ? first : parentOf(first), manifests);
  }

  #foundUnder(folder: string): readonly string[] {
    return (this.#filesUnder ??= byAncestry(this.files().sort(comparePaths), (file) => file)).get(folder) ?? [];
  }

  #set(type: ApplySet['type'], folder: string, files: readonly string[], named = folder): ApplySet {
    const config = this.#input.configFor(folder);
    return { id: `${type}:${named}`, label: this.labelOf(named), type, folder, files, config };
  }
}

/** Names a path from its root, and with the root's own name unless every other root lies within that one. */
function labeller(roots: readonly Root[]): (path: string) => string {
  const under = byAncestry(roots, ({ folder }) => folder);
  const folders = new Set(roots.map(({ folder }) => folder));
  return (path) => {
    if (!isAbsolute(path)) return path;
    const root = [...ancestry(path)].findLast((folder) => folders.has(folder));
    if (root === undefined || root === path) return nameOf(path);
    return relative(under.get(root)?.length === roots.length ? root : parentOf(root), path);
  };
}
