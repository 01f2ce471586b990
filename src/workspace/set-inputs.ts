import { type Baseline, clusterBefore, type SimulationInput } from '../analysis';
import { Caches, memoize } from '../base';
import type { Cluster } from '../cluster';
import type { Manifest } from '../kube';
import { type Baselines, EMPTY } from './baseline/baselines';
import { type BaselineGap, gapOf, namespaceGapOf } from './baseline/gap';
import { withTracking } from './baseline/tracking';
import type { InputFor } from './checker';
import type { ApplySet } from './discovery/apply-set';
import { WorkspaceError } from './errors';
import { isPlayed } from './gitops/deployer-findings';
import { InstalledHelm } from './helm/release';
import { inputFor, withHelm } from './input';
import type { Programs } from './io/programs';
import type { WorkingFiles } from './io/working-files';
import type { Project } from './project';
import type { Renderer } from './render/renderer';
import type { History } from './siblings/cluster-view';
import { Siblings } from './siblings/siblings';
import type { Surroundings } from './siblings/surroundings';
import type { Versions } from './version';

const NOTHING: readonly Manifest[] = [];

/** The parts of a workspace that playing a set draws on. */
export interface PlayContext {
  readonly programs: Programs;
  readonly files: WorkingFiles;
  readonly renderer: Renderer;
  readonly baselines: Baselines;
  readonly project: () => Project;
  readonly versions: Versions;
  readonly exact: boolean;
  readonly releasesSeenMax: number;
  /** The paths on the command line. */
  readonly targets: readonly string[];
  /** Whether the file is open, or differs from the set's baseline. */
  readonly isBeingEdited: (file: string, set: ApplySet) => boolean;
  readonly checkpoint: () => void;
}

/** Puts together what each set is played onto: its baseline, and the other sets of its cluster. */
export class SetInputs {
  readonly #caches = new Caches();
  readonly #helm: InstalledHelm;

  constructor(private readonly context: PlayContext) {
    this.#helm = new InstalledHelm(context.programs);
  }

  /** Call this when another `helm` may have been installed. */
  forgetHelm(): void {
    this.#helm.forget();
  }

  get siblings(): Siblings {
    return this.#siblingsIn(this.context.project());
  }

  readonly #siblingsIn = memoize((project: Project) => {
    const { exact, releasesSeenMax } = this.context;
    const history: History = {
      isChanged: (set) => this.context.baselines.differs(set),
      sentBefore: (set) => {
        const { baseline } = this.#baselineOrGapOf(set);
        return baseline.type === 'manifests' ? baseline.manifests : NOTHING;
      },
      committed: (set) => this.context.baselines.committed(set),
      changesAround: (set) => this.context.baselines.changesAround(set),
      removedFrom: (cluster) =>
        (this.context.baselines.fleetChangesOf(cluster.entry)?.removals.sets() ?? []).filter(
          (set) => set.cluster === cluster,
        ),
    };
    return new Siblings(project, {
      view: this.context.files,
      renderer: this.context.renderer,
      history,
      exact,
      releasesSeenMax,
      checkpoint: this.context.checkpoint,
    });
  });

  #inputOnto(
    baseline: Baseline,
    set: ApplySet,
    manifests: readonly Manifest[],
    surroundings: Surroundings,
  ): SimulationInput {
    return inputFor(set, manifests, {
      baseline,
      isBaselineDeclared: this.context.baselines.choiceFor(set) !== undefined,
      release: this.context.versions.of(set),
      exact: this.context.exact,
      caches: this.#caches,
      surroundings,
      elsewhere: () => this.siblings.elsewhereFor(set),
    });
  }

  /** For a set that has rendered, so that a `helm` that hangs is not waited for twice. */
  renderedOnto(baseline: Baseline, set: ApplySet, manifests: readonly Manifest[]): SimulationInput {
    const onto = this.#inputOnto(baseline, set, manifests, this.siblings.surroundingsOf(set, baseline));
    const content = this.context.renderer.contentOf(set);
    const input = withTracking(withHelm(onto, set, content, this.#helm), set, content);
    const followed = set.cluster && this.context.project().fleet.expansionsIn(set).filter(isPlayed);
    return followed ? { ...input, followed: followed.map(({ deployer }) => deployer.key) } : input;
  }

  /** It does not search the workspace, which would render the charts that are asking for it. */
  clusterBefore(set: ApplySet): Cluster {
    const input = this.#inputOnto(EMPTY, set, [], { earlier: this.siblings.beforeRenderOf(set) });
    return clusterBefore({ ...input, elsewhere: () => NOTHING }, { checkpoint: this.context.checkpoint }).cluster;
  }

  #baselineOrGapOf(set: ApplySet): { baseline: Baseline; gap?: BaselineGap } {
    try {
      return { baseline: this.context.baselines.of(set) };
    } catch (error) {
      if (!(error instanceof WorkspaceError)) throw error;
      return { baseline: EMPTY, gap: gapOf(error) };
    }
  }

  readonly inputFor: InputFor = (set, manifests) => {
    const { baseline, gap } = this.#baselineOrGapOf(set);
    const input = this.renderedOnto(baseline, set, manifests);
    const inSibling = this.siblings.locate;
    return { input, inSibling, gap: gap ?? namespaceGapOf(baseline, manifests, input.delivery.namespace) };
  };
}
