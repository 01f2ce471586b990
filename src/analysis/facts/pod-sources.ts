import { selected } from '../../cluster/store/indexes';
import { groupBy, memoize } from '../../kube/collections';
import type { Manifest } from '../../kube/manifest';
import { controllerOf, isCustom, isKind } from '../../kube/object';
import type { KubeObject, Labels, LabelSelector } from '../../kube/types';
import { podShapeOf, WORKLOAD_KINDS, type PodShape } from '../../kube/workload';
import { writtenRefOf } from '../../kube/written';
import { isOutside } from '../elsewhere';
import { LabelIndex } from './label-index';
import type { Trial } from './trial';
import { writtenPodLabelsOf } from './written';

/** A bare pod, or a workload with the pods that it describes. Templates count: zero replicas is no typo. */
export interface PodSource extends PodShape {
  readonly object: KubeObject;
}

export function isBatch({ object }: PodSource): boolean {
  return isKind(object, 'Job') || isKind(object, 'CronJob');
}

/** A pod, its ReplicaSet or Job, and the Deployment or CronJob above. */
const OWNER_DEPTH_MAX = 3;

export class PodSources {
  readonly all: readonly PodSource[];
  readonly #byUid: Map<string, PodSource>;
  readonly #byNamespace: Map<string | undefined, LabelIndex<PodSource>>;
  #everywhere: LabelIndex<PodSource> | undefined;

  constructor(private readonly trial: Trial) {
    const { store } = trial;
    const isTopmost = (object: KubeObject): boolean =>
      trial.outcomeOf(object) !== undefined || !store.byUid(controllerOf(object)?.uid ?? '');
    const stored = [...WORKLOAD_KINDS, 'CronJob', 'Pod'].flatMap((kind) => store.list(kind)).filter(isTopmost);
    // A Job whose time to live ran out within the run was still written.
    const gone = trial.objects.filter(({ metadata }) => !store.byUid(metadata.uid));
    this.all = [...stored, ...gone].flatMap((object) => {
      const shape = podShapeOf(object);
      return shape ? [{ ...shape, object }] : [];
    });
    this.#byUid = new Map(this.all.map((source) => [source.object.metadata.uid, source]));
    const groups = groupBy(this.all, ({ object }) => object.metadata.namespace);
    this.#byNamespace = new Map([...groups].map(([namespace, group]) => [namespace, new LabelIndex(group)]));
  }

  of(object: KubeObject): PodSource | undefined {
    return this.#byUid.get(object.metadata.uid);
  }

  /** Those that the set itself writes. */
  get written(): PodSource[] {
    return this.all.filter(({ object }) => this.trial.outcomeOf(object));
  }

  in(namespace: string | undefined): LabelIndex<PodSource> {
    return this.#byNamespace.get(namespace) ?? new LabelIndex([]);
  }

  get everywhere(): LabelIndex<PodSource> {
    return (this.#everywhere ??= new LabelIndex(this.all));
  }

  /** The first `most` of those whose pods a selector captures, also by a label that only their controller adds. */
  capturedBy(namespace: string | undefined, selector: LabelSelector, most?: number): PodSource[] {
    const byTemplate = this.in(namespace).matching(selector, most);
    if (byTemplate.length > 0) return byTemplate;
    const pods = selected(this.trial.store, 'Pod', namespace, selector);
    return [...new Set(pods.flatMap((pod) => this.#ownerOf(pod) ?? []))];
  }

  capturesAny(namespace: string | undefined, selector: LabelSelector): boolean {
    return this.capturedBy(namespace, selector, 1).length > 0;
  }

  /** Whether a selector would capture pods that did not run: those of a refused object, a custom one, or another set. */
  capturesUnseen(namespace: string | undefined, selector: LabelSelector): boolean {
    const { trial } = this;
    const notRun = templatesNotRunIn(trial).matching(selector);
    if (notRun.some((template) => template.namespace === namespace)) return true;
    if (trial.knowsAll('Pod', namespace)) return false;
    return (
      templatesIn(trial.plan.elsewhere())
        .matching(selector)
        .filter((template) => isOutside(trial.plan, template))
        .map(({ body }) => writtenRefOf(body, namespace))
        // Another version of an object of this set is an alternative to it, not an addition.
        .some((ref) => ref.namespace === namespace && !trial.store.find(ref))
    );
  }

  #ownerOf(object: KubeObject | undefined): PodSource | undefined {
    for (let depth = 0; object && depth < OWNER_DEPTH_MAX; depth++) {
      const source = this.of(object);
      if (source) return source;
      object = this.trial.store.byUid(controllerOf(object)?.uid ?? '');
    }
    return undefined;
  }
}

const templatesNotRunIn = memoize(({ step }: Trial) => {
  const templates = step.outcomes.flatMap(({ written, after, refusal, ref: { namespace } }) => {
    const labels = written && (refusal ?? (after && isCustom(after))) ? writtenPodLabelsOf(written) : undefined;
    return labels ? [{ labels, namespace }] : [];
  });
  return new LabelIndex(templates);
});

/** The pods that manifests describe, without decoding them. */
export const templatesIn: (manifests: readonly Manifest[]) => LabelIndex<Manifest & { readonly labels: Labels }> =
  memoize((manifests) => {
    const templates = manifests.flatMap((manifest) => {
      const labels = writtenPodLabelsOf(manifest.body);
      return labels ? [{ ...manifest, labels }] : [];
    });
    return new LabelIndex(templates);
  });
