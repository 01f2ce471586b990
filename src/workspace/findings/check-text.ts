import { checkManifests, type Finding, type Place, placeKey, shapeErrorsOf } from '../../analysis';
import { own, valueAt } from '../../base';
import {
  DEFAULT_RELEASE,
  holds,
  type Manifest,
  type Release,
  type ReleaseData,
  releaseFrom,
  within,
  writtenRefOf,
} from '../../kube';
import type { Source } from '../../manifest';
import { CONFIG_NAME, readConfig } from '../config/config';
import { plainContent } from '../content';
import type { FileRole } from '../discovery/apply-set';
import { mightBeManifest, whySkipped } from '../discovery/classify';
import { nameOf } from '../io/paths';
import { type Diagnostic, type Location, startOf } from './diagnostic';
import { breachesIn, type DefinitionContext } from './definition-context';
import { diagnosticOf } from './locate';
import { standInMatcher, withStandInsFor } from './placeholders';
import { applyPolicy, type RuleLevels } from './policy';
import { type PolicyContext, violationsIn } from './policy-context';

/** What a file's own text does not tell. It is plain data, so it can cross threads. */
export interface FileContext {
  readonly role: FileRole;
  readonly rules: RuleLevels;
  /** These two are known only once the file's set has been played. */
  readonly policies?: PolicyContext;
  readonly definitions?: DefinitionContext;
  /** The kinds whose definitions a run has found. Until one has, no add-on's built-in shape is relied on. */
  readonly definedKinds?: readonly string[];
  /** It too is known only after a run. */
  readonly isAppliedByFlux?: boolean;
  readonly kubernetes?: ReleaseData;
}

/** What can be said of one file with no I/O and no run. Unchanged documents of a `Source` are not checked again. */
export function checkSource(
  source: Source,
  { role, rules, policies, definitions, definedKinds, isAppliedByFlux, kubernetes = DEFAULT_RELEASE }: FileContext = {
    role: 'manifest',
    rules: {},
  },
): Diagnostic[] {
  if (nameOf(source.id) === CONFIG_NAME) return [...readConfig(source).diagnostics];
  if (role === 'input' || !mightBeManifest(source.text) || whySkipped(source)) return [];
  const { diagnostics, trace } = plainContent([source]);
  const release = releaseFrom(kubernetes);
  const refusals = refusalsOf(source, release)
    .filter((finding) => role === 'manifest' || (finding.remedy && !isQuotedByKustomize(source, finding)))
    .filter((finding) => !(isAppliedByFlux && isOnMetadata(source, finding, 'labels')))
    .filter((finding) => !((isAppliedByFlux || role === 'resource') && isOnMetadata(source, finding, 'annotations')))
    .filter((finding) => !isUpToDefinition(source, finding, definedKinds));
  const violations = policies ? checkFilled(source, release, (each) => violationsIn(each, policies, release)) : [];
  const breaches = (
    definitions ? checkFilled(source, release, (each) => breachesIn(each, definitions, release)) : []
  ).filter(({ at }) => !refusals.some((each) => placeKey(each.at) === placeKey(at)));
  const locate = (place: Place): Location =>
    trace.locate(place) ??
    own(policies?.locations, placeKey(place)) ??
    own(definitions?.locations, placeKey(place)) ??
    startOf(source.id);
  const found = [...refusals, ...breaches, ...violations].map((finding) => diagnosticOf(finding, trace, locate));
  return applyPolicy([...diagnostics, ...found], rules, () => source);
}

/** Kustomize reads YAML 1.2, in which `off` and `yes` are text, and writes them out in quotes. */
function isQuotedByKustomize(source: Source, { at, remedy }: Finding): boolean {
  return remedy?.action === 'quote' && /^(?:y|n|yes|no|on|off)$/i.test(source.spellingOf(at));
}

/** Whether it is on the type of an object's own annotation or label. Kustomize quotes the one, and Flux drops the other. */
function isOnMetadata({ manifests }: Source, { rule, at }: Finding, field: 'labels' | 'annotations'): boolean {
  const entry = at.path.at(-1) ?? '';
  return (
    rule === 'wrong-type' &&
    manifests.some(({ origin }) => placeKey(within(origin, 'metadata', field, entry)) === placeKey(at))
  );
}

/** Whether it rests on what is built in of an add-on, while a definition decides, or may. Only a run has that. */
function isUpToDefinition({ manifests }: Source, { rule, at }: Finding, defined: FileContext['definedKinds']): boolean {
  const { body, origin } = manifests.find((each) => holds(each.origin, at)) ?? {};
  if (!body || !origin) return false;
  const isDefined = defined?.includes(writtenRefOf(body).kind);
  if (rule === 'unknown-kind') return isDefined === true;
  return isDefined !== false && shapeErrorsOf(body).some(({ path }) => holds(within(origin, ...path), at));
}

/** Whether it lacks something without which the API server refuses it, as a patch does. */
export function isUnfinished(source: Source): boolean {
  const isWritten = ({ document, path }: Place): boolean =>
    valueAt(source.sections[document]?.document.value, path) !== undefined;
  return refusalsOf(source, DEFAULT_RELEASE).some(({ severity, at }) => severity === 'error' && !isWritten(at));
}

function refusalsOf(source: Source, release: Release): Finding[] {
  return checkFilled(source, release, (filled) => checkManifests(filled, release));
}

function checkFilled(
  { manifests }: Source,
  release: Release,
  check: (filled: readonly Manifest[]) => Finding[],
): Finding[] {
  const filled = manifests.map(withStandInsFor(release));
  const restsOnStandIn = standInMatcher(filled);
  return check(filled.map(({ manifest }) => manifest)).filter((finding) => !restsOnStandIn(finding));
}
