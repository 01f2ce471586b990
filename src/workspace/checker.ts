import {
  type Findings,
  findingsOf,
  simulate,
  type Simulation,
  type SimulationInput,
  withPresumptionsTold,
} from '../analysis';
import { code, deepEqual } from '../base';
import type { Manifest } from '../kube';
import { OBJECTS_MAX } from '../manifest';
import type { BaselineGap } from './baseline/gap';
import { isInRevision } from './baseline/revision';
import { anchorOf, joinedTrace } from './content';
import type { ApplySet } from './discovery/apply-set';
import { notice } from './findings/diagnostic';
import { standInMatcher, withStandInsFor } from './findings/placeholders';
import { withoutDrawnBreaches } from './helm/drawn-values';
import { restsOnUnrendered } from './helm/partial';
import { withUpgrade } from './helm/upgrade';
import type { View } from './io/view';
import { unmatchedTargets } from './kustomize/unmatched';
import type { Renderer } from './render/renderer';
import { type LocateInSibling, resultOf, type SetResult } from './set-result';
import { senderAt } from './siblings/sent-set';

export type InputFor = (
  set: ApplySet,
  manifests: readonly Manifest[],
) => { input: SimulationInput; inSibling: LocateInSibling; gap?: BaselineGap };

type SetsWith = (file: string) => readonly ApplySet[];

interface CachedRun extends Findings {
  readonly input: SimulationInput;
  readonly simulation: Simulation;
  /** The manifests outside the set, if the run asked for them. */
  readonly seen: { elsewhere?: readonly Manifest[] };
}

/** Takes a set from its files to its diagnostics. It keeps each set's last run, for as long as the input stays equal. */
export class Checker {
  readonly #view: View;
  readonly #renderer: Renderer;
  readonly #input: InputFor;
  readonly #setsWith: SetsWith;
  readonly #checkpoint: () => void;
  readonly #runs = new Map<string, CachedRun>();

  constructor(view: View, renderer: Renderer, input: InputFor, setsWith: SetsWith, checkpoint: () => void) {
    this.#view = view;
    this.#renderer = renderer;
    this.#input = input;
    this.#setsWith = setsWith;
    this.#checkpoint = checkpoint;
  }

  forget({ id }: ApplySet): void {
    this.#runs.delete(id);
  }

  check(set: ApplySet): SetResult {
    this.#checkpoint();
    const content = this.#renderer.contentOf(set);
    const { manifests, diagnostics, trace, notSimulated = [] } = content;
    if (!manifests) return resultOf(set, this.#view, trace, diagnostics);
    if (manifests.length > OBJECTS_MAX) {
      const message = `${code(set.label)} was not checked: it is over Drydock's limit of ${OBJECTS_MAX} objects in one apply.`;
      const limit = notice('input-limit', 'warning', message, anchorOf(set));
      return resultOf(set, this.#view, trace, [...diagnostics, limit]);
    }
    const withStandIns = withStandInsFor(this.#renderer.versionOf(set));
    const filled = manifests.map(withStandIns);
    const sent = filled.map(({ manifest }) => manifest);
    const { input, inSibling, gap } = this.#input(set, sent);
    const upgrade = withUpgrade(this.#renderer, set, input, { checkpoint: this.#checkpoint });
    const { simulation, findings, faults } = this.#play(set, upgrade.input);
    // An object in a document that does not parse must not be reported as removed.
    const isBroken = diagnostics.some(({ severity }) => severity === 'error');
    const restsOnStandIn = standInMatcher([...filled, ...(upgrade.content?.manifests?.map(withStandIns) ?? [])]);
    const sure = findings.filter(
      (finding) =>
        !(isBroken && (isInRevision(finding.at) || finding.restsOnAbsence)) &&
        !restsOnStandIn(finding) &&
        !restsOnUnrendered(finding, content),
    );
    const drawn = withoutDrawnBreaches(sure, { renderer: this.#renderer, set, content }, upgrade.input, {
      checkpoint: this.#checkpoint,
    });
    const notices = [
      ...diagnostics,
      ...upgrade.diagnostics,
      ...(set.type === 'kustomize' ? unmatchedTargets(this.#view, set, manifests, this.#setsWith) : []),
      ...(gap ? [notice('no-baseline', 'warning', gap.message, anchorOf(set))] : []),
      ...faults.map((fault) => notice('internal-fault', 'warning', fault, anchorOf(set))),
    ];
    const result = resultOf(set, this.#view, joinedTrace(trace, upgrade.content?.trace), notices, {
      simulation,
      findings: drawn.findings.filter(({ at }) => senderAt(at) === undefined),
      inSibling,
    });
    return {
      ...result,
      notSimulated: [...notSimulated, ...upgrade.notSimulated, ...drawn.notSimulated, ...result.notSimulated],
      baselineGap: gap,
    };
  }

  /** Reuses the last run if the input is equal. Origins hold no positions, so a new comment changes no input. */
  #play({ id }: ApplySet, input: SimulationInput): CachedRun {
    const earlier = this.#runs.get(id);
    const isCurrent =
      earlier &&
      deepEqual({ ...earlier.input, elsewhere: null }, { ...input, elsewhere: null }) &&
      (!earlier.seen.elsewhere || deepEqual(earlier.seen.elsewhere, input.elsewhere()));
    if (isCurrent) return earlier;
    const seen: CachedRun['seen'] = {};
    const watched = { ...input, elsewhere: () => (seen.elsewhere ??= input.elsewhere()) };
    const simulation = simulate(watched, { checkpoint: this.#checkpoint });
    const found = withPresumptionsTold(findingsOf(simulation), watched, { checkpoint: this.#checkpoint });
    const played = { input, simulation, ...found, seen };
    this.#runs.set(id, played);
    return played;
  }
}
