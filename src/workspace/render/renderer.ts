import { code, deepEqual, memoize } from '../../base';
import type { Chart } from '../../chart';
import type { Release } from '../../kube';
import { anchorOf, plainContent, sourcesOf, type Content } from '../content';
import { deliveryOf } from '../delivery';
import type { ApplySet } from '../discovery/apply-set';
import { laterSourcesOf, withoutRepeated } from '../gitops/argocd/repeated';
import { postBuildOf, withPostBuild } from '../gitops/flux/post-build';
import { postRendered } from '../gitops/flux/post-render';
import { ChartRenderer, type Targets, type Variant } from '../helm/render/renderer';
import { relative } from '../io/paths';
import { Pending } from '../io/pending';
import type { Programs } from '../io/programs';
import type { View } from '../io/view';
import { startKustomization } from '../kustomize/render';
import { Lookahead } from './lookahead';
import { notRendered } from './failure';
import { viewOf } from './workdir';

interface CachedContent {
  readonly inputs: readonly unknown[];
  readonly content: Content;
}

/** Gives the content of the sets of one view, and runs a program only when something that it reads has changed. */
export class Renderer {
  readonly charts: ChartRenderer;
  readonly #programs: Programs;
  readonly #view: View;
  readonly #renders = new Map<string, CachedContent>();
  /** By id, the kustomizations that were started before they are needed. */
  readonly #ahead = new Map<string, Pending<Content>>();
  readonly #inputs = new WeakMap<ApplySet, Record<'current' | 'all', readonly unknown[]>>();
  readonly #finished = new WeakMap<Content, CachedContent>();
  /** By id, the charts and kustomizations as they were last rendered. */
  readonly #latest = new Map<string, ApplySet>();

  /** `working` renders the working files. */
  constructor(
    programs: Programs,
    view: View,
    private readonly targets: Targets,
    private readonly working?: Renderer,
  ) {
    this.#programs = programs;
    this.#view = view;
    this.charts = new ChartRenderer(programs, view, targets);
  }

  /** One for another version of the files. */
  of(view: View): Renderer {
    return new Renderer(this.#programs, view, this.targets, this);
  }

  versionOf(set: ApplySet): Release {
    return this.targets.versionOf(set);
  }

  chartOf(set: ApplySet): Chart {
    return this.charts.chartOf(set);
  }

  /** A chart's is that of a first install. */
  contentOf(set: ApplySet, variant?: Variant): Content {
    if (set.type !== 'plain' && !variant) {
      this.#latest.set(set.id, set);
      const twin = this.#twinOf(set);
      if (twin && this.working) return this.working.contentOf(twin);
    }
    const content = this.#rendered(set, variant);
    return content.manifests ? this.finished(set, content) : (this.#unreadableInputOf(set) ?? content);
  }

  /** Starts the program that `contentOf` will need. Undefined if it needs none, or that has been started. */
  start(set: ApplySet): Pending<unknown> | undefined {
    const { id, type } = set;
    if (type === 'plain' || this.#twinOf(set)) return undefined;
    if (type === 'helm') return this.charts.start(set);
    if (this.#ahead.has(id) || this.#known(id, this.#inputsOf(set))) return undefined;
    const started = this.#start(set).finally(() => this.#ahead.delete(id));
    this.#ahead.set(id, started);
    return started;
  }

  /** It must be closed. */
  lookahead(): Lookahead {
    return new Lookahead(this.#programs.host.parallelism);
  }

  /** The sets in turn, while those that come next are rendered. */
  inTurn(sets: readonly ApplySet[]): Iterable<ApplySet> {
    return this.lookahead().over(sets, [(set) => this.start(set)]);
  }

  /** A render, after what the set's tool does to it. */
  finished(set: ApplySet, render: Content): Content {
    const [postBuild, workdir] = [postBuildOf(set), set.workdir];
    const later = laterSourcesOf(set).map((each) => this.#rendered(each));
    if (!postBuild || !render.manifests) return withoutRepeated(set, render, later);
    const [view, roots] = [viewOf(this.#view, workdir), postBuild.postRenderers ?? []];
    const inputs = [postBuild, ...roots.map((root) => view.text(root))];
    const known = this.#finished.get(render);
    if (known?.content.manifests && deepEqual(known.inputs, inputs)) return known.content;
    const patched = roots.reduce((done, root) => postRendered(this.#programs, view, root, done), render);
    const content = withPostBuild(patched, postBuild);
    this.#finished.set(render, { inputs, content });
    return content;
  }

  /** Whether two sets, each of its own view, send the same objects to the same namespace. It renders neither. */
  hasSameInputs(set: ApplySet, renderer: Renderer, other: ApplySet): boolean {
    const [ours, theirs] = [
      [set, ...laterSourcesOf(set)],
      [other, ...laterSourcesOf(other)],
    ];
    return (
      ours.length === theirs.length &&
      ours.every((each, i) => theirs[i] && areSame(this.#inputsOf(each), renderer.#inputsOf(theirs[i]))) &&
      deepEqual(settingsOf(set), settingsOf(other))
    );
  }

  /**
   * Lets failed renders be tried again. One that timed out would hold up every save, so it needs `includesTimeouts`.
   */
  forgetFailures(includesTimeouts = false): void {
    this.charts.forgetFailures(includesTimeouts);
    for (const [id, { content }] of this.#renders)
      if (!content.manifests && (includesTimeouts || !content.hasTimedOut)) this.#renders.delete(id);
  }

  /** The same set among the working files, if its render serves here too. Only what differs from those is rendered. */
  #twinOf(set: ApplySet): ApplySet | undefined {
    const { working } = this;
    const twin = working && working.#latest.get(set.id);
    if (!twin || !this.hasSameInputs(set, working, twin)) return undefined;
    // A baseline goes to the present cluster. Its origins may be the working files' only in a fleet.
    if (this.targets === working.targets) return set.cluster && twin;
    const asks = (source: ApplySet): boolean => source.type === 'helm' && working.charts.asksCluster(source);
    // What is said of a failure may rest on files that are not among the inputs.
    return [twin, ...laterSourcesOf(twin)].some(asks) || !working.contentOf(twin).manifests ? undefined : twin;
  }

  #rendered(set: ApplySet, variant?: Variant): Content {
    return set.type === 'helm' ? this.charts.install(set, variant) : this.#cached(set);
  }

  /** The same array for as long as they are the same, since a save asks for those of every set in the cluster. */
  #inputsOf(set: ApplySet): readonly unknown[] {
    const { type, files } = set;
    const current = [type !== 'plain' && this.versionOf(set), ...files.map((file) => this.#view.text(file))];
    const known = this.#inputs.get(set);
    if (known && areSame(known.current, current)) return known.all;
    const { inputs = [], values = [], workdir } = set;
    const all = [
      ...current,
      set.liftsLoadRestrictions,
      ...files,
      ...[...inputs, ...values],
      ...(workdir?.generated ?? []).map(({ text }) => text),
      ...[...(workdir?.copies ?? [])].flat(),
      ...(workdir?.hidden ?? []),
    ];
    this.#inputs.set(set, { current, all });
    return all;
  }

  #known(id: string, inputs: readonly unknown[]): Content | undefined {
    const known = this.#renders.get(id);
    return known && areSame(known.inputs, inputs) ? known.content : undefined;
  }

  #cached(set: ApplySet): Content {
    this.#ahead.get(set.id)?.result();
    return this.#known(set.id, this.#inputsOf(set)) ?? this.#start(set).result();
  }

  #start(set: ApplySet): Pending<Content> {
    const { id, type, files, inputs: rendered = files, workdir } = set;
    const [view, inputs] = [viewOf(this.#view, workdir), this.#inputsOf(set)];
    const started =
      type === 'kustomize'
        ? startKustomization(this.#programs, view, rendered[0] ?? '', set, this.versionOf(set))
        : Pending.of(plainContent(sourcesOf(view, rendered)));
    return started.map((content) => (this.#renders.set(id, { inputs, content }), content));
  }

  /** If an input cannot be read, that is the cause to report, and not the renderer's error. */
  #unreadableInputOf(set: ApplySet): Content | undefined {
    for (const file of set.files) {
      const text = this.#view.text(file);
      if (typeof text !== 'string' && text.reason === 'unreadable')
        return notRendered(`${code(relative(set.folder, file))} cannot be read: ${text.message}.`, anchorOf(set));
    }
    return undefined;
  }
}

const settingsOf = memoize((set: ApplySet): unknown => {
  const { namespace, helmRelease, method } = deliveryOf(set);
  return [set.type, set.postBuild, set.helmTemplate, namespace, helmRelease, method, set.declared?.release];
});

function areSame(a: readonly unknown[], b: readonly unknown[]): boolean {
  return a === b || (a.length === b.length && a.every((input, i) => input === b[i]));
}
