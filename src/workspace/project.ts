import { ensure } from '../base';
import { hasManifestExtension } from '../manifest';
import type { BaselineChoice } from './baseline/choice';
import type { Config } from './config/config';
import type { ApplySet } from './discovery/apply-set';
import type { SkipReason } from './discovery/classify';
import { Layout } from './discovery/layout';
import { FILES_MAX, FOLDERS_MAX, type Root, type Scan } from './discovery/scan';
import { Settings } from './discovery/settings';
import { type Diagnostic, notice, startOf } from './findings/diagnostic';
import type { Clone } from './git/clones';
import { Fleet, touches } from './gitops/fleet';
import { isAbsolute, isAmong, isWithin } from './io/paths';
import { type Reads, Reusable } from './io/reusable';
import type { View } from './io/view';
import type { WorkingFiles } from './io/working-files';
import { mistakesInComponent } from './kustomize/unincluded';
import { Neighbours } from './neighbours';
import { isLargeJson, type NotSimulated, unplayedAmong } from './not-simulated';
import type { Renderer } from './render/renderer';
import { UnlistedFiles } from './unlisted';

export interface ProjectOptions {
  readonly roots: readonly Root[];
  readonly targets: readonly string[];
  readonly home?: string;
  readonly baselines: readonly (BaselineChoice | undefined)[];
  readonly checkpoint: () => void;
  readonly cloneAt: (top: string) => Clone;
  readonly isRecent: (file: string) => boolean;
  readonly existedBefore: (path: string) => boolean;
}

export interface Coverage {
  readonly checked: readonly string[];
  readonly skipped: readonly { readonly file: string; readonly reason: SkipReason }[];
}

/** What each project takes over from the one before it, as far as the change leaves it alone. */
export class ReusableParts {
  readonly settings = new Reusable<Settings>();
  readonly layout = new Reusable<Layout>();
  readonly fleet = new Reusable<Fleet>();
  /** By the files of a commit. */
  readonly pastFleets = new WeakMap<View, Reusable<Fleet>>();
}

/** The workspace between two changes: its configuration, and which files make up which sets. */
export class Project {
  readonly scan: Scan;
  readonly roots: readonly Root[];
  readonly layout: Layout;
  readonly neighbours: Neighbours;
  readonly unlisted: UnlistedFiles;
  /** Whether some setting or snapshot may give a set a version of Kubernetes. */
  readonly mayGiveVersions: boolean;
  readonly #files: WorkingFiles;
  readonly #options: ProjectOptions;
  readonly #renderer: Renderer;
  readonly #allConfigs: readonly Config[];
  #fleet: Fleet | undefined;
  #isFindingFleet = false;
  #renderedSets: readonly ApplySet[] | undefined;
  readonly #targets: ReadonlySet<string>;
  /** By the paths that were asked about. An editor asks many times for each open file. */
  readonly #sets = new Map<string, readonly ApplySet[]>();
  readonly #settings: Settings;
  readonly #reusable: ReusableParts;

  /** Projects that share `reusable` must have the same files, renderer, roots, targets and home. */
  constructor(files: WorkingFiles, renderer: Renderer, scope: ProjectOptions, reusable: ReusableParts) {
    const { roots, targets, home, baselines, checkpoint } = scope;
    this.#files = files;
    this.#renderer = renderer;
    this.#options = scope;
    this.roots = roots;
    this.#targets = new Set(targets);
    this.#reusable = reusable;
    const settings = reusable.settings.get([], (reads) => new Settings(reads.of(files), roots, checkpoint));
    this.#settings = settings;
    this.scan = settings.scan;
    const configFor = (folder: string): Config => settings.configFor(isAbsolute(folder) ? folder : (home ?? folder));
    const configs = [...new Set(settings.folders.map(configFor))];
    this.#allConfigs = configs;
    const choices = [
      ...baselines,
      ...configs.flatMap((config) => [config, ...config.sets].map(({ baseline }) => baseline)),
    ];
    this.mayGiveVersions =
      choices.some((choice) => choice?.type === 'snapshot') ||
      configs.some(({ versions, sets }) => versions.length > 0 || sets.some(({ kubernetes }) => kubernetes));
    const isOutside = (file: string): boolean =>
      !isAbsolute(file) || (hasManifestExtension(file) && !roots.some(({ folder }) => isWithin(file, folder)));
    const scanned = new Set(targets.length > 0 ? [...this.scan.folders.values()].flat() : []);
    const isUnfound = (target: string): boolean => !scanned.has(target) && !files.list(target);
    const named = {
      standaloneFiles: [...new Set([...[...files.buffers.keys()].filter(isOutside), ...targets.filter(isUnfound)])],
      snapshots: choices.flatMap((choice) => (choice?.type === 'snapshot' ? choice.file : [])),
    };
    const input = { ...named, roots, scan: this.scan, targets: this.#targets, configs, configFor, checkpoint };
    this.layout = reusable.layout.get(
      [settings, JSON.stringify(named)],
      (reads) => new Layout({ ...input, view: reads.of(files) }),
    );
    this.neighbours = new Neighbours(this.layout, files, renderer);
    this.unlisted = new UnlistedFiles(
      { view: files, layout: this.layout, roots },
      () => this.fleet,
      this.#options.isRecent,
    );
  }

  /** What Flux and Argo CD deploy. Finding it out renders the sets that hold their objects. */
  get fleet(): Fleet {
    if (this.#fleet) return this.#fleet;
    this.#isFindingFleet = true;
    try {
      const find = (reads: Reads): Fleet => this.#findFleet(reads.of(this.#files), this.#renderer, reads, this.layout);
      return (this.#fleet = this.#reusable.fleet.get([this.layout], find, (fleet) => fleet.refresh()));
    } finally {
      this.#isFindingFleet = false;
    }
  }

  get isFindingFleet(): boolean {
    return this.#isFindingFleet;
  }

  /** Every set, or those with a file within one of the paths. What a deployer deploys is not also a set by itself. */
  sets(paths: readonly string[]): readonly ApplySet[] {
    return ensure(this.#sets, paths.join('\0'), () => this.#findSets(paths));
  }

  #findSets(paths: readonly string[]): ApplySet[] {
    const { fleet } = this;
    const places = new Set(paths);
    const left = this.layout.sets(paths).flatMap((set) => fleet.undeployed(set) ?? []);
    const found = [...left.filter((set) => touches(set, places)), ...fleet.setsWithin(paths)];
    const ids = new Set(found.map(({ id }) => id));
    return [...found, ...fleet.sendersReading(places).filter(({ id }) => !ids.has(id))];
  }

  /** Those that a program may render, and those that are declared. */
  get renderedSets(): readonly ApplySet[] {
    const { fleet } = this;
    return (this.#renderedSets ??= [
      ...this.layout.explicit.flatMap((set) => fleet.undeployed(set) ?? []),
      ...fleet.sets,
    ]);
  }

  /** What is deployed from another version of the files, such as a commit, under the present settings. */
  fleetOf(files: View, renderer: Renderer): Fleet {
    const find = (reads: Reads): Fleet => {
      const view = reads.of(files);
      return this.#findFleet(view, renderer, reads, this.layoutOf(view, this.#allConfigs));
    };
    const known = ensure(this.#reusable.pastFleets, files, () => new Reusable());
    return known.get([this.#settings, renderer], find, (fleet) => fleet.refresh());
  }

  #findFleet(view: View, renderer: Renderer, reads: Reads, layout: Layout): Fleet {
    const { roots, cloneAt, existedBefore, checkpoint } = this.#options;
    const { configFor, scan } = this.#settings;
    return new Fleet({
      ...{ view, layout, roots, checkpoint, renderer, configFor },
      cloneAt: reads.noted(cloneAt),
      existedBefore: reads.noted(existedBefore),
      isIgnored: (path) => scan.ignored.some((each) => isWithin(path, each)),
    });
  }

  /** The sets in another version of the files, such as a commit, under the present settings. */
  layoutOf(view: View, configs: readonly Config[] = []): Layout {
    const { roots, checkpoint } = this.#options;
    const [{ configFor }, found] = [this.#settings, this.#settings.scanOf(view)];
    const nothingNamed = { standaloneFiles: [], targets: new Set<string>(), snapshots: [] };
    return new Layout({ view, roots, scan: found, configFor, checkpoint, configs, ...nothingNamed });
  }

  /** The nearest `.drydockrc` at or above the folder. */
  configFor(folder: string): Config {
    return this.#settings.configFor(folder);
  }

  coverage(sets: readonly ApplySet[], within: string | undefined): Coverage {
    const covered = new Set(sets.flatMap(({ files }) => files));
    const files = this.layout.files().filter((file) => within === undefined || isWithin(file, within));
    return {
      checked: files.filter((file) => covered.has(file)),
      skipped: files
        .filter((file) => !covered.has(file) && this.isTargeted(file))
        .map((file) => ({ file, reason: this.layout.whySkipped(file) ?? 'not run' })),
    };
  }

  /** The files that look meant for deployment but are in no set, optionally only those `within` a path. */
  unplayedFiles(within: string | undefined): NotSimulated[] {
    const paths = within === undefined ? [...this.#targets] : [within];
    const { skipped } = this.coverage(this.sets(paths), within);
    const expansions = this.fleet.clusters.flatMap((cluster) => [...cluster.expansions.values()]);
    const used = new Set(expansions.flatMap(({ reads = [] }) => reads));
    return unplayedAmong(
      skipped.map(({ file }) => file).filter((file) => used.size === 0 || !isAmong(file, used)),
      this.layout,
      this.#files,
    );
  }

  /** What is wrong outside every set: bad settings, what could not be read, and Components that nothing includes. */
  diagnostics(): Diagnostic[] {
    const { cutAt, unlisted } = this.scan;
    const cut = `The search for manifests stopped here, at Drydock's limit of ${FILES_MAX} files or ${FOLDERS_MAX} folders.`;
    const unread = this.layout.files().flatMap((file) => {
      const text = this.isTargeted(file) ? this.#files.text(file) : '';
      const isNamed = this.#targets.has(file);
      if (typeof text === 'string' || (!isNamed && isLargeJson(this.#files, file))) return [];
      const rule = text.reason === 'too-large' ? 'input-limit' : 'unreadable';
      return notice(rule, isNamed ? 'error' : 'warning', `This file was not checked: ${text.message}.`, startOf(file));
    });
    const unincluded = this.layout.looseComponents.flatMap((file) => {
      const found = this.isTargeted(file) ? mistakesInComponent(this.#files, file) : [];
      return found.length > 0 && this.sets([file]).length === 0 ? found : [];
    });
    return [
      ...this.#settings.diagnostics(),
      ...unincluded,
      ...unread,
      ...unlisted.map((folder) =>
        notice('unreadable', 'warning', 'This folder cannot be listed, so it was not checked.', startOf(folder)),
      ),
      ...(cutAt === undefined ? [] : [notice('input-limit', 'warning', cut, startOf(cutAt))]),
    ];
  }

  isIgnored(path: string): boolean {
    return this.#settings.isIgnored(path);
  }

  /** Whether the file is within the targets, if there are any. */
  isTargeted(file: string): boolean {
    return isAmong(file, this.#targets);
  }
}
