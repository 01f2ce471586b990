import { clone, code, deepEqual, named } from '../../base';
import type { Patch } from '../../cluster';
import { asJson, type KubeObject, refOf } from '../../kube';
import type { Outcome } from '../run';
import { CommandError } from '../send/client';
import { requestOf, withAnnotations } from '../send/items';
import type { Command } from './command';
import type { CommandTarget } from './targets';

/** An error for one object is printed, and the command goes on with the others. */
export function forEachTarget<T>({ client }: Command, targets: readonly T[], work: (target: T) => void): void {
  for (const target of targets) client.attempt(() => work(target));
}

/** `change` edits a copy of each object, and returns the word to report, or nothing to skip the object. */
export function editEach(
  command: Command,
  targets: readonly CommandTarget[],
  change: (draft: KubeObject, live: KubeObject) => string | undefined,
): void {
  const { client, cluster } = command;
  forEachTarget(command, targets, ({ object, resource: asked }) => {
    const live = command.sendsNothing ? object : (cluster.store.byUid(object.metadata.uid) ?? object);
    const draft = clone(live);
    const operation = change(draft, live);
    if (operation === undefined) return;
    if (command.sendsNothing || deepEqual(draft, live)) {
      command.report(command.serve(draft, asked), operation);
      return;
    }
    const { resource = asked } = client.api.resolve(live.apiVersion, live.kind);
    const edited = { ...asJson(draft), metadata: { ...asJson(draft.metadata), managedFields: undefined } };
    const body = command.flags.isOn('record') ? withAnnotations(edited, command.changeCause) : edited;
    const response = client.api.replace(resource, body, {
      ...requestOf(command.writeOptions()),
      fieldValidation: 'Ignore',
    });
    const { after } = client.record(pendingOutcomeOf(command, live), 'configured', response);
    if (after) command.report(command.serve(after, asked), operation);
  });
}

export function patchTarget(
  command: Command,
  { resource, object }: CommandTarget,
  patch: Patch,
  subresource?: 'status' | 'scale',
): Outcome {
  const { client } = command;
  const pending = pendingOutcomeOf(command, object);
  // Unlike `apply`, a patch only warns of a field that the kind lacks.
  const options = { ...requestOf(command.writeOptions()), fieldValidation: 'Warn', subresource } as const;
  const response = client.api.patch(resource, pending.ref, patch, options);
  const isUnchanged = !response.refusal && response.before === response.object;
  if (!response.refusal && !isUnchanged && command.flags.isOn('record')) {
    const body = { metadata: { annotations: command.changeCause } };
    client.api.patch(resource, pending.ref, { type: 'merge', body }, requestOf(command.writeOptions()));
  }
  return client.record(pending, isUnchanged ? 'unchanged' : 'configured', response);
}

function pendingOutcomeOf({ cluster }: Command, object: KubeObject): Pick<Outcome, 'ref' | 'origin'> {
  return { ref: { ...refOf(object), uid: undefined }, origin: cluster.originOf(object) };
}

export function wrongKindError(object: KubeObject, verb: string, kinds: string): CommandError {
  return new CommandError(`${code(`kubectl ${verb}`)} works on ${kinds}, not on ${named(object)}.`);
}
