// Helm gives nothing if anything is amiss. Where the cause is no fault of the chart's, it is run again without it.
import type { ChartFile } from '../../../chart';
import type { Cluster } from '../../../cluster';
import { groupOf, isBuiltInGroup, type ObjectRef } from '../../../kube';
import type { Pending } from '../../io/pending';
import { type Programs, wantedNetwork } from '../../io/programs';
import { type AssumedState, type GroupVersionKind, HelmApi, type Transcript } from './api';
import { apisNamedIn, looksUp } from './features';
import { templateNamed } from '../files';
import { type HelmOutput, type HelmRun, startHelm } from './program';

export interface Attempt extends AssumedState {
  readonly asksCluster: boolean;
  readonly skipsSchemas: boolean;
  readonly takesOwnership: boolean;
  /** Templates that need a dependency which is not at hand. */
  readonly leftOut: readonly ChartFile[];
}

export interface Attempted {
  readonly output: HelmOutput;
  readonly attempt: Attempt;
  readonly redact: HelmRun['redact'];
  /** What Helm was told, in each run. */
  readonly transcripts: readonly Transcript[];
  /** What a template that failed may have looked up, and would find in the real cluster. */
  readonly unknown: readonly ObjectRef[];
}

export interface RenderTask extends Omit<HelmRun, 'api' | 'leftOut' | 'redact'> {
  readonly redactorFor: (lookedUp: readonly string[]) => HelmRun['redact'];
  readonly cluster: Cluster | undefined;
  /** The keys of the dependencies that are switched on and not at hand. */
  readonly missing: readonly string[];
  /** The cluster's APIs are given as flags, and Helm never asks it. */
  readonly isTemplate: boolean;
}

const RUNS_MAX = 10;
/** A chart that has more such templates uses the missing one throughout, as a library. */
const LEFT_OUT_MAX = 4;

const UNSERVED = /no matches for kind "([^"]+)" in version "([^"]+)"/g;
/** Helm has rendered the chart, and then objected to an object in it. The simulation says why, and where. */
const AFTER_RENDER = /unable to build kubernetes objects|unable to continue with (?:install|update)/i;
const TEMPLATE = /(?:template: |error at \(|^Error: (?:[A-Z ]+FAILED: )?)([^\s:()]+\/templates\/[^\s:()]+):\d+/m;

/** Only the first attempt is started. Any others are made when the result is asked for. */
export function startAttempts(programs: Programs, task: RenderTask, first: Attempt): Pending<Attempted> {
  const transcripts: Transcript[] = [];
  return startAttempt(programs, task, first, transcripts).map((initial) => {
    // An assumption that does not mend a failure is taken back, and that failure stands.
    let beforeGuess: Attempted | undefined;
    for (let result = initial, runs = 1; ; runs++) {
      const { output, attempt, unknown } = result;
      if (output.ending !== 'failed') return result;
      const mended = runs < RUNS_MAX ? withoutCause(task, attempt, output.stderr) : undefined;
      const guessed = mended ?? (runs < RUNS_MAX ? withGuess(task, attempt, output.stderr, unknown) : undefined);
      if (!guessed) return beforeGuess ?? result;
      if (!mended) beforeGuess ??= result;
      result = startAttempt(programs, task, guessed, transcripts).result();
    }
  });
}

function startAttempt(
  programs: Programs,
  task: RenderTask,
  attempt: Attempt,
  transcripts: Transcript[],
): Pending<Attempted> {
  const { cluster, release } = task;
  const { kinds, unknownObjectsExist, leftOut } = attempt;
  const api =
    cluster && attempt.asksCluster ? new HelmApi(cluster, release, { kinds, unknownObjectsExist }) : undefined;
  const redact = task.redactorFor(api?.secretValues ?? []);
  const flags = [...task.flags, ...flagsOf(attempt)];
  return startHelm(programs, { ...task, api, redact, flags, leftOut }).map((output) => {
    if (api) transcripts.push(api.transcript());
    const isLookupAtFault = output.ending === 'failed' && failedAtLookup(task, output.stderr);
    return { output, attempt, redact, transcripts, unknown: isLookupAtFault ? (api?.unknown ?? []) : [] };
  });
}

function flagsOf({ asksCluster, skipsSchemas, takesOwnership, kinds }: Attempt): string[] {
  const names = kinds.flatMap(({ apiVersion, kind }) => (kind ? [apiVersion, `${apiVersion}/${kind}`] : apiVersion));
  return [
    ...(skipsSchemas ? ['--skip-schema-validation'] : []),
    ...(takesOwnership && asksCluster ? ['--take-ownership'] : []),
    ...(asksCluster ? [] : [...new Set(names)].map((name) => `--api-versions=${name}`)),
  ];
}

function withoutCause(task: RenderTask, attempt: Attempt, stderr: string): Attempt | undefined {
  if (wantedNetwork(stderr) && !attempt.skipsSchemas) return { ...attempt, skipsSchemas: true };
  const unserved = [...stderr.matchAll(UNSERVED)].map(([, kind, apiVersion = '']) => ({ apiVersion, kind }));
  const withKinds = serving(attempt, unserved);
  if (withKinds) return withKinds;
  if (stderr.includes('invalid ownership metadata') && !attempt.takesOwnership)
    return { ...attempt, takesOwnership: true };
  const isAfterRender = AFTER_RENDER.test(stderr) || stderr.includes('unknown flag: --take-ownership');
  if (isAfterRender && attempt.asksCluster) return { ...attempt, asksCluster: false };
  const template = failedTemplate(task, stderr);
  const isLeftOut = template?.path !== undefined && needsMissing(task, stderr) && attempt.leftOut.length < LEFT_OUT_MAX;
  return isLeftOut ? { ...attempt, leftOut: [...attempt.leftOut, template] } : undefined;
}

/** A chart may insist on an add-on or an object. What is unknown of the cluster is assumed to be there. */
function withGuess(
  task: RenderTask,
  attempt: Attempt,
  stderr: string,
  unknown: readonly ObjectRef[],
): Attempt | undefined {
  const template = failedTemplate(task, stderr);
  if (!template || !(attempt.asksCluster || task.isTemplate)) return undefined;
  const mayBeServed = ({ apiVersion }: GroupVersionKind): boolean =>
    !isBuiltInGroup(groupOf(apiVersion)) && !task.cluster?.knowledge.knowsAll('CustomResourceDefinition');
  const named = [template, ...templatesIn(task, stderr)].flatMap(apisNamedIn);
  const withApis = serving(attempt, named.filter(mayBeServed));
  if (withApis) return withApis;
  return unknown.length > 0 && !attempt.unknownObjectsExist ? { ...attempt, unknownObjectsExist: true } : undefined;
}

function serving(attempt: Attempt, kinds: readonly GroupVersionKind[]): Attempt | undefined {
  const isNew = ({ apiVersion, kind }: GroupVersionKind): boolean =>
    !attempt.kinds.some((each) => each.apiVersion === apiVersion && each.kind === kind);
  return kinds.some(isNew) ? { ...attempt, kinds: [...attempt.kinds, ...kinds.filter(isNew)] } : undefined;
}

/** The one that Helm was rendering, not a partial that it includes. */
function failedTemplate({ sources }: RenderTask, stderr: string): ChartFile | undefined {
  return templateNamed(sources.chart, TEMPLATE.exec(stderr)?.[1] ?? '');
}

/** A lookup in one template does not excuse the failure of another. */
function failedAtLookup(task: RenderTask, stderr: string): boolean {
  return !stderr.includes('YAML parse error') && templatesIn(task, stderr).some(looksUp);
}

function templatesIn({ sources }: RenderTask, stderr: string): ChartFile[] {
  const names = stderr.match(/[^\s:()"]+\/templates\/[^\s:()"]+/g) ?? [];
  return names.flatMap((name) => templateNamed(sources.chart, name) ?? []);
}

/** It includes a template that no chart at hand defines, or reads the defaults of a chart that is missing. */
export function needsMissing({ missing }: Pick<RenderTask, 'missing'>, stderr: string): boolean {
  if (missing.length === 0) return false;
  const isRead = (key: string): boolean => [`.${key}.`, `"${key}"`].some((path) => stderr.includes(path));
  return /no template "|template "[^"]*" not defined/.test(stderr) || (/\bat </.test(stderr) && missing.some(isRead));
}
