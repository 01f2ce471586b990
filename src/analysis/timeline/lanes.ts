import type { KubeObject } from '../../kube';
import { type Fate, type Lane, type Mark, type OriginId, type Span, spanAt } from '../../timeline';
import type { Impact } from '../impact/impact';
import { summarize } from './change-summary';
import type { Describer } from './describer';
import { entriesOf, type ObjectHistory } from './history';
import type { OriginTable } from './origin-table';
import type { OwnerTree, TreeNode } from './owner-trees';
import { spansOf } from './spans';

interface LaneContext {
  readonly describer: Describer;
  readonly originTable: OriginTable;
  readonly objects: Impact['objects'];
  /** The `objectKey` of each top owner that is stuck. */
  readonly stuck: ReadonlySet<string>;
  /** The lanes of the workloads that are reached from outside the cluster. */
  readonly exposed: ReadonlySet<string>;
  readonly revisionOf: (object: KubeObject) => Lane['revision'];
}

/** A screen shows a few dozen of many thousand lanes, so each works out its bars only once it is asked. */
class LazyLane implements Lane {
  readonly id: string;
  readonly kind: string;
  readonly name: string;
  readonly namespace: string | undefined;
  readonly parent: string | undefined;
  readonly depth: number;
  readonly descendants: number;
  readonly fate: Fate | undefined;
  readonly #history: ObjectHistory;
  readonly #context: LaneContext;
  readonly #isSole: boolean;
  #changed: boolean | undefined;
  #spans: readonly Span[] | undefined;
  #marks: readonly Mark[] | undefined;

  constructor({ history, parent, depth, descendants }: TreeNode, revisions: number, context: LaneContext) {
    const { about, object } = history;
    const fates = context.objects[object.key]?.fates ?? [];
    this.id = about.id;
    this.kind = about.kind;
    this.name = about.name;
    this.namespace = about.namespace;
    this.parent = parent?.about.id;
    this.depth = depth;
    this.descendants = descendants;
    this.fate = fates.includes('refused') ? 'refused' : context.stuck.has(object.key) ? 'stuck' : fates.at(-1);
    this.#history = history;
    this.#context = context;
    this.#isSole = about.kind === 'ReplicaSet' && !!parent && (descendants === 0 || revisions === 1);
  }

  get revision(): Lane['revision'] {
    const last = this.#history.versions.at(-1);
    return last && this.kind !== 'Pod' && this.kind !== 'Service' ? this.#context.revisionOf(last.object) : undefined;
  }

  get place(): OriginId | undefined {
    return this.#context.originTable.ofObject(this.#history.object);
  }

  get changed(): boolean {
    const entries = entriesOf(this.#history);
    return (this.#changed ??=
      entries.some((entry) => !summarize(entry).routine) || (entries.length > 1 && this.spans.length > 1));
  }

  /** It is a Deployment's only ReplicaSet with pods, or has none, and nothing marks it. */
  get isSilent(): boolean {
    return this.#isSole && !this.fate && this.marks.length === 0;
  }

  get spans(): readonly Span[] {
    return (this.#spans ??= spansOf(this.#history, (object) => this.#context.revisionOf(object)?.old));
  }

  /** A warning that heals at once, such as a ServiceAccount that comes a moment later, is left out. */
  get marks(): readonly Mark[] {
    const hasHealed = ({ at }: Mark): boolean => /^(ready|starting)$/.test(spanAt(this.spans, at)?.state ?? '');
    return (this.#marks ??= this.#context.describer
      .marksOf(this.#history)
      .filter((mark) => mark.type !== 'warning' || !hasHealed(mark)));
  }
}

const TRAFFIC_KINDS = new Set(['Service', 'Ingress', 'Pod']);

/**
 * What went wrong comes first, then what changed. In each, what is reached from outside leads, and what runs or serves
 * comes before its configuration.
 */
export function lanesOf(trees: readonly OwnerTree[], context: LaneContext): Lane[] {
  return trees
    .map(({ nodes }) => {
      const revisions = nodes.filter(({ depth, descendants }) => depth === 1 && descendants > 0).length;
      return nodes.map((node): Lane => new LazyLane(node, revisions, context));
    })
    .map((lanes) => ({ lanes, rank: rankOf(lanes), isExposed: context.exposed.has(lanes[0]?.id ?? '') }))
    .sort((a, b) => a.rank - b.rank || Number(b.isExposed) - Number(a.isExposed))
    .flatMap(({ lanes }) => lanes);
}

function rankOf(tree: readonly Lane[]): number {
  if (tree.some(({ fate }) => fate === 'refused' || fate === 'stuck')) return 0;
  return (tree.some(({ changed }) => changed) ? 1 : 3) + (tree.some(({ kind }) => TRAFFIC_KINDS.has(kind)) ? 0 : 1);
}
