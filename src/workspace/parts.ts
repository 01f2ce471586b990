import type { Release } from '../kube';
import { Baselines } from './baseline/baselines';
import type { BaselineChoice } from './baseline/choice';
import { Commits } from './baseline/commits';
import { baselineSetFor } from './delivery';
import type { ApplySet } from './discovery/apply-set';
import { isIgnoredByGit, type Root } from './discovery/scan';
import { Clones } from './git/clones';
import { superprojectOf } from './git/repository';
import type { Host } from './io/host';
import { normalize, parentOf } from './io/paths';
import { type ProgramPaths, Programs } from './io/programs';
import { WorkingFiles } from './io/working-files';
import { PastFiles, type PastRepository } from './plan/past-files';
import { Player } from './player';
import { Project, ReusableParts } from './project';
import { Renderer } from './render/renderer';
import { Versions } from './version';

export interface WorkspaceOptions {
  readonly host: Host;
  /** There may be none: then each open buffer is a set by itself. */
  readonly roots: readonly (string | Root)[];
  /** Whether programs may run: git, Helm and Kustomize. */
  readonly trusted: boolean;
  readonly programs?: ProgramPaths;
  /** Overrides `.drydockrc`. */
  readonly baseline?: BaselineChoice;
  /** Overrides `.drydockrc` and a snapshot. */
  readonly kubernetes?: Release;
  readonly exact?: boolean;
  /** The releases of a chart that a cluster installs more often than this are unknown to its other sets. */
  readonly releasesSeenMax?: number;
  /** The files and folders that the user named, if any. They count even if they are ignored or oddly named. */
  readonly targets?: readonly string[];
  /** The folder whose `.drydockrc` holds for untitled buffers. */
  readonly home?: string;
  /** Called now and then during long work. It may throw `Cancelled`. */
  readonly checkpoint?: () => void;
}

/** Makes a workspace that of a baseline commit. Nothing has changed there, so some checks run only if they are asked for. */
export interface PastSource {
  readonly repositories: readonly PastRepository[];
  readonly present: Parts;
  /** Whether the set is also played as an upgrade onto itself. */
  readonly isReapplied: (set: ApplySet) => boolean;
  /** Whether the set's files that the present has edited get the checks of an edited file. */
  readonly mirrorsEdits: (set: ApplySet) => boolean;
}

/** Wires the parts of a workspace together, and tells each what a change outdates. */
export class Parts {
  readonly checkpoint: () => void;
  readonly programs: Programs;
  readonly files: WorkingFiles;
  readonly versions: Versions;
  readonly renderer: Renderer;
  readonly baselines: Baselines;
  readonly player: Player;
  readonly #commits: Commits;
  readonly #clones: Clones;
  readonly #chosenBaselines = new Map<string, BaselineChoice | undefined>();
  readonly #reusable = new ReusableParts();
  #project: Project | undefined;

  constructor(
    readonly options: WorkspaceOptions,
    private readonly onChange: () => void,
    past?: PastSource,
  ) {
    const { host, exact = false, releasesSeenMax = Infinity, targets = [], checkpoint = () => undefined } = options;
    const programs = new Programs(host, options.trusted, options.programs);
    const files = past ? new PastFiles(host, programs, past.repositories) : new WorkingFiles(host, programs);
    const project = (): Project => this.project;
    const choiceFor = (set: ApplySet): BaselineChoice | undefined =>
      this.#chosenBaselines.get(set.id) ?? options.baseline ?? baselineSetFor(set);
    const versions = new Versions(options.kubernetes, files, choiceFor);
    const renderer = new Renderer(
      programs,
      files,
      { clusterBefore: (set) => this.player.inputs.clusterBefore(set), versionOf: (set) => versions.of(set) },
      past?.present.renderer,
    );
    const workTree = {
      view: files,
      files: () => this.project.layout.files(),
      isGitIgnored: (file: string) => isIgnoredByGit(files, file),
      repositoryOf: (folder: string) => superprojectOf(files, folder, this.project.roots),
    };
    this.checkpoint = checkpoint;
    this.programs = programs;
    this.files = files;
    this.versions = versions;
    this.renderer = renderer;
    this.#commits = new Commits(programs, workTree, renderer, project);
    this.#clones = new Clones(programs, files);
    this.baselines = new Baselines(this.#commits, workTree, renderer, project, choiceFor, past?.isReapplied);
    this.player = new Player({
      ...{ programs, files, renderer, versions, baselines: this.baselines },
      ...{ project, exact, releasesSeenMax, targets, checkpoint },
      isBeingEdited: (file, set) =>
        past
          ? past.present.baselines.hasChanged(file, set) && past.mirrorsEdits(set)
          : files.buffers.has(file) || this.baselines.hasChanged(file, set),
    });
  }

  /** The workspace as it is until the next change. */
  get project(): Project {
    if (this.#project) return this.#project;
    const { roots, targets = [], baseline, home } = this.options;
    const scope = {
      roots: roots.map((root) => (typeof root === 'string' ? { folder: normalize(root) } : root)),
      targets,
      home,
      baselines: [baseline, ...this.#chosenBaselines.values()],
      checkpoint: this.checkpoint,
      cloneAt: this.#clones.at,
      isRecent: this.#clones.isRecent,
      existedBefore: (path: string) => this.#commits.over(path, baseline)?.revision.entry(path) !== undefined,
    };
    return (this.#project = new Project(this.files, this.renderer, scope, this.#reusable));
  }

  setBuffer(path: string, text: string | undefined): void {
    if (this.files.buffers.get(path) === text) return;
    const before = this.files.text(path);
    this.files.setBuffer(path, text);
    const after = this.files.text(path);
    // An open template is tried with its guards on.
    const isTemplate = path.includes('/templates/');
    const isUnfound = !this.#project?.scan.folders.has(parentOf(path));
    if (before !== after || isTemplate || isUnfound) this.#changed();
  }

  invalidate(paths: readonly string[] | undefined): void {
    this.files.invalidate(paths);
    if (paths?.some((path) => /\/\.git(?:\/|$)/.test(path)) ?? true) {
      this.#commits.forgetRefs();
      this.files.forgetIndexes();
      this.#clones.forget();
    }
    this.programs.forgetAbsent();
    if (!paths) this.player.inputs.forgetHelm();
    this.renderer.forgetFailures(paths === undefined);
    this.#changed();
  }

  chooseBaseline(setId: string, choice: BaselineChoice | undefined): void {
    this.#chosenBaselines.set(setId, choice);
    this.#changed();
  }

  #changed(): void {
    this.#project = undefined;
    this.player.forgetCharts();
    this.#commits.forgetChanges();
    this.onChange();
  }
}
