import { ensure, groupBy, mapDefined, memoize } from '../../base';
import { type Objects, selected } from '../../cluster';
import {
  ARGO_ROLLOUT,
  type ArgoRollout,
  asJson,
  asNamed,
  controllerOf,
  ephemeralMetadataOf,
  isArgoRollout,
  isCustom,
  isRejectedRollout,
  kindOf,
  type KubeObject,
  type Labels,
  type LabelSelector,
  type Manifest,
  matches,
  ofAnyRevision,
  POD_TEMPLATE_KINDS,
  type PodShape,
  podShapeOf,
  traitsOf,
  writtenPodLabelsOf,
  writtenRefOf,
} from '../../kube';
import type { Outcome, Step } from '../../kubectl';
import { isOutside } from '../elsewhere';
import type { SimulationInput } from '../input';
import { templateHolderOf } from '../workloads/lenders';
import { LabelIndex } from './label-index';

/** A bare pod, or a workload with the pods that it describes. It counts even with zero replicas. */
export interface PodSource extends PodShape {
  readonly object: KubeObject;
}

export function isBatch({ object }: PodSource): boolean {
  return traitsOf(kindOf(object)).isBatch === true;
}

/** A pod, its ReplicaSet or Job, and the Deployment or CronJob above. */
const OWNER_DEPTH_MAX = 3;

/** The part of a `Trial` from which its pod sources are found. */
interface AppliedSet {
  readonly input: SimulationInput;
  readonly store: Objects;
  readonly step: Step;
  readonly objects: readonly KubeObject[];
  all(kind: string): readonly KubeObject[];
  outcomeOf(object: KubeObject): Outcome | undefined;
  knowsAll(kind: string, namespace?: string): boolean;
}

export class PodSources {
  /** The sources that the set itself writes, including a Job that its TTL deleted during the run. */
  readonly written: readonly PodSource[];
  #all: readonly PodSource[] | undefined;
  #writtenByUid: Map<string, PodSource> | undefined;
  #writtenByNamespace: Map<string | undefined, PodSource[]> | undefined;
  readonly #byNamespace = new Map<string | undefined, LabelIndex<PodSource>>();
  #near: readonly PodSource[] | undefined;
  #everywhere: LabelIndex<PodSource> | undefined;

  constructor(private readonly set: AppliedSet) {
    this.written = sourcesAmong(POD_TEMPLATE_KINDS.flatMap((kind) => set.all(kind)));
  }

  /** The written sources, then those already in the cluster that have no controller above them. */
  get all(): readonly PodSource[] {
    return (this.#all ??= this.written.concat(this.#othersIn(undefined)));
  }

  of({ metadata: { uid } }: KubeObject): PodSource | undefined {
    this.#writtenByUid ??= new Map(this.written.map((source) => [source.object.metadata.uid, source]));
    const stored = this.set.store.byUid(uid);
    const isOther = stored && POD_TEMPLATE_KINDS.includes(kindOf(stored)) && this.#isOtherTopOwner(stored);
    return isOther ? (sourceOf(stored) ?? undefined) : this.#writtenByUid.get(uid);
  }

  /** It reads no other namespace, of which a snapshot has many. */
  in(namespace: string | undefined): LabelIndex<PodSource> {
    return ensure(this.#byNamespace, namespace, () => {
      this.#writtenByNamespace ??= groupBy(this.written, ({ object }) => object.metadata.namespace);
      const others = this.#othersIn(namespace).filter(({ object }) => object.metadata.namespace === namespace);
      return new LabelIndex([...(this.#writtenByNamespace.get(namespace) ?? []), ...others]);
    });
  }

  /** Those in the namespaces of the set's objects, in the order of `all`. */
  get near(): readonly PodSource[] {
    return (this.#near ??= this.#findNear());
  }

  get everywhere(): LabelIndex<PodSource> {
    return (this.#everywhere ??= new LabelIndex(this.all));
  }

  /** The first `most` sources whose pods a selector captures, also by a label that only their controller adds. */
  capturedBy(namespace: string | undefined, selector: LabelSelector, most?: number): PodSource[] {
    const byTemplate = this.in(namespace).matching(ofAnyRevision(selector), most);
    if (byTemplate.length > 0) return byTemplate;
    const pods = selected(this.set.store, 'Pod', namespace, selector);
    return [...new Set(pods.flatMap((pod) => this.#ownerOf(pod) ?? []))];
  }

  capturesAny(namespace: string | undefined, selector: LabelSelector): boolean {
    return this.capturedBy(namespace, selector, 1).length > 0;
  }

  /** The objects for which an operator runs pods that a selector captures. */
  operatedIn(namespace: string | undefined, selector: LabelSelector): KubeObject[] {
    const owners = operatedPodsOf(this.set)
      .matching(selector)
      .map(({ owner }) => owner);
    return [...new Set(owners)].filter(({ metadata }) => metadata.namespace === namespace);
  }

  /** Whether a selector would capture pods that did not run: those of a refused object, a custom one, or another set. */
  capturesUnseen(namespace: string | undefined, tied: LabelSelector): boolean {
    const { set } = this;
    const selector = ofAnyRevision(tied);
    const notRun = templatesNotRunIn(set).matching(selector);
    if (notRun.some((template) => template.namespace === namespace)) return true;
    const rollouts = set.store.list(ARGO_ROLLOUT, namespace).filter(isArgoRollout);
    if (rollouts.some((rollout) => capturesByRole(set.store, rollout, selector))) return true;
    if (this.operatedIn(namespace, selector).length > 0) return true;
    if (set.knowsAll('Pod', namespace)) return false;
    return (
      [templatesIn, operatedPodsIn]
        .flatMap((indexOf) => indexOf(set.input.elsewhere()).matching(selector))
        .filter((template) => isOutside(set.input, template))
        .map(({ body }) => writtenRefOf(body, namespace))
        // Another version of an object of this set is an alternative to it, not an addition.
        .some((ref) => ref.namespace === namespace && !set.store.find(ref))
    );
  }

  #findNear(): PodSource[] {
    const { objects, store } = this.set;
    const namespaces = new Set(mapDefined(objects, ({ metadata }) => metadata.namespace));
    const kindRankOf = ({ object }: PodSource): number => POD_TEMPLATE_KINDS.indexOf(kindOf(object));
    const rankOf = ({ object }: PodSource): number => store.rankOf(object.metadata.uid);
    const others = [...namespaces].flatMap((namespace) => this.#othersIn(namespace));
    return this.written.concat(others.sort((a, b) => kindRankOf(a) - kindRankOf(b) || rankOf(a) - rankOf(b)));
  }

  #othersIn(namespace: string | undefined): PodSource[] {
    const { store } = this.set;
    return POD_TEMPLATE_KINDS.flatMap((kind) =>
      sourcesAmong(store.list(kind, namespace).filter(this.#isOtherTopOwner)),
    );
  }

  readonly #isOtherTopOwner = (object: KubeObject): boolean =>
    !this.set.store.byUid(controllerOf(object)?.uid ?? '') && !this.set.outcomeOf(object);

  #ownerOf(object: KubeObject | undefined): PodSource | undefined {
    for (let depth = 0; object && depth < OWNER_DEPTH_MAX; depth++) {
      const source = this.of(object);
      if (source) return source;
      object = this.set.store.byUid(controllerOf(object)?.uid ?? '');
    }
    return undefined;
  }
}

function sourcesAmong(objects: readonly KubeObject[]): PodSource[] {
  return mapDefined(objects, (object) => sourceOf(object) ?? undefined);
}

/** The trials on one snapshot share most of their objects, and so what is worked out for each source. */
const sourceOf = memoize((object: KubeObject): PodSource | null => {
  const shape = isRejectedRollout(object) ? undefined : podShapeOf(object);
  return shape ? { object, path: shape.path, labels: shape.labels, spec: shape.spec } : null;
});

const templatesNotRunIn = memoize(({ step, store }: AppliedSet) => {
  const templates = step.outcomes
    .filter(({ after, refusal }) => refusal ?? (after && isCustom(after) && !isPlayed(store.byUid(after.metadata.uid))))
    .flatMap(({ written, ref: { namespace } }) => {
      const labels = written && writtenPodLabelsOf(written);
      return labels ? [{ labels, namespace }] : [];
    });
  return new LabelIndex(templates);
});

function isPlayed(object: KubeObject | undefined): boolean {
  return isArgoRollout(object) && object.status?.phase !== undefined && !isRejectedRollout(object);
}

/** Whether a selector asks for a label that a Rollout's pods have only in one role, such as a canary's or an experiment's. */
function capturesByRole(store: Objects, rollout: ArgoRollout, selector: LabelSelector): boolean {
  const labels = writtenPodLabelsOf(asJson(templateHolderOf(store, rollout)));
  const experiments =
    rollout.spec.strategy?.canary?.steps?.flatMap(({ experiment }) => experiment?.templates ?? []) ?? [];
  const roles = [...Object.values(ephemeralMetadataOf(rollout.spec)), ...experiments.map(({ metadata }) => metadata)];
  return !matches(selector, labels) && roles.some((role) => matches(selector, { ...labels, ...role?.labels }));
}

const operatedPodsOf = memoize(({ store }: AppliedSet) => {
  const owners = [...store.kinds()].flatMap((kind) => (traitsOf(kind).podLabels ? store.list(kind) : []));
  return new LabelIndex(
    owners.flatMap(
      (owner) =>
        traitsOf(kindOf(owner))
          .podLabels?.(owner)
          .map((labels) => ({ labels, owner })) ?? [],
    ),
  );
});

const operatedPodsIn = memoize(
  (manifests: readonly Manifest[]) => new LabelIndex(manifests.flatMap(operatedTemplatesOf)),
);

const operatedTemplatesOf = memoize(({ body, origin }: Manifest): Template[] => {
  const all = traitsOf(writtenRefOf(body).kind).podLabels?.(asNamed(body)) ?? [];
  return all.map((labels) => ({ body, origin, labels }));
});

/** The pods that manifests describe, without decoding them. */
export const templatesIn: (manifests: readonly Manifest[]) => LabelIndex<Template> = memoize(
  (manifests) => new LabelIndex(manifests.map(templateOf).filter((template) => template !== null)),
);

interface Template extends Manifest {
  readonly labels: Labels;
}

/** A save leaves most manifests as they were. */
const templateOf = memoize(({ body, origin }: Manifest): Template | null => {
  const labels = writtenPodLabelsOf(body);
  return labels ? { body, origin, labels } : null;
});
