import { checkManifests, type Finding, type Place, placeKey } from '../../analysis';
import { own, valueAt } from '../../base';
import { DEFAULT_RELEASE, type Manifest } from '../../kube';
import type { Source } from '../../manifest';
import { CONFIG_NAME, readConfig } from '../config/config';
import { plainContent } from '../content';
import type { FileRole } from '../discovery/apply-set';
import { mightBeManifest, whySkipped } from '../discovery/classify';
import { nameOf } from '../io/paths';
import type { Location } from './diagnostic';
import { type Diagnostic, startOf } from './diagnostic';
import { diagnosticOf } from './locate';
import { standInMatcher, withStandIns } from './placeholders';
import { applyPolicy, type RuleLevels } from './policy';
import { type PolicyContext, violationsIn } from './policy-context';

/** What a file's own text does not tell. It is plain data, so it can cross threads. */
export interface FileContext {
  readonly role: FileRole;
  readonly rules: RuleLevels;
  /** It is known only once the file's set has been played. */
  readonly policies?: PolicyContext;
}

/** What can be said of one file with no I/O and no run. Unchanged documents of a `Source` are not checked again. */
export function checkSource(
  source: Source,
  { role, rules, policies }: FileContext = { role: 'manifest', rules: {} },
): Diagnostic[] {
  if (nameOf(source.id) === CONFIG_NAME) return [...readConfig(source).diagnostics];
  if (role === 'input' || !mightBeManifest(source.text) || whySkipped(source)) return [];
  const { diagnostics, trace } = plainContent([source]);
  const refusals = refusalsOf(source).filter(({ remedy }) => role === 'manifest' || remedy);
  const violations = policies ? checkFilled(source, (each) => violationsIn(each, policies, DEFAULT_RELEASE)) : [];
  const locate = (place: Place): Location =>
    trace.locate(place) ?? own(policies?.locations, placeKey(place)) ?? startOf(source.id);
  const found = [...refusals, ...violations].map((finding) => diagnosticOf(finding, trace, locate));
  return applyPolicy([...diagnostics, ...found], rules, () => source);
}

/** Whether it lacks something without which the API server refuses it, as a patch does. */
export function isUnfinished(source: Source): boolean {
  const isWritten = ({ document, path }: Place): boolean =>
    valueAt(source.sections[document]?.document.value, path) !== undefined;
  return refusalsOf(source).some(({ severity, at }) => severity === 'error' && !isWritten(at));
}

const refusalsOf = (source: Source): Finding[] => checkFilled(source, checkManifests);

function checkFilled({ manifests }: Source, check: (filled: readonly Manifest[]) => Finding[]): Finding[] {
  const filled = manifests.map(withStandIns);
  const restsOnStandIn = standInMatcher(filled);
  return check(filled.map(({ manifest }) => manifest)).filter((finding) => !restsOnStandIn(finding));
}
