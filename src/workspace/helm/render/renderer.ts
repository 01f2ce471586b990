import { deepEqual, type JsonObject } from '../../../base';
import type { Chart } from '../../../chart';
import type { Cluster } from '../../../cluster';
import type { Release } from '../../../kube';
import { type Content, sourcesOf } from '../../content';
import { deliveryOf } from '../../delivery';
import type { ApplySet } from '../../discovery/apply-set';
import { Pending } from '../../io/pending';
import type { Programs } from '../../io/programs';
import type { View } from '../../io/view';
import { HelmApi, type ReleaseOptions } from './api';
import { asksCluster, drawsAtRandom } from './features';
import { ChartLoader } from '../load';
import { releaseNameOf } from '../release';
import { type Render, startChart } from './render';
import type { ChartSources } from './staging';
import { apisServedBy, helmTemplateOf } from './template';
import { viewOf } from '../../render/workdir';

/** Departures from what a set deploys. */
export interface Variant {
  /** They win over the set's values. */
  readonly overrides?: JsonObject;
  /** `GROUP/VERSION` or `GROUP/VERSION/KIND`, for `.Capabilities` to have. */
  readonly assumedApis?: readonly string[];
}

/** What a render may ask of the cluster that a set goes to. */
export interface Targets {
  /** The cluster onto which the set is first installed. */
  clusterBefore(set: ApplySet): Cluster;
  versionOf(set: ApplySet): Release;
}

interface RenderOptions extends Variant, Pick<ReleaseOptions, 'revision' | 'isUpgrade'> {
  /** Tells apart renders of the same input. */
  readonly draw?: number;
}

interface Loaded {
  readonly inputs: readonly unknown[];
  readonly sources: ChartSources;
  readonly asksCluster: boolean;
  readonly drawsAtRandom: boolean;
  /** By their options and release, as JSON. */
  readonly renders: Map<string, Render>;
  /** A first install that was started before it is needed. */
  ahead?: Pending<Render>;
  /** Those of the inputs before, whose documents are likely to recur. */
  readonly earlier: ReadonlyMap<string, Render> | undefined;
}

const FIRST_INSTALL = { revision: 1, isUpgrade: false };

/** Renders the charts of one view. Helm runs again only when a file has changed, or what the cluster would tell it. */
export class ChartRenderer {
  readonly #loader: ChartLoader;
  readonly #loaded = new Map<string, Loaded>();

  constructor(
    private readonly programs: Programs,
    private readonly view: View,
    private readonly targets: Targets,
  ) {
    this.#loader = new ChartLoader(view);
  }

  chartOf(set: ApplySet): Chart {
    return this.#load(set).sources.chart;
  }

  install(set: ApplySet, variant: Variant = {}): Content {
    return this.#render(set, { ...FIRST_INSTALL, ...variant }, () => this.targets.clusterBefore(set)).content;
  }

  /** Starts what `install` will need, unless these files have been rendered. */
  start(set: ApplySet): Pending<unknown> | undefined {
    const loaded = this.#load(set);
    if (loaded.ahead || loaded.renders.size > 0) return undefined;
    const started = this.#start(set, FIRST_INSTALL, () => this.targets.clusterBefore(set));
    return (loaded.ahead = started.finally(() => (loaded.ahead = undefined)));
  }

  asksCluster(set: ApplySet): boolean {
    return this.#load(set).asksCluster;
  }

  /** Whether an upgrade may be rendered otherwise than a first install. */
  variesOnUpgrade(set: ApplySet): boolean {
    const loaded = this.#load(set);
    return (loaded.asksCluster && !helmTemplateOf(set)) || loaded.drawsAtRandom;
  }

  /** As Helm renders it onto this cluster. `again` is a second render of the same, if the chart draws at random. */
  onto(set: ApplySet, cluster: Cluster, revision: number): { content: Content; again?: () => Content } {
    const loaded = this.#load(set);
    const options = loaded.asksCluster && !helmTemplateOf(set) ? { revision, isUpgrade: revision > 1 } : FIRST_INSTALL;
    const render = (draw?: number): Content =>
      this.#render(set, { ...options, draw: draw ?? (loaded.asksCluster ? 0 : undefined) }, () => cluster).content;
    return { content: render(), again: loaded.drawsAtRandom ? () => render(1) : undefined };
  }

  forgetFailures(includesTimeouts: boolean): void {
    for (const { renders } of this.#loaded.values())
      for (const [key, { content }] of renders)
        if (!content.manifests && (includesTimeouts || !content.hasTimedOut)) renders.delete(key);
  }

  #load(set: ApplySet): Loaded {
    const { folder, files, values = [], workdir } = set;
    const view = viewOf(this.view, workdir);
    const inputs = [folder, ...[...values, ...files].flatMap((file) => [file, view.text(file)])];
    const known = this.#loaded.get(set.id);
    if (known?.inputs.length === inputs.length && inputs.every((input, i) => input === known.inputs[i])) return known;
    const [chart, given] = [this.#loader.load(set), sourcesOf(view, values)];
    const loaded = {
      inputs,
      sources: { view, chart, folder, files, values },
      asksCluster: asksCluster(chart, given),
      drawsAtRandom: drawsAtRandom(chart, given),
      renders: new Map<string, Render>(),
      earlier: known?.renders,
    };
    this.#loaded.set(set.id, loaded);
    return loaded;
  }

  #render(set: ApplySet, options: RenderOptions, clusterOf: () => Cluster): Render {
    this.#load(set).ahead?.result();
    return this.#start(set, options, clusterOf).result();
  }

  #start(set: ApplySet, options: RenderOptions, clusterOf: () => Cluster): Pending<Render> {
    const { sources, renders, earlier, ...loaded } = this.#load(set);
    const { revision, isUpgrade, overrides, assumedApis = [], draw } = options;
    const template = helmTemplateOf(set);
    const namespace = template?.namespace ?? deliveryOf(set).namespace;
    const release = { name: releaseNameOf(set), namespace, revision, isUpgrade };
    const cluster = loaded.asksCluster ? clusterOf() : undefined;
    const kubernetes = this.targets.versionOf(set);
    const served = template && cluster ? (template.apiVersions ?? apisServedBy(cluster)) : [];
    const key = JSON.stringify({ ...options, release, kubernetes, template, served });
    const known = renders.get(key);
    const holds = ({ assumptions, ...recorded }: Render['transcripts'][number]): boolean =>
      !!cluster && deepEqual(new HelmApi(cluster, release, assumptions).replay(recorded), { assumptions, ...recorded });
    if (known?.transcripts.every(holds)) return Pending.of(known);
    const started = startChart(this.programs, {
      id: this.view.idOf(`render:${set.id}${draw === undefined ? '' : `:${draw}`}`),
      previous: (known ?? earlier?.get(key))?.text,
      ...{ sources, release, kubernetes, cluster, overrides, template },
      assumedKinds: [...served, ...assumedApis].map(groupVersionKindOf),
    });
    return started.map((render) => (renders.set(key, render), render));
  }
}

function groupVersionKindOf(name: string): { apiVersion: string; kind?: string } {
  const [, apiVersion = name, kind] = /^(.+)\/([A-Z]\w*)$/.exec(name) ?? [];
  return { apiVersion, kind };
}
