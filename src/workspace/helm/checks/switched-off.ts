// Templates that no set renders are tried with their guards on. Many are switched on in one render, and only
// what fails there is rendered again by itself, to learn which values bring it about.
import { code, deepEqual, firstOfEach, formatPath, type JsonObject, list, valueAt } from '../../../base';
import {
  areCompatible,
  type Block,
  type Chart,
  chartsIn,
  implies,
  makesChoice,
  merged,
  overridesOf,
  readsAt,
  type Toggle,
} from '../../../chart';
import type { Content } from '../../content';
import { type Diagnostic, startOf } from '../../findings/diagnostic';
import { nameOf } from '../../io/paths';
import type { NotSimulated } from '../../not-simulated';
import { causeOf } from '../../render/failure';
import { linesOf } from '../sites';
import type { Variant } from '../render/renderer';
import { fieldNeedsValue, isOfferedElsewhere, renderNeedsValue, type TemplateLine } from './supplied-values';

/** For each chart, on each check. */
const RENDERS_MAX = 12;

/** These hang on replicas, a sidecar or the cluster, which are for whoever switches the feature on to settle. */
const INCONCLUSIVE_RULES = [
  'budget-blocks-drain',
  'replicas-fight-autoscaler',
  'pod-unschedulable',
  'claim-never-binds',
  'target-port-undeclared',
  'probe-port-undeclared',
  'unknown-kind',
  'cut-short',
];

export interface TriedChart {
  readonly chart: Chart;
  /** The coalesced values of the set that the toggles depart from. */
  readonly values: JsonObject;
  /** Renders that set with these departures, and plays a first install of it. */
  readonly play: (variant: Variant) => { readonly content: Content; readonly diagnostics: readonly Diagnostic[] };
}

export interface ChartFindings {
  readonly diagnostics: readonly Diagnostic[];
  readonly notSimulated: readonly NotSimulated[];
}

/** The toggles of one render. */
interface Experiment {
  readonly batch: readonly Toggle[];
  /** If the batch is one suspect, and proves innocent: those that switch on more, and may have caused its fault. */
  readonly otherwise?: readonly Toggle[];
}

/** What one render shows. */
interface VariantResult {
  readonly isRendered: boolean;
  readonly faults: readonly Fault[];
  /** Where Helm gave up, if that is known. */
  readonly stop?: TemplateLine;
  /** Why Helm was stopped, if it was. */
  readonly notRun?: string;
}

interface Fault {
  readonly diagnostic: Diagnostic;
  readonly at: TemplateLine;
}

export function trySwitchedOff(tried: TriedChart, toggles: readonly Toggle[]): ChartFindings {
  if (toggles.length === 0) return { diagnostics: [], notSimulated: [] };
  const asItIs = tried.play({});
  const known = new Set([...asItIs.content.diagnostics, ...asItIs.diagnostics].map(keyOf));
  const diagnostics: Diagnostic[] = [];
  const stopped: NotSimulated[] = [];
  // A choice more often needs other values as well, so it gets the renders that are left.
  const rounds = [toggles.filter((each) => !makesChoice(each)), toggles.filter(makesChoice)];
  let queue: Experiment[] = rounds.flatMap(batchesOf).map((batch) => ({ batch }));
  for (let renders = 0; renders < RENDERS_MAX; renders++) {
    const { batch, otherwise = [] } = queue.shift() ?? {};
    if (!batch) break;
    const { isRendered, stop, notRun, ...outcome } = outcomeOf(tried, batch);
    if (notRun !== undefined) {
      stopped.push(...leftOut(batch, `their render did not end. ${notRun}`));
      continue;
    }
    const faults = outcome.faults.filter(({ diagnostic }) => !known.has(keyOf(diagnostic)));
    const [only, another] = batch;
    if (only && !another) {
      for (const { diagnostic } of firstOfEach(faults, (each) => keyOf(each.diagnostic))) {
        diagnostics.push(attributed(diagnostic, only));
        known.add(keyOf(diagnostic));
      }
      if (isRendered && faults.length === 0) queue.push(...halves(otherwise));
    } else if (isRendered) queue.unshift(...suspectsIn(batch, faults));
    else queue = afterFailure(tried.chart, batch, stop, faults.length > 0, queue);
  }
  const untried = queue.flatMap(({ batch }) => batch).filter((each) => !makesChoice(each));
  return {
    diagnostics,
    notSimulated: [...stopped, ...leftOut(untried, `the chart's ${RENDERS_MAX} renders for such parts were used up.`)],
  };
}

function batchesOf(toggles: readonly Toggle[]): Toggle[][] {
  const batches: Toggle[][] = [];
  for (const toggle of toggles) {
    const batch = batches.find((each) => each.every((other) => areCompatible(toggle, other)));
    if (batch) batch.push(toggle);
    else batches.push([toggle]);
  }
  return batches;
}

/** The toggles that may have caused the faults. For a fault outside all blocks, those are the toggles of its template. */
function suspectsIn(batch: readonly Toggle[], faults: readonly Fault[]): Experiment[] {
  const owners = new Set(faults.flatMap(({ at }) => ownerOf(batch, at) ?? []));
  const unowned = faults.filter(({ at }) => !ownerOf(batch, at)).map(({ at }) => at.file);
  const others = batch.filter(
    (each) => !owners.has(each) && each.blocks.some(({ entry }) => unowned.includes(entry.file)),
  );
  return [...[...owners].map((owner) => suspect(owner, batch)), ...halves(others)];
}

/** The new queue. Helm stops at its first error, so the rest of the batch has yet to be tried. */
function afterFailure(
  chart: Chart,
  batch: readonly Toggle[],
  stop: TemplateLine | undefined,
  isFault: boolean,
  queue: readonly Experiment[],
): Experiment[] {
  const culprit = stop && ownerOf(batch, stop);
  if (culprit) {
    const rest = batch.filter((each) => !implies(each, culprit));
    return [...(isFault ? [suspect(culprit, batch)] : []), ...(rest.length > 0 ? [{ batch: rest }] : []), ...queue];
  }
  // A helper that validates the values reads the switches that it objects to. Those are the least likely to render.
  const reads = stop ? readsAt(chart, stop.file, linesOf(stop.file).spanOfLine(stop.line)) : [];
  const suspects = batch.filter(({ changes }) =>
    changes.some(({ path }) => reads.some((read) => deepEqual(read.path, path))),
  );
  if (suspects.length === 0 || suspects.length === batch.length) return [...halves(batch), ...queue];
  return [{ batch: batch.filter((each) => !suspects.includes(each)) }, ...queue, ...halves(suspects)];
}

function suspect(toggle: Toggle, batch: readonly Toggle[]): Experiment {
  return { batch: [toggle], otherwise: batch.filter((each) => each !== toggle && implies(each, toggle)) };
}

function halves(batch: readonly Toggle[]): Experiment[] {
  const middle = Math.ceil(batch.length / 2);
  return [batch.slice(0, middle), batch.slice(middle)].flatMap((half) => (half.length > 0 ? { batch: half } : []));
}

/** The toggle of the innermost block around the line. */
function ownerOf(batch: readonly Toggle[], { file, line }: TemplateLine): Toggle | undefined {
  const { start, end } = linesOf(file).spanOfLine(line);
  const around = batch.flatMap((toggle) =>
    toggle.blocks
      .filter((block) => block.file === file && block.start <= start && end <= block.end)
      .map((block) => ({ toggle, size: block.end - block.start })),
  );
  return around.sort((a, b) => a.size - b.size)[0]?.toggle;
}

function outcomeOf({ chart, values: base, play }: TriedChart, batch: readonly Toggle[]): VariantResult {
  const overrides = overridesOf(batch);
  const values = merged(base, overrides);
  const { content, diagnostics } = play({ overrides, assumedApis: [...new Set(batch.flatMap(({ apis }) => apis))] });
  const [failure] = content.diagnostics;
  if (!content.manifests) {
    if (content.hasTimedOut) return { isRendered: false, faults: [], notRun: causeOf(content) };
    const at = failure && templateLineOf(chart, failure);
    const isFault = at && failure.rule === 'render-failed' && !renderNeedsValue(chart, values, failure.message, at);
    const faults = isFault ? [{ diagnostic: { ...failure, message: causeOf(content) }, at }] : [];
    return { isRendered: false, faults, stop: at ?? lineNamedIn(chart, failure?.message ?? '') };
  }
  const { manifests } = content;
  const found = diagnostics.flatMap((diagnostic) => {
    const { rule, severity, finding } = diagnostic;
    const at =
      severity === 'information' || INCONCLUSIVE_RULES.includes(rule) ? undefined : templateLineOf(chart, diagnostic);
    if (!at || !finding) return [];
    const { source, document, path } = finding.at;
    const manifest = manifests.find(({ origin }) => origin.source === source && origin.document === document);
    const field = valueAt(manifest?.body, path.slice(manifest?.origin.path.length));
    // Charts keep such a policy behind a switch for the old clusters that have the kind.
    if (manifest?.body.kind === 'PodSecurityPolicy') return [];
    const isBetweenObjects = finding.related.some((other) => other.at.document !== document);
    if (isBetweenObjects && isOfferedElsewhere(chart, values, at, missedBy(diagnostic) ?? field)) return [];
    const needsValue = fieldNeedsValue(chart, values, diagnostic, at, field);
    return { diagnostic, at, needsValue, refusal: `${rule} ${document} ${source}` };
  });
  // One missing value often makes several fields of its object invalid.
  const excused = new Set(found.filter(({ needsValue }) => needsValue).map(({ refusal }) => refusal));
  const repeats = content.diagnostics.flatMap((diagnostic) => {
    const at = diagnostic.rule === 'duplicate-key' && templateLineOf(chart, diagnostic);
    return at ? { diagnostic, at } : [];
  });
  return { isRendered: true, faults: [...found.filter(({ refusal }) => !excused.has(refusal)), ...repeats] };
}

/** The field of a call is a whole address, or a whole file, of which only the port is missed. */
function missedBy({ rule, message }: Diagnostic): number | undefined {
  const port = rule === 'host-port-missing' ? /\bhas no port (\d+)/.exec(message)?.[1] : undefined;
  return port === undefined ? undefined : Number(port);
}

/** A finding that lands on a value has its template as a related place. */
function templateLineOf(chart: Chart, diagnostic: Diagnostic): TemplateLine | undefined {
  const templates = [...chartsIn(chart)].flatMap((each) => each.templates);
  return [diagnostic, ...diagnostic.related].flatMap(({ file: path, range }) => {
    const file = templates.find((each) => each.path === path);
    return file ? { file, line: range.start.line } : [];
  })[0];
}

function lineNamedIn({ templates }: Chart, message: string): TemplateLine | undefined {
  const [, name, number] = /(templates\/[^\s:)]+):(\d+)/.exec(message) ?? [];
  const file = templates.find((each) => each.name === name);
  return file && { file, line: Number(number) - 1 };
}

function keyOf({ rule, file, range }: Diagnostic): string {
  return `${rule} ${range.start.line} ${file}`;
}

/** It is no error, since nobody deploys it yet. Its finding is left behind, as it belongs to another run than the set's. */
function attributed(diagnostic: Diagnostic, toggle: Toggle): Diagnostic {
  const { message, severity } = diagnostic;
  const causes = [
    ...(toggle.changes.length > 0 ? [`with ${list(settingsOf(toggle))}`] : []),
    ...(toggle.apis.length > 0 ? [`on a cluster that serves ${list(toggle.apis.map(code))}`] : []),
  ];
  return {
    ...diagnostic,
    severity: severity === 'error' ? 'warning' : severity,
    message: `${message.replace(/[^.?!]$/, '$&.')} This happens ${causes.join(', ')}.`,
    finding: undefined,
  };
}

function settingsOf({ changes }: Toggle): string[] {
  return changes.map(({ path, value }) => code(`${formatPath(path)}=${value}`));
}

function leftOut(toggles: readonly Toggle[], cause: string): NotSimulated[] {
  const files = new Set(toggles.flatMap(({ blocks }) => blocks.flatMap(({ entry }: Block) => entry.file.path ?? [])));
  return [...files].map((file) => ({
    kind: 'template',
    name: nameOf(file),
    ...startOf(file),
    reason: `Parts of it are switched off, and ${cause}`,
    advice: 'Check that template alone, or switch them on in a `ci/*-values.yaml`.',
  }));
}
