import { memoize } from '../kube/collections';
import type { Manifest } from '../kube/manifest';
import { dryRun } from './dry-run';
import type { Finding, Place, Severity } from './finding';
import { RULES } from './rules';
import type { Report, Rule } from './rules/rule';
import type { Simulation } from './simulate';

export interface Findings {
  readonly findings: readonly Finding[];
  /** Rules that broke, each as a sentence. The other rules' findings stand. */
  readonly faults: readonly string[];
}

const RELATED_MAX = 20;

/** Those of a first install plus those of the upgrade, so that none vanishes on commit. */
export function findingsOf({ plan, install, upgrade }: Simulation): Findings {
  const findings = new Map<string, Finding>();
  const faults: string[] = [];
  const isBaselineGuessed = plan.baseline.type === 'manifests' && !plan.declared?.baseline;
  for (const trial of [install, upgrade]) {
    for (const rule of RULES) {
      if (
        !trial ||
        !(rule.on === 'both' || (rule.on === 'upgrade' ? trial === upgrade : trial === (install ?? upgrade)))
      )
        continue;
      try {
        for (const report of rule.check(trial)) {
          const finding = findingOf(rule, report, trial === upgrade && isBaselineGuessed);
          const key = finding && `${rule.name} ${keyOf(finding.at)}${rule.checkAlone ? finding.message : ''}`;
          if (key && !findings.has(key)) findings.set(key, finding);
        }
      } catch (error) {
        faults.push(
          `The rule ${rule.name} failed, so its findings are missing: ${error instanceof Error ? error.message : String(error)}`,
        );
      }
    }
  }
  return { findings: [...findings.values()], faults };
}

/** What the API server says of each object by itself. It needs no run, so it can follow each keystroke. */
export function checkManifests(manifests: readonly Manifest[]): Finding[] {
  return manifests.flatMap(checkManifest);
}

const checkManifest = memoize((manifest: Manifest): Finding[] => {
  const outcome = dryRun(manifest);
  return RULES.flatMap((rule) =>
    [...(rule.checkAlone?.(outcome) ?? [])].flatMap((report) => findingOf(rule, report, false) ?? []),
  );
});

export function keyOf({ source, document, path }: Place): string {
  return JSON.stringify([source, document, path]);
}

function findingOf(
  { name }: Rule,
  { at, impact, assumes, related = [], ...rest }: Report,
  restsOnGuess: boolean,
): Finding | undefined {
  const severity: Severity =
    impact === 'surprises' ? 'information' : impact === 'fails' && !assumes && !restsOnGuess ? 'error' : 'warning';
  const placed = related
    .flatMap((other) => (other.at ? [{ at: other.at, message: other.message }] : []))
    .slice(0, RELATED_MAX);
  return at && { rule: name, severity, at, related: placed, ...rest };
}
