import { code } from '../base';
import { EMPTY } from './baseline/baselines';
import { isCommit } from './baseline/choice';
import { placeOfDeletion } from './baseline/deleted-lines';
import { Checker } from './checker';
import { anchorOf, NO_TRACE } from './content';
import type { ApplySet } from './discovery/apply-set';
import { internalFault } from './findings/diagnostic';
import { inUsersFiles } from './gitops/attribution';
import { asStray, withExpansions, withSuspension } from './gitops/deployer-findings';
import { withReferences } from './gitops/references';
import { ChartChecker } from './helm/checks/chart-checker';
import { withChangedParts } from './kustomize/unbuilt';
import { outOfCache } from './remote/attribution';
import { type PlayContext, SetInputs } from './set-inputs';
import { resultOf, type SetResult, withNotices } from './set-result';
import { withSiblings } from './siblings/findings';

/** Checks a set, and adds what is to be said of it among the other files and the other sets of its cluster. */
export class Player {
  readonly inputs: SetInputs;
  readonly #charts: ChartChecker;
  readonly #checker: Checker;

  constructor(private readonly context: PlayContext) {
    const { files, renderer, baselines, project, targets, isBeingEdited, checkpoint } = context;
    this.inputs = new SetInputs(context);
    const setsWith = (file: string): readonly ApplySet[] => project().sets([file]);
    this.#charts = new ChartChecker({
      view: files,
      renderer,
      setsWith,
      renderedSets: () => project().renderedSets,
      targets,
      hasChanged: (file, set) => baselines.hasChanged(file, set),
      isBeingEdited,
      inputFor: (set, manifests) => this.inputs.renderedOnto(EMPTY, set, manifests),
      checkpoint,
    });
    this.#checker = new Checker(files, renderer, this.inputs.inputFor, setsWith, checkpoint);
  }

  /** Call this when any file has changed. */
  forgetCharts(): void {
    this.#charts.forget();
  }

  /** Drops the set's last run. */
  forget(set: ApplySet): void {
    this.#checker.forget(set);
  }

  /** An internal error becomes a diagnostic of this set, and does not reach the others. */
  play(set: ApplySet): SetResult {
    try {
      return outOfCache(this.#amongOthers(this.#alone(set)), this.context.files);
    } catch (error) {
      return resultOf(set, this.context.files, NO_TRACE, [internalFault(code(set.label), error, anchorOf(set))]);
    }
  }

  #alone(set: ApplySet): SetResult {
    const { files, baselines, project, versions } = this.context;
    const checked = this.#charts.complete(this.#checker.check(baselines.asInstalled(set)));
    const unlisted = project().unlisted.in(set, () => baselines.filesBefore(set));
    return withNotices(this.#withUnbuiltChanges(checked), [...unlisted, ...versions.noticesOn(set)], files);
  }

  /** Marks the remote parts of a kustomization that were not built, and that differ from the baseline commit. */
  #withUnbuiltChanges(result: SetResult): SetResult {
    const { baselines, renderer } = this.context;
    const { set, simulation, baselineGap, notSimulated } = result;
    const isOntoCommit = !!simulation && !baselineGap && isCommit(baselines.choiceFor(set));
    if (set.type !== 'kustomize' || !isOntoCommit || !baselines.differs(set)) return result;
    const [before, now] = [baselines.contentBefore(set), renderer.contentOf(set)];
    return { ...result, notSimulated: withChangedParts(notSimulated, before, now, anchorOf(set)) };
  }

  #amongOthers(played: SetResult): SetResult {
    const { files, baselines } = this.context;
    const { fleet, neighbours } = this.context.project();
    const { set } = played;
    if (!set.cluster) return fleet.isStray(set) ? asStray(played) : played;
    const changes = baselines.fleetChangesOf(set);
    const own = inUsersFiles(played, files, (file) =>
      baselines.hasChanged(file, set) ? placeOfDeletion(file, files, baselines.filesBefore(set)) : undefined,
    );
    const among = withSiblings(own, this.inputs.siblings, files);
    const told = withExpansions(among, fleet, changes, files);
    const result = withReferences(told, { fleet, changes, written: () => neighbours.written() }, files);
    return set.isSuspended && changes?.earlierOf(set) && changes.differs(set) ? withSuspension(result) : result;
  }
}
