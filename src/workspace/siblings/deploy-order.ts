// What Flux and Argo CD wait for before they deploy something.
import { groupBy, memoize } from '../../base';
import { namespaceCreatedOnInstall, waveOf } from '../../delivery';
import { APPLICATION, HELM_RELEASE, KUSTOMIZATION, listAt, objectAt, objectKey, textAt } from '../../kube';
import { deliveryOf } from '../delivery';
import type { ApplySet } from '../discovery/apply-set';
import { setsDeployedBy } from '../gitops/cluster';
import type { SentObject } from '../gitops/deployer';
import { awaitsHealthOf, dependenciesOf } from '../gitops/waits';
import { Precedence } from './precedence';

/** The moments in the life of a deployer: its tool starts on it, has sent its objects, and calls it ready. */
export type Milestone = 'started' | 'applied' | 'ready';

interface Moment {
  readonly awaited: () => readonly Moment[];
}

export class DeployOrder {
  readonly #precedence = new Precedence<Moment>(({ awaited }) => awaited());

  constructor(
    private readonly deployersIn: (set: ApplySet) => readonly SentObject[],
    /** Argo CD has had no health check for an Application since 1.8, unless `argocd-cm` gives it one. */
    private readonly mayAwaitApplications: (sender: ApplySet) => boolean,
  ) {}

  /** Whether a deployer starts only once another one has reached a milestone. */
  waitsFor(deployer: SentObject, other: SentObject, milestone: Milestone): boolean {
    return this.#precedence.waitsFor(this.#momentsOf(deployer).started, this.#momentsOf(other)[milestone]);
  }

  depthOf({ deployer }: ApplySet): number {
    return deployer ? this.#precedence.depthOf(this.#momentsOf(deployer).started) : -1;
  }

  readonly #momentsOf = memoize((deployer: SentObject): Record<Milestone, Moment> => {
    const started = { awaited: () => this.#awaitedAtStart(deployer) };
    const applied = { awaited: () => [started] };
    const children = (): SentObject[] => setsDeployedBy(deployer).flatMap(this.deployersIn);
    const isAwaited = ({ ref, set }: SentObject): boolean =>
      awaitsHealthOf(deployer, ref) && (ref.kind !== APPLICATION || this.mayAwaitApplications(set));
    const ready = { awaited: () => [applied, ...children().filter(isAwaited).map(this.#readyOf)] };
    return { started, applied, ready };
  });

  readonly #readyOf = (deployer: SentObject): Moment => this.#momentsOf(deployer).ready;

  #awaitedAtStart(deployer: SentObject): Moment[] {
    const parent = deployer.set.deployer;
    // Flux sends none of a Kustomization's objects unless all pass a dry run. Other tools send what they can.
    const sent = parent && this.#momentsOf(parent)[parent.ref.kind === KUSTOMIZATION ? 'applied' : 'started'];
    const earlierWaves = this.#wavesIn(deployer.set).get(waveOf(deployer.body));
    return [sent, earlierWaves, ...deployersAwaitedBy(deployer).map(this.#readyOf)].filter(
      (each) => each !== undefined,
    );
  }

  /** By each wave of the set's Applications, the moment when all earlier ones are healthy. */
  readonly #wavesIn = memoize((sender: ApplySet): ReadonlyMap<number, Moment> => {
    const gates = new Map<number, Moment>();
    if (sender.deployer?.ref.kind !== APPLICATION && sender.deployer) return gates;
    if (deliveryOf(sender).tool === 'flux' || !this.mayAwaitApplications(sender)) return gates;
    const applications = this.deployersIn(sender).filter(({ ref }) => ref.kind === APPLICATION);
    const waves = [...groupBy(applications, ({ body }) => waveOf(body))].sort(([a], [b]) => a - b);
    let previous: readonly Moment[] = [];
    for (const [wave, members] of waves) {
      const awaited = previous;
      const gate = { awaited: () => awaited };
      gates.set(wave, gate);
      previous = [gate, ...members.map(this.#readyOf)];
    }
    return gates;
  });
}

export function deployersAwaitedBy(deployer: SentObject): SentObject[] {
  const { cluster } = deployer.set;
  return dependenciesOf(deployer).flatMap(({ ref }) => cluster?.expansions.get(objectKey(ref))?.deployer ?? []);
}

/** The namespace that a deployer's tool creates for it. */
export function namespaceCreatedBy({ body, ref }: SentObject): string | undefined {
  if (ref.kind === HELM_RELEASE) return namespaceCreatedOnInstall(objectAt(body, 'spec'));
  const creates = listAt(body, 'spec', 'syncPolicy', 'syncOptions').includes('CreateNamespace=true');
  return creates ? textAt(body, 'spec', 'destination', 'namespace') : undefined;
}
