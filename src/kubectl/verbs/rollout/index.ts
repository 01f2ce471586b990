// Models kubectl's pkg/cmd/rollout and pkg/polymorphichelpers/rollback.go.
import { deepEqual, named, own, withoutKeys } from '../../../base';
import { TEMPLATE_HASH_LABEL } from '../../../cluster';
import { asJson, isKind, type Labels, LAST_APPLIED, RESTARTED_AT_ANNOTATION, textAt, timestamp } from '../../../kube';
import { CHANGE_CAUSE, type Command, type Verb } from '../../command/command';
import { DRY_RUN, FIELD_MANAGER, INPUT, OUTPUT, SELECTOR } from '../../command/common-flags';
import { editEach, forEachTarget, wrongKindError } from '../../command/edit';
import { integer } from '../../command/flags';
import { align, NONE } from '../../print/cells';
import { describeTemplate } from '../../print/describe/pod';
import { kindAndName } from '../../print/objects';
import { CommandError } from '../../send/client';
import { asRolloutWorkload, revisionNumbered, revisionsOf, type RolloutWorkload, workloadsOf } from './revisions';
import { rolloutStatus } from './status';

const FLAGS = [...INPUT, ...OUTPUT, SELECTOR, FIELD_MANAGER];

function refuseIfPaused(workload: RolloutWorkload): void {
  if (isKind(workload, 'Deployment') && workload.spec.paused)
    throw new CommandError(`${named(workload)} is paused. Run \`kubectl rollout resume\` first.`);
}

function pauseVerb(name: string, summary: string, operation: string, paused: true | undefined): Verb {
  const run = (command: Command): void =>
    editEach(command, workloadsOf(command), (draft) => {
      if (!isKind(draft, 'Deployment')) throw wrongKindError(draft, name, 'Deployments');
      if (Boolean(draft.spec.paused) === Boolean(paused))
        throw new CommandError(`${named(draft)} is ${paused ? 'already' : 'not'} paused.`);
      draft.spec.paused = paused;
      return operation;
    });
  return { name, summary, flags: FLAGS, run };
}

const restart: Verb = {
  name: 'rollout restart',
  summary: 'Replace every pod, as a rollout.',
  flags: FLAGS,
  run(command) {
    const { cluster } = command;
    const targets = workloadsOf(command);
    // The annotation holds whole seconds, and a scenario can restart twice within one second.
    if (
      targets.some(
        ({ object }) =>
          textAt(object, 'spec', 'template', 'metadata', 'annotations', RESTARTED_AT_ANNOTATION) ===
          timestamp(cluster.nowMs),
      )
    )
      cluster.runFor(1000);
    editEach(command, targets, (draft) => {
      const workload = asRolloutWorkload(draft);
      refuseIfPaused(workload);
      const metadata = (workload.spec.template.metadata ??= {});
      metadata.annotations = { ...metadata.annotations, [RESTARTED_AT_ANNOTATION]: timestamp(cluster.nowMs) };
      return 'restarted';
    });
  },
};

/** A Deployment's other annotations are part of its revision, and go back with it. */
function bookkeeping(annotations: Labels | undefined, isWanted: boolean): Labels {
  const isKept = (key: string): boolean =>
    key === LAST_APPLIED || /^deployment\.kubernetes\.io\/(revision(-history)?|(desired|max)-replicas)$/.test(key);
  return Object.fromEntries(Object.entries(annotations ?? {}).filter(([key]) => isKept(key) === isWanted));
}

const undo: Verb = {
  name: 'rollout undo',
  summary: 'Go back to an earlier revision.',
  flags: [...INPUT, ...OUTPUT, SELECTOR, DRY_RUN, integer('to-revision', 'The revision, if not the one before this.')],
  run(command) {
    editEach(command, workloadsOf(command), (draft) => {
      const workload = asRolloutWorkload(draft);
      const revisions = revisionsOf(command.cluster.store, workload);
      const wanted = command.flags.integer('to-revision') ?? 0;
      const revision = wanted === 0 ? revisions.at(-2) : revisionNumbered(revisions, wanted, workload);
      if (!revision) throw new CommandError(`${named(workload)} has no earlier revision.`);
      refuseIfPaused(workload);
      const { metadata } = revision.template;
      const template = {
        ...revision.template,
        metadata: { ...metadata, labels: withoutKeys(metadata?.labels, TEMPLATE_HASH_LABEL) },
      };
      if (deepEqual(template, workload.spec.template))
        return `skipped rollback (current template already matches revision ${wanted})`;
      workload.spec.template = template;
      if (isKind(workload, 'Deployment'))
        workload.metadata.annotations = {
          ...bookkeeping(workload.metadata.annotations, true),
          ...bookkeeping(revision.keeper.metadata.annotations, false),
        };
      return 'rolled back';
    });
  },
};

const history: Verb = {
  name: 'rollout history',
  summary: 'List the revisions of a workload, or show one.',
  flags: [...INPUT, SELECTOR, integer('revision', 'The revision to show.')],
  run(command) {
    const { client, cluster, flags } = command;
    const wanted = flags.integer('revision') ?? 0;
    forEachTarget(command, workloadsOf(command), ({ object }) => {
      const workload = asRolloutWorkload(object);
      const revisions = revisionsOf(cluster.store, workload);
      const name = kindAndName(asJson(object));
      if (wanted !== 0) {
        const { template } = revisionNumbered(revisions, wanted, workload);
        client.print(`${name} with revision #${wanted}\n${describeTemplate(template).join('\n')}\n`);
        return;
      }
      const rows = revisions.map(
        ({ number, keeper }) => `${number}\t${own(keeper.metadata.annotations, CHANGE_CAUSE) ?? NONE}`,
      );
      client.print(`${name} \n${align(['REVISION\tCHANGE-CAUSE', ...rows], 2)}`);
    });
  },
};

export const ROLLOUT_VERBS: readonly Verb[] = [
  rolloutStatus,
  history,
  undo,
  restart,
  pauseVerb('rollout pause', 'Keep a Deployment from rolling out.', 'paused', true),
  pauseVerb('rollout resume', 'Let a paused Deployment go on.', 'resumed', undefined),
];
