import { ensure } from '../base';
import { hasManifestExtension } from '../manifest';
import type { BaselineChoice } from './baseline/choice';
import { type Config, nearestConfigFile, NO_CONFIG, readConfig } from './config/config';
import type { ApplySet } from './discovery/apply-set';
import type { SkipReason } from './discovery/classify';
import { Layout } from './discovery/layout';
import { FILES_MAX, FOLDERS_MAX, isIgnoredByConfig, type Root, type Scan, scan } from './discovery/scan';
import { type Diagnostic, notice, startOf } from './findings/diagnostic';
import type { Clone } from './git/clones';
import { Fleet, touches } from './gitops/fleet';
import { isAbsolute, isAmong, isWithin, parentOf } from './io/paths';
import type { View } from './io/view';
import type { WorkingFiles } from './io/working-files';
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
  readonly existedBefore: (path: string) => boolean;
}

export interface Coverage {
  readonly checked: readonly string[];
  readonly skipped: readonly { readonly file: string; readonly reason: SkipReason }[];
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
  readonly #configs = new Map<string, Config>();

  /** `found` is an earlier scan that is still valid. */
  constructor(files: WorkingFiles, renderer: Renderer, scope: ProjectOptions, found?: Scan) {
    const { roots, targets, home, baselines, checkpoint } = scope;
    this.#files = files;
    this.#renderer = renderer;
    this.#options = scope;
    this.roots = roots;
    this.#targets = new Set(targets);
    this.scan = found ?? scan(files, roots, (file) => this.#configAt(file), checkpoint);
    const configFor = (folder: string): Config => this.configFor(isAbsolute(folder) ? folder : (home ?? folder));
    const configs = [
      ...new Set([...this.scan.configs.map(parentOf), ...roots.map(({ folder }) => folder)].map(configFor)),
    ];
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
    this.layout = new Layout({
      view: files,
      roots,
      scan: this.scan,
      standaloneFiles: [...new Set([...[...files.buffers.keys()].filter(isOutside), ...targets.filter(isUnfound)])],
      targets: this.#targets,
      snapshots: choices.flatMap((choice) => (choice?.type === 'snapshot' ? choice.file : [])),
      configs,
      configFor,
      checkpoint,
    });
    this.neighbours = new Neighbours(this.layout, files, renderer);
    this.unlisted = new UnlistedFiles({ view: files, layout: this.layout, roots }, () => this.fleet);
  }

  /** What Flux and Argo CD deploy. Finding it out renders the sets that hold their objects. */
  get fleet(): Fleet {
    if (this.#fleet) return this.#fleet;
    this.#isFindingFleet = true;
    try {
      return (this.#fleet = this.fleetOf(this.#files, this.#renderer, this.layout));
    } finally {
      this.#isFindingFleet = false;
    }
  }

  get isFindingFleet(): boolean {
    return this.#isFindingFleet;
  }

  /** Every set, or those with a file within one of the paths. What a deployer deploys is not also a set by itself. */
  sets(paths: readonly string[]): ApplySet[] {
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

  fleetOf(view: View, renderer: Renderer, layout = this.layoutOf(view, this.#allConfigs)): Fleet {
    const { roots, cloneAt, existedBefore, checkpoint } = this.#options;
    return new Fleet({
      ...{ view, layout, roots, cloneAt, existedBefore, checkpoint, renderer },
      contentOf: (set) => renderer.contentOf(set),
      configFor: (folder) => this.configFor(folder),
      isIgnored: (path) => this.scan.ignored.some((each) => isWithin(path, each)),
    });
  }

  /** The sets in another version of the files, such as a commit, under the present settings. */
  layoutOf(view: View, configs: readonly Config[] = []): Layout {
    const { roots, checkpoint } = this.#options;
    const configFor = (folder: string): Config => this.configFor(folder);
    const found = scan(view, roots, (file) => this.#configAt(file), checkpoint);
    const nothingNamed = { standaloneFiles: [], targets: new Set<string>(), snapshots: [] };
    return new Layout({ view, roots, scan: found, configFor, checkpoint, configs, ...nothingNamed });
  }

  /** The nearest `.drydockrc` at or above the folder. */
  configFor(folder: string): Config {
    const nearest = nearestConfigFile(this.#files, folder);
    return nearest === undefined ? NO_CONFIG : this.#configAt(nearest);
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

  /** What is wrong outside every set: bad settings, and what could not be read. */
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
    return [
      ...[...this.#configs.values()].flatMap(({ diagnostics }) => diagnostics),
      ...unread,
      ...unlisted.map((folder) =>
        notice('unreadable', 'warning', 'This folder cannot be listed, so it was not checked.', startOf(folder)),
      ),
      ...(cutAt === undefined ? [] : [notice('input-limit', 'warning', cut, startOf(cutAt))]),
    ];
  }

  isIgnored(path: string): boolean {
    return isIgnoredByConfig(this.#files, path, (file) => this.#configAt(file));
  }

  /** Whether the file is within the targets, if there are any. */
  isTargeted(file: string): boolean {
    return isAmong(file, this.#targets);
  }

  #configAt(file: string): Config {
    return ensure(this.#configs, file, () => {
      const source = this.#files.source(file);
      if (source) return readConfig(source, (path) => this.#files.entry(path) !== undefined);
      const text = this.#files.text(file);
      if (typeof text === 'string' || text.reason === 'missing') return NO_CONFIG;
      const unread = notice('unreadable', 'warning', `These settings do not hold: ${text.message}.`, startOf(file));
      return { ...NO_CONFIG, diagnostics: [unread] };
    });
  }
}
