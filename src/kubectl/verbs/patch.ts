// Models kubectl's pkg/cmd/patch/patch.go.
import { deepEqual, type JsonObject } from '../../base';
import { applyPatch, type Patch } from '../../cluster';
import { objectAt } from '../../kube';
import { decode } from '../../manifest';
import type { Command, Verb } from '../command/command';
import { INPUT, LOCAL, RECORD, WRITING } from '../command/common-flags';
import { patchTarget } from '../command/edit';
import { choice, text } from '../command/flags';
import { parsePatch } from '../command/patches';
import { type CommandTarget, findTargets } from '../command/targets';
import { CommandError } from '../send/client';

const SUBRESOURCES = ['status', 'scale'] as const;

export const patch: Verb = {
  name: 'patch',
  summary: 'Change some fields of an object.',
  flags: [
    ...[...INPUT, ...WRITING, LOCAL, RECORD],
    text('patch,p', 'The patch, in JSON or YAML.'),
    text('patch-file', 'A file that holds the patch.'),
    choice('type', 'How to merge it.', ['strategic', 'merge', 'json']),
    choice('subresource', 'The part to patch.', SUBRESOURCES),
  ],
  run(command) {
    const parsed = parsePatch(patchText(command), command.flags.text('type') ?? 'strategic');
    const subresource = SUBRESOURCES.find((name) => name === command.flags.text('subresource'));
    for (const target of findTargets(command)) {
      if (command.sendsNothing) {
        patchLocally(command, target, parsed);
        continue;
      }
      const { after, result } = patchTarget(command, target, parsed, subresource);
      if (!after) continue;
      const served = command.serve(after, target.resource);
      command.report(subresource === 'scale' ? scaleOf(served) : served, operationOf(result === 'unchanged'));
    }
  },
};

const operationOf = (isUnchanged: boolean): string => (isUnchanged ? 'patched (no change)' : 'patched');

function scaleOf(object: JsonObject): JsonObject {
  const { name, namespace } = objectAt(object, 'metadata');
  const replicasIn = (part: string): JsonObject => ({ replicas: objectAt(object, part).replicas });
  return {
    apiVersion: 'autoscaling/v1',
    kind: 'Scale',
    metadata: { name, namespace },
    spec: replicasIn('spec'),
    status: replicasIn('status'),
  };
}

function patchLocally(command: Command, { object, resource }: CommandTarget, parsed: Patch): void {
  const served = command.serve(object, resource);
  const { value, refusal } = applyPatch(resource, served, parsed);
  if (refusal) command.client.printRefusal(refusal);
  else command.report(value, operationOf(deepEqual(value, served)));
}

function patchText({ flags, terminal, stdin }: Command): string {
  const [inline, path] = [flags.text('patch'), flags.text('patch-file')];
  if (inline !== undefined && path === undefined) return inline;
  if (inline !== undefined || path === undefined) throw new CommandError('Give either `--patch` or `--patch-file`.');
  return path === '/dev/stdin' ? (stdin?.text ?? '') : decode(terminal.reader.bytesOf(path));
}
