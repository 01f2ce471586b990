// Models kubectl's pkg/cmd/taint/taint.go.
import { code, named, unlessEmpty } from '../../base';
import { labelValue, qualifiedName } from '../../cluster';
import { type core, isKind } from '../../kube';
import { checkArgument } from '../command/arguments';
import { ALL, SELECTOR, WRITING } from '../command/common-flags';
import { editEach, wrongKindError } from '../command/edit';
import { toggle } from '../command/flags';
import { findTargets } from '../command/targets';
import type { Verb } from '../command/command';
import { CommandError } from '../send/client';

const EFFECTS = ['NoSchedule', 'PreferNoSchedule', 'NoExecute'] as const;

type TaintPattern = Pick<core.ITaint, 'key'> & Partial<core.ITaint>;

function parseTaint(word: string): TaintPattern {
  const [, key, value, typed] = /^([\w./-]+)(?:=([^:]*))?(?::(.*))?$/.exec(word) ?? [];
  const effect = EFFECTS.find((known) => known === typed);
  if (!key || typed !== effect)
    throw new CommandError(
      `${code(word)} is not a taint. Write \`key=value:NoSchedule\`, with that or \`PreferNoSchedule\` or \`NoExecute\`.`,
    );
  checkArgument(qualifiedName, key);
  checkArgument(labelValue, value ?? '');
  return { key, value: value === '' ? undefined : value, effect };
}

function completeTaint(word: string): core.ITaint {
  const { effect, ...rest } = parseTaint(word);
  if (!effect) throw new CommandError(`The taint ${code(word)} needs an effect, such as \`:NoSchedule\`.`);
  return { ...rest, effect };
}

const covers = ({ key, effect }: TaintPattern, taint: core.ITaint): boolean =>
  key === taint.key && (effect ?? taint.effect) === taint.effect;

export const taint: Verb = {
  name: 'taint',
  summary: 'Add or remove the taints of nodes.',
  flags: [...WRITING, SELECTOR, ALL, toggle('overwrite', 'Replace a taint of the same key and effect.')],
  run(command) {
    const first = command.args.findIndex((arg) => /[=:]|-$/.test(arg));
    if (first < 0) throw new CommandError('Give at least one taint, as `key=value:NoSchedule` or `key-`.');
    const words = command.args.slice(first);
    const added = words.filter((word) => !word.endsWith('-')).map(completeTaint);
    const removed = words.filter((word) => word.endsWith('-')).map((word) => parseTaint(word.slice(0, -1)));
    const twice = added.find((each, i) => added.findIndex((other) => covers(each, other)) < i);
    if (twice) throw new CommandError(`The taint ${code(twice.key)} is given twice with the same effect.`);
    if (command.args[0]?.includes('/')) throw new CommandError('`kubectl taint` takes `node NAME`, not `node/NAME`.');
    const overwrites = command.flags.isOn('overwrite');
    editEach(command, findTargets(command, command.args.slice(0, first)), (node) => {
      if (!isKind(node, 'Node')) throw wrongKindError(node, 'taint', 'nodes');
      const { taints = [] } = node.spec;
      const taken = added.find((each) => taints.some((old) => covers(each, old)));
      if (taken && !overwrites)
        throw new CommandError(
          `${named(node)} already has the taint ${code(taken.key)}. Add \`--overwrite\` to replace it.`,
        );
      const missing = removed.find((each) => !taints.some((old) => covers(each, old)));
      if (missing) throw new CommandError(`${named(node)} has no taint ${code(missing.key)}.`);
      const kept = taints.filter((old) => ![...added, ...removed].some((each) => covers(each, old)));
      node.spec.taints = unlessEmpty([...added, ...kept]);
      if (overwrites || (added.length > 0 && removed.length > 0)) return 'modified';
      return added.length > 0 ? 'tainted' : 'untainted';
    });
  },
};
