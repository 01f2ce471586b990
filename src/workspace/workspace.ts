import type { Baseline, Plan } from '../analysis';
import { ensure } from '../kube/collections';
import type { Manifest } from '../kube/manifest';
import { code } from '../kube/wording';
import { objectAt, writtenRefOf } from '../kube/written';
import { OBJECTS_MAX, type Source } from '../manifest';
import { Baselines } from './baseline/baselines';
import type { BaselineChoice } from './baseline/choice';
import { isInRevision } from './baseline/revision';
import { CONFIG_NAME } from './config/config';
import { anchorOf, NO_TRACE, type Trace } from './content';
import type { ApplySet } from './discovery/apply-set';
import type { SkipReason } from './discovery/classify';
import type { Root, Scan } from './discovery/scan';
import { Cancelled, WorkspaceError } from './errors';
import type { FileContext } from './findings/check-text';
import { type Diagnostic, distinct, notice } from './findings/diagnostic';

import { diagnosticOf, textEditsOf } from './findings/locate';
import { restsOnStandIn, withStandIns } from './findings/placeholders';
import { applyPolicy } from './findings/policy';
import { isNamespaced, withMetadata } from './identity';
import type { Host } from './io/host';
import { isWithin, nameOf, normalize, parentOf } from './io/paths';
import { type ProgramPaths, Programs } from './io/programs';
import { WorkingFiles } from './io/working-files';
import { baselineSetFor, deliveryOf, isDeliveryDeclared } from './manner';
import { Project } from './project';
import { Renderer } from './render/renderer';
import { playFile, type ScenarioResult } from './scenario';
import { editor, locator, play, type Played, type SetResult } from './set-result';

export interface WorkspaceOptions {
  readonly host: Host;
  /** There may be none: then each open buffer is a set by itself. */
  readonly roots: readonly (string | Root)[];
  /** Whether programs may run: git, Helm and Kustomize. */
  readonly trusted: boolean;
  readonly programs?: ProgramPaths;
  /** Overrides `.drydockrc`. */
  readonly baseline?: BaselineChoice;
  readonly exact?: boolean;
  /** The files and folders that the user named, if any. They count even if they are ignored or oddly named. */
  readonly targets?: readonly string[];
  /** The folder whose `.drydockrc` holds for untitled buffers. */
  readonly home?: string;
  /** Called now and then during long work. It may throw `Cancelled`. */
  readonly checkpoint?: () => void;
}

export interface Coverage {
  readonly checked: readonly string[];
  readonly skipped: readonly { readonly file: string; readonly reason: SkipReason }[];
}

/** What is applied together, onto what, and what comes of it. It works only when asked, and remembers its answers. */
export class Workspace {
  readonly #options: WorkspaceOptions;
  readonly #checkpoint: () => void;
  readonly #programs: Programs;
  readonly #files: WorkingFiles;
  readonly #renderer: Renderer;
  readonly #baselines: Baselines;
  readonly #chosenBaselines = new Map<string, BaselineChoice | undefined>();
  /** The latest choice comes first. */
  #chosenSets: string[] = [];
  readonly #played = new Map<string, Played>();
  readonly #results = new Map<string, SetResult>();
  readonly #scenarios = new Map<string, ScenarioResult>();
  #scan: Scan | undefined;
  #current: Project | undefined;

  constructor(options: WorkspaceOptions) {
    this.#programs = new Programs(options.host, options.trusted, options.programs);
    this.#options = options;
    this.#checkpoint = options.checkpoint ?? (() => undefined);
    this.#files = new WorkingFiles(options.host);
    this.#renderer = new Renderer(this.#programs, this.#files);
    this.#baselines = new Baselines(this.#programs, this.#files, this.#renderer);
  }

  /** Lays an editor's text over a file, or lifts it. A name that is no absolute path is an untitled buffer. */
  setBuffer(name: string, text: string | undefined): void {
    const path = normalize(name);
    if (this.#files.buffers.get(path) === text) return;
    const before = this.#files.text(path);
    this.#files.setBuffer(path, text);
    const after = this.#files.text(path);
    if (typeof before !== typeof after || [CONFIG_NAME, '.gitignore'].includes(nameOf(path))) this.#scan = undefined;
    if (before !== after || !this.#scan?.folders.has(parentOf(path))) this.#changed();
  }

  /** For files or folders that were created, changed or deleted. Anything under `.git` means that refs may have moved. */
  invalidate(paths?: readonly string[]): void {
    const changed = paths?.map(normalize);
    this.#files.invalidate(changed);
    if (changed?.some((path) => /\/\.git(?:\/|$)/.test(path)) ?? true) this.#baselines.forgetCommits();
    this.#renderer.forgetFailures();
    this.#scan = undefined;
    this.#changed();
  }

  /** Every set, or those that have a file at or under one of the paths. */
  sets(...paths: readonly string[]): ApplySet[] {
    return this.#project.layout.sets(paths.map(normalize));
  }

  /** Of the sets that a file belongs to, the one that was chosen last, or else the first. */
  activeSet(file: string): ApplySet | undefined {
    const sets = this.sets(file);
    return this.#chosenSets.map((chosen) => sets.find(({ id }) => id === chosen)).find(Boolean) ?? sets[0];
  }

  chooseSet(id: string): void {
    this.#chosenSets = [id, ...this.#chosenSets.filter((other) => other !== id)];
  }

  /** Overrides the options and `.drydockrc` for one set, or stops doing so. */
  chooseBaseline(setId: string, choice: BaselineChoice | undefined): void {
    this.#chosenBaselines.set(setId, choice);
    this.#changed();
  }

  /** It throws a `WorkspaceError` if the baseline cannot be had. */
  baselineOf(set: ApplySet): Baseline {
    return this.#baselines.of(set, this.#choiceFor(set), () => this.#project.layout.files());
  }

  /** A fault costs only this result, and is one of its diagnostics. */
  check(set: ApplySet): SetResult {
    return ensure(this.#results, set.id, () => {
      try {
        return this.#check(set);
      } catch (error) {
        if (error instanceof Cancelled) throw error;
        const cause = error instanceof Error ? error.message : String(error);
        const message = `${code(set.label)} was not checked, because of a fault in Drydock: ${cause}`;
        return this.#resultOf(set, NO_TRACE, [notice('internal-fault', 'warning', message, anchorOf(set))]);
      }
    });
  }

  /** Those that belong to no set: bad settings, and files that cannot be read. */
  diagnostics(): Diagnostic[] {
    const project = this.#project;
    return project
      .diagnostics()
      .flatMap((each) => applyPolicy([each], project.configFor(parentOf(each.file)).rules, () => undefined));
  }

  /** What `checkSource` needs to know of a file. */
  contextOf(name: string): FileContext {
    const file = normalize(name);
    return { role: this.#project.layout.roleOf(file), rules: this.#project.configFor(parentOf(file)).rules };
  }

  /** Which YAML and JSON files, of all or of those `within` a path, these results cover, and why each other one was skipped. */
  coverage(results: readonly SetResult[], within?: string): Coverage {
    const covered = new Set(results.flatMap(({ set, simulation }) => (simulation ? set.files : [])));
    const files = this.#project.layout
      .files()
      .filter((file) => within === undefined || isWithin(file, normalize(within)));
    return {
      checked: files.filter((file) => covered.has(file)),
      skipped: files
        .filter((file) => !covered.has(file) && this.#project.isAsked(file))
        .map((file) => ({ file, reason: this.#project.layout.whySkipped(file) ?? 'not run' })),
    };
  }

  sourceOf(file: string): Source | undefined {
    return this.#files.source(normalize(file));
  }

  /** Plays a `.drydock` file, or this text in its place. Nothing, if there is no such file. */
  playScenario(name: string, replacement?: string): ScenarioResult | undefined {
    const file = normalize(name);
    const text = replacement ?? this.#files.text(file);
    if (typeof text !== 'string') return undefined;
    const known = this.#scenarios.get(file);
    if (known?.text === text) return known;
    const result = playFile(this.#programs, this.#files, file, text, {
      exact: this.#options.exact,
      checkpoint: this.#checkpoint,
    });
    this.#scenarios.set(file, result);
    return result;
  }

  get #project(): Project {
    if (this.#current) return this.#current;
    const { roots, targets = [], baseline, home } = this.#options;
    const scope = {
      roots: roots.map((root) => (typeof root === 'string' ? { folder: normalize(root) } : root)),
      targets,
      home,
      baselines: [baseline, ...this.#chosenBaselines.values()],
      checkpoint: this.#checkpoint,
    };
    this.#current = new Project(this.#files, scope, this.#scan);
    this.#scan = this.#current.scan;
    return this.#current;
  }

  #changed(): void {
    this.#current = undefined;
    this.#results.clear();
    this.#scenarios.clear();
    this.#baselines.forgetChanges();
  }

  #choiceFor(set: ApplySet): BaselineChoice | undefined {
    return this.#chosenBaselines.get(set.id) ?? this.#options.baseline ?? baselineSetFor(set);
  }

  #check(set: ApplySet): SetResult {
    this.#checkpoint();
    const { manifests, diagnostics, trace } = this.#renderer.contentOf(set);
    if (!manifests) return this.#resultOf(set, trace, diagnostics);
    if (manifests.length > OBJECTS_MAX) {
      const message = `${code(set.label)} was not checked: it is over Drydock's limit of ${OBJECTS_MAX} objects in one apply.`;
      return this.#resultOf(set, trace, [...diagnostics, notice('input-limit', 'warning', message, anchorOf(set))]);
    }
    const notices = [...diagnostics];
    const sent = manifests.map(withStandIns);
    const plan = this.#planFor(
      set,
      sent.map(({ manifest }) => manifest),
      notices,
    );
    const played = play(plan, this.#played.get(set.id), this.#checkpoint);
    this.#played.set(set.id, played);
    const guessed = sent.filter(({ filled }) => filled.length > 0);
    // An object in a broken document has not left the files.
    const isBroken = diagnostics.some(({ severity }) => severity === 'error');
    const findings = played.findings.filter(
      (finding) => !(isBroken && isInRevision(finding.at)) && !guessed.some((each) => restsOnStandIn(finding, each)),
    );
    for (const fault of played.faults) notices.push(notice('internal-fault', 'warning', fault, anchorOf(set)));
    return this.#resultOf(set, trace, notices, { ...played, findings });
  }

  #planFor(set: ApplySet, manifests: readonly Manifest[], notices: Diagnostic[]): Plan {
    const delivery = deliveryOf(set);
    let baseline: Baseline = { type: 'empty' };
    try {
      baseline = this.baselineOf(set);
    } catch (error) {
      if (!(error instanceof WorkspaceError)) throw error;
      notices.push(
        notice('no-baseline', 'warning', `Only a first install was checked. ${error.message}`, anchorOf(set)),
      );
    }
    return {
      label: set.label,
      manifests,
      delivery,
      baseline,
      declared: { baseline: this.#choiceFor(set) !== undefined, delivery: isDeliveryDeclared(set) },
      exact: this.#options.exact ?? false,
      elsewhere: () => this.#project.elsewhere(set, (chart) => this.#heldBy(chart)),
      earlier: this.#project.setsBefore(set).flatMap((earlier) => this.#sentBy(earlier)),
      later: this.#project.setsAfter(set).flatMap((later) => this.#sentBy(later)),
      nodes: set.config.nodes,
      existing: set.config.existing.map((ref) =>
        isNamespaced(ref.kind) ? { ...ref, namespace: ref.namespace ?? delivery.namespace } : ref,
      ),
      imageRules: this.#project.imageRules(set),
    };
  }

  /** A fault in the render is said when that set is checked, and must not cost another its result. */
  #heldBy(set: ApplySet): readonly Manifest[] {
    try {
      return this.#renderer.contentOf(set).manifests ?? [];
    } catch {
      return [];
    }
  }

  #sentBy(set: ApplySet): Manifest[] {
    const { namespace } = deliveryOf(set);
    return this.#heldBy(set).map((written) => {
      const { manifest } = withStandIns(written);
      const lacksOne = isNamespaced(writtenRefOf(manifest.body).kind) && !objectAt(manifest.body, 'metadata').namespace;
      return lacksOne ? withMetadata(manifest, { namespace }) : manifest;
    });
  }

  #resultOf(set: ApplySet, trace: Trace, notices: readonly Diagnostic[], played?: Played): SetResult {
    const locate = locator(set, trace, this.#files);
    const located = played?.findings.map((finding) => diagnosticOf(finding, trace, locate)) ?? [];
    return {
      set,
      simulation: played?.simulation,
      diagnostics: applyPolicy(distinct([...notices, ...located]), set.config.rules, (file) =>
        this.#files.source(file),
      ),
      locate,
      fieldAt: (file, position) => trace.fieldAt(normalize(file), position),
      textEdits: (edits) => textEditsOf(editor(trace, this.#files), edits),
    };
  }
}
