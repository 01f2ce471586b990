import { ensure } from '../../kube/collections';
import { controllerOf, isCustom } from '../../kube/object';
import { matches } from '../../kube/selector';
import type { KubeObject, Labels, LabelSelector } from '../../kube/types';
import { podShapeOf, WORKLOAD_KINDS, type PodShape } from '../../kube/workload';
import { selected } from '../../cluster/store/indexes';
import type { Trial } from './trial';
import { writtenPodLabelsOf, writtenRefOf } from './written';

/** A bare pod, or a workload with the pods that it describes. Templates count: zero replicas is no typo. */
export interface PodSource extends PodShape {
  readonly object: KubeObject;
}

export class PodSources {
  readonly all: readonly PodSource[];
  readonly #byLabel = new Map<string, PodSource[]>();
  readonly #byUid = new Map<string, PodSource>();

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
    for (const source of this.all) {
      this.#byUid.set(source.object.metadata.uid, source);
      for (const [key, value] of Object.entries(source.labels))
        ensure(this.#byLabel, `${key}=${value}`, () => []).push(source);
    }
  }

  of(object: KubeObject): PodSource | undefined {
    return this.#byUid.get(object.metadata.uid);
  }

  /** Those whose template a selector matches, in any namespace. */
  matching(selector: LabelSelector): PodSource[] {
    const [rarest = this.all] = Object.entries(selector.matchLabels ?? {})
      .map(([key, value]) => this.#byLabel.get(`${key}=${value}`) ?? [])
      .sort((a, b) => a.length - b.length);
    return rarest.filter(({ labels }) => matches(selector, labels));
  }

  /** Those whose pods a selector captures, also by a label that only their controller adds. */
  capturedBy(namespace: string | undefined, selector: LabelSelector): PodSource[] {
    const byTemplate = this.matching(selector).filter(({ object }) => object.metadata.namespace === namespace);
    if (byTemplate.length > 0) return byTemplate;
    return [
      ...new Set(selected(this.trial.store, 'Pod', namespace, selector).flatMap((pod) => this.#ownerOf(pod) ?? [])),
    ];
  }

  /** Whether a selector would capture pods that did not run: those of a refused object, a custom one, or another set. */
  capturesUnseen(namespace: string | undefined, selector: LabelSelector): boolean {
    const { plan, refused, cluster } = this.trial;
    const captures = (labels: Labels | undefined): boolean => labels !== undefined && matches(selector, labels);
    const custom = this.trial.objects
      .filter((object) => isCustom(object))
      .map((object) => this.trial.outcomeOf(object));
    if (
      [...refused, ...custom].some(
        (outcome) =>
          outcome?.written && outcome.ref.namespace === namespace && captures(writtenPodLabelsOf(outcome.written)),
      )
    )
      return true;
    return (
      !cluster.knowledge.knowsAll('Pod', namespace) &&
      plan.elsewhere().some(({ body }) => {
        const ref = writtenRefOf(body, namespace ?? '');
        // Another version of an object of this set is an alternative to it, not an addition.
        return ref.namespace === namespace && captures(writtenPodLabelsOf(body)) && !this.trial.store.find(ref);
      })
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

/** A pod, its ReplicaSet or Job, and the Deployment or CronJob above. */
const OWNER_DEPTH_MAX = 3;
