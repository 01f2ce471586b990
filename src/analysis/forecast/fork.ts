import { type Json, type JsonObject, shellWord } from '../../base';
import type { Cluster, ImageRule, Objects } from '../../cluster';
import {
  asJson,
  type CronJob,
  isCustom,
  JOB_TEMPLATE_PATH,
  type KubeObject,
  type ObjectRef,
  refOf,
  revisionOf,
} from '../../kube';
import {
  Client,
  Command,
  EventLog,
  type Files,
  parseInvocation,
  type Run,
  SourceReader,
  type Step,
  VERBS,
  type Word,
  WorkBudget,
} from '../../kubectl';
import { templateHolderOf } from '../workloads/lenders';

/** An action that kubectl's own verb carries out, so that its `commandLineOf` plays the same in a scenario. */
export type KubectlAction =
  | { readonly type: 'restart'; readonly workload: ObjectRef }
  | { readonly type: 'set-image'; readonly workload: ObjectRef; readonly container: string; readonly image: string }
  /** kubectl's verbs for workloads know no custom kind. A list is a JSON patch, and a map a merge patch. */
  | { readonly type: 'patch-workload'; readonly workload: ObjectRef; readonly patch: Json }
  | { readonly type: 'drain'; readonly node: string };

export type ForkAction =
  | KubectlAction
  | { readonly type: 'assume'; readonly rule: ImageRule }
  /** A merge patch of the object's `spec`. */
  | { readonly type: 'patch'; readonly object: KubeObject; readonly spec: JsonObject }
  | { readonly type: 'delete'; readonly object: KubeObject }
  /** Creates the CronJob's next Job now, whatever its schedule. */
  | { readonly type: 'trigger'; readonly cronJob: CronJob };

const REQUEST = { why: { reason: 'forecast', text: 'It is part of a forecast.' }, manager: 'drydock' };

const NO_FILES: Files = {
  sourceOf: (path) => path,
  read: () => undefined,
  list: () => undefined,
  kustomize: () => ({ problem: 'a forecast reads no file.' }),
};

/** A copy of a cluster to act on. The original stays as it is. */
export class Fork {
  readonly cluster: Cluster;

  constructor(original: Cluster, options?: Parameters<Cluster['fork']>[0]) {
    this.cluster = original.fork(options);
  }

  /** Takes the actions as one step, and runs until the cluster is at rest. If one is refused, the step's exit code is 1. */
  play(actions: readonly ForkAction[]): Step {
    const client = new Client(this.cluster);
    for (const action of actions) client.attempt(() => perform(action, client));
    const command = actions.filter(isKubectlAction).map(commandLineOf).join('; ');
    return client.toStep(command, this.cluster.settle());
  }
}

/** The run with one more step for each list of actions, played on a fork of its end. */
export function continueRun(run: Run, steps: readonly (readonly ForkAction[])[]): Run {
  if (steps.length === 0) return run;
  const fork = new Fork(run.final);
  return { ...run, steps: [...run.steps, ...steps.map((actions) => fork.play(actions))], final: fork.cluster };
}

/** Gives a workload a new revision of the same pods. Two restarts of one Rollout need two values of `nth`. */
export function restartOf(store: Objects, target: KubeObject, nth = 0): KubectlAction {
  const holder = templateHolderOf(store, target);
  const workload = { ...refOf(holder), uid: undefined };
  if (!isCustom(holder)) return { type: 'restart', workload };
  const annotations = { 'drydock/restart': String(revisionOf(holder) + nth) };
  return { type: 'patch-workload', workload, patch: { spec: { template: { metadata: { annotations } } } } };
}

export function commandLineOf(action: KubectlAction): string {
  return ['kubectl', ...argumentsOf(action)].map(shellWord).join(' ');
}

function isKubectlAction(action: ForkAction): action is KubectlAction {
  return ['restart', 'set-image', 'patch-workload', 'drain'].includes(action.type);
}

function perform(action: ForkAction, client: Client): void {
  if (isKubectlAction(action)) runKubectl(action, client);
  else if (action.type === 'assume') client.cluster.assume(action.rule);
  else if (action.type === 'patch') patchSpec(action.object, action.spec, client);
  else if (action.type === 'trigger') createNextJob(action.cronJob, client);
  else {
    const { refusal } = client.api.delete(refOf(action.object), REQUEST);
    if (refusal) client.printRefusal(refusal);
  }
}

function argumentsOf(action: KubectlAction): string[] {
  if (action.type === 'drain')
    return ['drain', action.node, '--ignore-daemonsets', '--delete-emptydir-data', '--force'];
  const { kind, name, namespace = 'default' } = action.workload;
  const target = `${kind.toLowerCase()}/${name}`;
  if (action.type === 'patch-workload') {
    const type = `--type=${Array.isArray(action.patch) ? 'json' : 'merge'}`;
    return ['patch', target, type, '-p', JSON.stringify(action.patch), '-n', namespace];
  }
  return action.type === 'restart'
    ? ['rollout', 'restart', target, '-n', namespace]
    : ['set', 'image', target, `${action.container}=${action.image}`, '-n', namespace];
}

function runKubectl(action: KubectlAction, client: Client): void {
  const word = (text: string): Word => ({ text, start: 0, end: 0 });
  const invocation = parseInvocation(word('kubectl'), argumentsOf(action).map(word), VERBS);
  const terminal = {
    cluster: client.cluster,
    reader: new SourceReader(NO_FILES),
    events: new EventLog(),
    budget: new WorkBudget(),
    namespace: 'default',
  };
  invocation.verb.run(new Command(invocation, terminal, client, undefined));
}

function patchSpec(object: KubeObject, spec: JsonObject, client: Client): void {
  const { resource, refusal: unserved } = client.api.resolve(object.apiVersion, object.kind);
  const refusal = resource
    ? client.api.patch(resource, refOf(object), { type: 'merge', body: { spec } }, REQUEST).refusal
    : unserved;
  if (refusal) client.printRefusal(refusal);
}

function createNextJob({ metadata: { name, namespace, uid }, spec }: CronJob, client: Client): void {
  const api = client.cluster.connect('cronjob-controller', { isClient: false });
  const { resource } = api.resolve('batch/v1', 'Job');
  const metadata = { name: `${name}-next`, namespace };
  const job = { apiVersion: 'batch/v1', kind: 'Job', metadata, spec: spec.jobTemplate.spec };
  const origin = { parentUid: uid, path: JOB_TEMPLATE_PATH };
  const { refusal } = resource ? api.create(resource, asJson(job), { ...REQUEST, origin }) : {};
  if (refusal) client.printRefusal(refusal);
}
