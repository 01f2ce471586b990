import { Cancelled, memoize } from '../base';
import { DEFAULT_RELEASE, type Manifest, type Release } from '../kube';
import type { Outcome } from '../kubectl';
import { dryRun } from './dry-run';
import { type Finding, placeKey, type Severity } from './finding';
import type { SimulationInput } from './input';
import { REMOVAL_RULES, RULES } from './rules';
import { RELATED_MAX, type Report, type Rule } from './rules/rule';
import { asGated } from './scale-to-zero';
import { simulate, type SimulateOptions, type Simulation } from './simulate';
import { withStopsTold } from './stops';
import type { Trial } from './trial';

export interface Findings {
  readonly findings: readonly Finding[];
  /** A sentence for each rule that threw. The findings of the other rules are still valid. */
  readonly faults: readonly string[];
}

/** The findings of a first install and of the upgrade together, so that none vanishes when the change is committed. */
export const findingsOf: (simulation: Simulation) => Findings = memoize((simulation) => {
  const { input, install, upgrade } = simulation;
  const findings = new Map<string, Finding>();
  const faults: string[] = [];
  const isBaselineGuessed = input.baseline.type === 'manifests' && !input.declared?.baseline;
  const trials = [install, upgrade].filter((each) => each !== undefined);
  const rules = input.removal ? REMOVAL_RULES : RULES;
  for (const trial of trials) {
    for (const rule of rules.filter((each) => readsTrial(each, trial, simulation))) {
      try {
        for (const { about, ...report } of rule.check(trial, simulation)) {
          const finding = findingOf(rule, report, trial === upgrade && isBaselineGuessed);
          // The API server may report several errors for one field.
          const key =
            finding && `${rule.name} ${about ?? placeKey(finding.at)} ${rule.checkAlone ? finding.message : ''}`;
          if (key && !findings.has(key)) findings.set(key, finding);
        }
      } catch (error) {
        if (error instanceof Cancelled) throw error;
        const cause = error instanceof Error ? error.message : String(error);
        faults.push(`The rule ${rule.name} failed, so its findings are missing: ${cause}`);
      }
    }
  }
  return { findings: withStopsTold([...findings.values()], trials), faults };
});

/** What fails only because of `presumed` objects is a warning. To tell which that is, the set is played without them. */
export function withPresumptionsTold(found: Findings, input: SimulationInput, options?: SimulateOptions): Findings {
  const { earlier, presumed = [] } = input;
  if (presumed.length === 0 || !found.findings.some(({ severity }) => severity === 'error')) return found;
  const keyOf = ({ rule, at }: Finding): string => `${rule} ${placeKey(at)}`;
  const alone = simulate({ ...input, earlier: earlier.filter((each) => !presumed.includes(each)) }, options);
  const sure = new Set(findingsOf(alone).findings.map(keyOf));
  const findings = found.findings.map((finding): Finding =>
    finding.severity === 'error' && !sure.has(keyOf(finding)) ? { ...finding, severity: 'warning' } : finding,
  );
  return { ...found, findings };
}

function readsTrial({ on }: Rule, trial: Trial, { install, upgrade }: Simulation): boolean {
  return on === 'both' || trial === (on === 'upgrade' ? upgrade : (install ?? upgrade));
}

/** The API server's errors and warnings for each object by itself. It needs no run, so it can follow each keystroke. */
export function checkManifests(manifests: readonly Manifest[], release = DEFAULT_RELEASE): Finding[] {
  return manifests.flatMap(checkerFor(release));
}

const checkerFor = memoize((release: Release) =>
  memoize((manifest: Manifest) => {
    const outcome = dryRun(asGated(manifest), release);
    return [...findingsAlone(outcome), ...findingsAlone(outcome, 'checkByShape')];
  }),
);

export function findingsAlone(outcome: Outcome, check: 'checkAlone' | 'checkByShape' = 'checkAlone'): Finding[] {
  return RULES.flatMap((rule) =>
    [...(rule[check]?.(outcome) ?? [])].flatMap((report) => findingOf(rule, report, false) ?? []),
  );
}

export function findingOf({ name }: Rule, report: Report, restsOnGuess: boolean): Finding | undefined {
  const { at, effect, assumes = false, related = [], ...rest } = report;
  const placed = related.flatMap((other) => (other.at ? [{ at: other.at, message: other.message }] : []));
  const severity = severityOf(effect, assumes || restsOnGuess);
  return at && { rule: name, severity, at, related: placed.slice(0, RELATED_MAX), ...rest };
}

function severityOf(effect: Report['effect'], isGuess: boolean): Severity {
  if (effect === 'surprises') return 'information';
  return effect === 'fails' && !isGuess ? 'error' : 'warning';
}
