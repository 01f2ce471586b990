// Models kubectl's pkg/drain/cordon.go.
import { isKind } from '../../kube';
import type { Command, Verb } from '../command/command';
import { DRY_RUN, SELECTOR } from '../command/common-flags';
import { editEach, wrongKindError } from '../command/edit';
import { type CommandTarget, findTargets } from '../command/targets';

/** The named nodes. If one of them is missing, the command changes none. */
export function findNodes(command: Command): CommandTarget[] {
  const { args } = command;
  const nodes = findTargets(command, args.some((arg) => arg.includes('/')) ? args : ['nodes', ...args]);
  return command.client.exitCode === 0 ? nodes : [];
}

export function setCordon(command: Command, nodes: readonly CommandTarget[], verb: 'cordon' | 'uncordon'): void {
  const unschedulable = verb === 'cordon' || undefined;
  editEach(command, nodes, (node) => {
    if (!isKind(node, 'Node')) throw wrongKindError(node, verb, 'nodes');
    if (Boolean(node.spec.unschedulable) === Boolean(unschedulable)) return `already ${verb}ed`;
    node.spec.unschedulable = unschedulable;
    return `${verb}ed`;
  });
}

function cordonVerb(name: 'cordon' | 'uncordon', summary: string): Verb {
  return { name, summary, flags: [DRY_RUN, SELECTOR], run: (command) => setCordon(command, findNodes(command), name) };
}

export const cordon = cordonVerb('cordon', 'Keep new pods off a node.');
export const uncordon = cordonVerb('uncordon', 'Let a node take pods again.');
