// Reduces a run, real or simulated, to what must agree. The wording of messages need not.
import type { JsonObject } from '../../src/base/json';
import { controllerOf, isDeleting, isKind } from '../../src/kube/object';
import { isFinished, isReady } from '../../src/kube/pod';
import type { KubeObject } from '../../src/kube/types';
import { essenceOf } from './essence';
import { maskFor } from './mask';
import type { Script } from './script';
import { stateOf } from './state';
import { follow, type Transcript, type WatchEvent } from './transcript';

const VERBS_WITH_OUTPUT = new Set(
  'apply create delete run expose scale set label annotate patch cordon uncordon taint'.split(' '),
);
const FIELD_ERROR =
  /(?:^|[ [])([a-zA-Z][^\s:"]*): (Required value|Invalid value|Forbidden|Unsupported value|Duplicate value|Too long|Too many|Not found)/gm;
const STRICT_ERROR = /(unknown|duplicate) field \\?"([^"\\]+)/g;

/** For each step: `command` and `exitCode`, and those of `output`, `returns`, `rejects`, `answer`, `policies`, `peaks`, `order` and `objects` that apply. */
export function factsOf(run: Transcript, { text, lines, compare }: Script): JsonObject[] {
  const mask = maskFor(run, text);
  const live = new Map(run.start.map((object) => [object.metadata.uid, object]));
  const given = new Set(live.keys());
  return lines.map(({ command, argv, background }, i) => {
    const step = run.steps[i];
    if (!step || run.steps.length > lines.length)
      throw new Error(`The run has ${run.steps.length} steps, and the case ${lines.length}.`);
    const facts: JsonObject = { command, exitCode: step.exitCode ? 1 : 0 };
    const before = new Map(live);
    for (const change of step.changes) follow(live, change);
    const isDryRun = command.includes('--dry-run');
    if (/-o ?json/.test(command))
      facts.returns = isDryRun && !step.exitCode ? mask.value(essenceOf(JSON.parse(step.stdout))) : undefined;
    else if (argv[0] === 'kubectl' && VERBS_WITH_OUTPUT.has(argv[1] ?? ''))
      facts.output = step.stdout
        .split('\n')
        .filter((line) => line && !line.includes('Warning'))
        .map(mask.text)
        .sort();
    if (step.exitCode) facts.rejects = rejectionsIn(step.stderr);
    if (argv[1] === 'auth') facts.answer = /^(yes|no)\b/.exec(step.stdout)?.[1];
    if (compare.includes('policies')) facts.policies = policiesIn(step.stderr);
    if (background || isDryRun || argv[0] === 'assume' || argv[1] === 'auth' || compare.includes('no-objects'))
      return facts;
    if (compare.includes('peaks')) facts.peaks = peaksOf(before, step.changes);
    if (compare.includes('order')) facts.order = orderOf(step.changes);
    facts.objects = stateOf(
      [...live.values()].filter(({ kind, metadata }) => kind === 'Node' || !given.has(metadata.uid)),
      mask,
    );
    return facts;
  });
}

function rejectionsIn(stderr: string): string[] {
  const invalid = [...stderr.matchAll(FIELD_ERROR)].map(([, field, type]) => `${field}: ${type}`);
  const strict = [...stderr.matchAll(STRICT_ERROR)].map(([, type, field]) => `${field}: ${type} field`);
  return [...new Set([...invalid, ...strict])].sort();
}

/** The admission policies that denied the request, or warned of it. */
function policiesIn(stderr: string): string[] {
  return [...new Set(stderr.match(/(?<=ValidatingAdmissionPolicy ')[^']+/g))].sort();
}

/** Extremes over the step, for the pods of each value of the `app` label. Pods that have exited are not counted. */
function peaksOf(live: Map<string, KubeObject>, changes: readonly WatchEvent[]): JsonObject {
  const peaks: Record<string, { mostActive: number; mostTerminating: number; fewestReady: number }> = {};
  for (const change of changes.filter(({ object }) => object.kind === 'Pod')) {
    follow(live, change);
    const app = change.object.metadata.labels?.app;
    const pods = [...live.values()]
      .filter((object) => isKind(object, 'Pod'))
      .filter((pod) => pod.metadata.labels?.app === app && !isFinished(pod));
    const active = pods.filter((pod) => !isDeleting(pod));
    const peak = (peaks[String(app)] ??= { mostActive: 0, mostTerminating: 0, fewestReady: Infinity });
    peak.mostActive = Math.max(peak.mostActive, active.length);
    peak.mostTerminating = Math.max(peak.mostTerminating, pods.length - active.length);
    peak.fewestReady = Math.min(peak.fewestReady, active.filter(isReady).length);
  }
  return peaks;
}

/** The order in which StatefulSet pods appear, turn ready and go. */
function orderOf(changes: readonly WatchEvent[]): string[] {
  const ready = new Set<string>();
  return changes.flatMap(({ type, object }) => {
    if (!isKind(object, 'Pod') || controllerOf(object)?.kind !== 'StatefulSet') return [];
    const { name, uid } = object.metadata;
    if (type !== 'MODIFIED') return `${name} ${type === 'ADDED' ? 'created' : 'gone'}`;
    if (!isReady(object) || isDeleting(object) || ready.has(uid)) return [];
    ready.add(uid);
    return `${name} ready`;
  });
}
