import { ensure } from '../kube/collections';
import type { Manifest } from '../kube/manifest';
import type { ImageRule } from '../cluster/behaviour';
import { parseScenario } from '../kubectl/scenario/parse';
import { hasManifestExtension } from '../manifest';
import type { BaselineChoice } from './baseline/choice';
import { imageRulesOf } from './config/cluster';
import { type Config, CONFIG_NAME, NO_CONFIG, readConfig } from './config/config';
import { sourcesOf } from './content';
import type { ApplySet } from './discovery/apply-set';
import { Layout } from './discovery/layout';
import { FILES_MAX, FOLDERS_MAX, type Root, type Scan, scan } from './discovery/scan';
import { type Diagnostic, notice, startOf } from './findings/diagnostic';
import { ancestry, child, isAbsolute, isAmong, isWithin, parentOf, relative } from './io/paths';
import type { WorkingFiles } from './io/working-files';

/** Only running Helm tells what a chart holds. */
const CHARTS_SEARCHED_MAX = 4;

export interface Scope {
  readonly roots: readonly Root[];
  readonly targets: readonly string[];
  readonly home?: string;
  readonly baselines: readonly (BaselineChoice | undefined)[];
  readonly checkpoint: () => void;
}

/** The workspace between two changes: its configuration, and which files make up which sets. */
export class Project {
  readonly scan: Scan;
  readonly layout: Layout;
  readonly #files: WorkingFiles;
  readonly #targets: ReadonlySet<string>;
  readonly #configs = new Map<string, Config>();
  #everything: readonly Manifest[] | undefined;

  /** `found` is an earlier scan that still holds. */
  constructor(files: WorkingFiles, { roots, targets, home, baselines, checkpoint }: Scope, found?: Scan) {
    this.#files = files;
    this.#targets = new Set(targets);
    this.scan = found ?? scan(files, roots, (file) => this.#configAt(file), checkpoint);
    const configFor = (folder: string): Config => this.configFor(isAbsolute(folder) ? folder : (home ?? folder));
    const configs = [
      ...new Set([...this.scan.configs.map(parentOf), ...roots.map(({ folder }) => folder)].map(configFor)),
    ];
    const choices = [
      ...baselines,
      ...configs.flatMap((config) => [config, ...config.sets].map(({ baseline }) => baseline)),
    ];
    const isOutside = (file: string): boolean =>
      !isAbsolute(file) || (hasManifestExtension(file) && !roots.some(({ folder }) => isWithin(file, folder)));
    const isUnfound = (target: string): boolean =>
      !files.list(target) && !this.scan.folders.get(parentOf(target))?.includes(target);
    this.layout = new Layout({
      view: files,
      roots,
      scan: this.scan,
      strays: [...new Set([...[...files.buffers.keys()].filter(isOutside), ...targets.filter(isUnfound)])],
      targets,
      snapshots: choices.flatMap((choice) => (choice?.type === 'snapshot' ? choice.file : [])),
      configs,
      configFor,
      checkpoint,
    });
  }

  /** The nearest `.drydockrc` at or above the folder. */
  configFor(folder: string): Config {
    const files = isAbsolute(folder) ? [...ancestry(folder)].map((each) => child(each, CONFIG_NAME)) : [];
    const nearest = files.find((file) => typeof this.#files.text(file) === 'string');
    return nearest === undefined ? NO_CONFIG : this.#configAt(nearest);
  }

  /** The manifests that are written outside the set, and those of the charts that are nearest to it. */
  elsewhere(set: ApplySet, render: (chart: ApplySet) => readonly Manifest[]): readonly Manifest[] {
    const { layout } = this;
    const isManifest = (file: string): boolean => layout.roleOf(file) === 'resource' || !layout.whySkipped(file);
    this.#everything ??= sourcesOf(this.#files, layout.files().filter(isManifest)).flatMap(
      ({ manifests }) => manifests,
    );
    const own = new Set(set.files);
    const stepsTo = ({ folder }: ApplySet): number => relative(set.folder, folder).split('/').length;
    const charts = layout.explicit.filter(({ type, folder }) => type === 'helm' && folder !== set.folder);
    const nearest = charts.sort((a, b) => stepsTo(a) - stepsTo(b)).slice(0, CHARTS_SEARCHED_MAX);
    return this.#everything.filter(({ origin }) => !own.has(origin.source)).concat(nearest.flatMap(render));
  }

  /** In the order of `.drydockrc`, where a set can name only those above it. */
  setsBefore({ config, declared }: ApplySet): ApplySet[] {
    const needed = new Set(declared?.after);
    for (const { name, after } of config.sets.toReversed()) {
      if (name !== undefined && needed.has(name)) for (const earlier of after) needed.add(earlier);
    }
    return this.layout.explicit.filter((set) => set.config === config && needed.has(set.declared?.name ?? ''));
  }

  setsAfter(set: ApplySet): ApplySet[] {
    const later = set.declared ? this.layout.explicit : [];
    return later.filter((other) => this.setsBefore(other).includes(set));
  }

  /** Those of the scenarios beside the set, then those of `.drydockrc`, which so have the last word. */
  imageRules({ folder, config }: ApplySet): ImageRule[] {
    const names = (this.#files.list(folder) ?? []).map(({ name }) => name).filter((name) => name.endsWith('.drydock'));
    const texts = names.sort().map((name) => this.#files.text(child(folder, name)));
    return [
      ...texts
        .flatMap((text) => (typeof text === 'string' ? imageRulesOf(parseScenario(text)) : []))
        .map(withoutFailure),
      ...config.imageRules,
    ];
  }

  /** What is wrong outside every set: bad settings, and what could not be read. */
  diagnostics(): Diagnostic[] {
    const { cutAt, unlisted } = this.scan;
    const cut = `The search for manifests stopped here, at Drydock's limit of ${FILES_MAX} files or ${FOLDERS_MAX} folders.`;
    const unread = this.layout.files().flatMap((file) => {
      const text = this.isAsked(file) ? this.#files.text(file) : '';
      const isNamed = this.#targets.has(file);
      // Large JSON is nearly always data.
      if (typeof text === 'string' || (!isNamed && text.reason === 'too-large' && file.endsWith('.json'))) return [];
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

  /** Whether the file is within the targets, if there are any. */
  isAsked(file: string): boolean {
    return isAmong(file, this.#targets);
  }

  #configAt(file: string): Config {
    return ensure(this.#configs, file, () => {
      const source = this.#files.source(file);
      return source ? readConfig(source, (path) => this.#files.entry(path) !== undefined) : NO_CONFIG;
    });
  }
}

/** A scenario that breaks an image asks what would happen, and does not say that it is broken. */
function withoutFailure({ glob, behaviour: { startsMs, stopsMs, runsMs } }: ImageRule): ImageRule {
  const times = Object.entries({ startsMs, stopsMs, runsMs }).filter(([, ms]) => ms !== undefined);
  return { glob, behaviour: Object.fromEntries(times) };
}
