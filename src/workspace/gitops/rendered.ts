// What a walk has learnt from the sets that it rendered, so that it need not be repeated when one is edited.
import { deepEqual } from '../../base';
import type { Content } from '../content';
import type { ApplySet } from '../discovery/apply-set';
import type { Renderer } from '../render/renderer';
import { objectsSentBy, type SentObject } from './deployer';

const READ_BY_DEPLOYERS = /^(?:ConfigMap|Secret)$|[.](?:fluxcd[.]io|fluxcd[.]controlplane[.]io|argoproj[.]io)$/;

export interface Rendered {
  readonly content: Content;
  readonly isWhole: boolean;
  readonly isBroken: boolean;
  /** Those that a deployer may read, and the deployers. */
  readonly objects: readonly SentObject[];
}

export class RenderedSets {
  readonly #bySet = new Map<ApplySet, Rendered>();
  readonly #read = new Set<ApplySet>();

  constructor(private readonly renderer: Pick<Renderer, 'contentOf' | 'inTurn'>) {}

  of(set: ApplySet): Rendered {
    const rendered = renderedAs(set, this.renderer.contentOf(set));
    this.#bySet.set(set, rendered);
    if (rendered.objects.some(({ ref }) => ref.kind.includes('.'))) this.noteRead(set);
    return rendered;
  }

  /** Call this when more of a set counts than which ConfigMaps and Secrets it has. */
  noteRead(set: ApplySet): void {
    this.#read.add(set);
  }

  /**
   * Renders each set as it is now. If the walk would go as it did, it puts the present objects in their clusters, and
   * returns true.
   */
  refresh(): boolean {
    for (const set of this.renderer.inTurn([...this.#bySet.keys()])) {
      const [before, content] = [this.#bySet.get(set), this.renderer.contentOf(set)];
      if (!before || before.content === content) continue;
      const now = renderedAs(set, content);
      if (this.#read.has(set) || !deepEqual(outlineOf(before), outlineOf(now))) return false;
      this.#bySet.set(set, now);
      for (const object of now.objects) set.cluster?.renew(object);
    }
    return true;
  }
}

function renderedAs(set: ApplySet, content: Content): Rendered {
  return {
    content,
    isWhole: isWhole(content),
    isBroken: content.diagnostics.some(({ severity }) => severity === 'error'),
    objects: objectsSentBy(set, content).filter(({ ref }) => READ_BY_DEPLOYERS.test(ref.kind)),
  };
}

function outlineOf({ content, objects, ...rest }: Rendered): unknown {
  return { ...rest, keys: objects.map(({ key }) => key) };
}

/** Whether all that the set sends is known, so that what it lacks has really left it. */
export function isWhole({ manifests, diagnostics, notSimulated = [] }: Content): boolean {
  return !!manifests && notSimulated.length === 0 && !diagnostics.some(({ severity }) => severity === 'error');
}
