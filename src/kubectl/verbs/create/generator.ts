import { code, type JsonObject } from '../../../base';
import { LAST_APPLIED, objectAt, textAt } from '../../../kube';
import type { Command, Verb } from '../../command/command';
import { SAVE_CONFIG, VALIDATE, WRITING } from '../../command/common-flags';
import type { Flag } from '../../command/flags';
import { createItem, withLastApplied } from '../../send/apply';
import { CommandError } from '../../send/client';
import { announceAll, type Item, resolveAll } from '../../send/items';

/** A command that makes one object from a name and flags. */
export interface GeneratorSpec extends Pick<Verb, 'name' | 'summary'> {
  readonly apiVersion: string;
  readonly kind: string;
  readonly flags?: readonly Flag[];
  /** The object's fields, but for its kind and its name. */
  readonly make?: (command: Command, name: string) => JsonObject;
}

export function generator({ apiVersion, kind, flags = [], make, ...verb }: GeneratorSpec): Verb {
  const nameOf = ({ args }: Command): string => {
    const [name, extra] = args;
    if (!name || extra !== undefined) throw new CommandError(`${code(`kubectl ${verb.name}`)} takes one name.`);
    return name;
  };
  const bodyOf = (command: Command): JsonObject => {
    const name = nameOf(command);
    const made = make?.(command, name) ?? {};
    return { apiVersion, kind, ...made, metadata: { name, ...objectAt(made, 'metadata') } };
  };
  return {
    ...verb,
    flags: [...WRITING, VALIDATE, SAVE_CONFIG, ...flags],
    announce(command) {
      // Only a hashed name needs the content, which for other kinds may depend on earlier commands.
      const isHashed = command.flags.isOn('append-hash');
      const body = isHashed ? bodyOf(command) : { apiVersion, kind, metadata: { name: nameOf(command) } };
      if (!command.dryRun) announceAll(command.cluster, [{ body }], command.namespace);
    },
    run: (command) => createGenerated(command, bodyOf(command)),
  };
}

export function createGenerated(command: Command, body: JsonObject, operation = 'created'): void {
  for (const item of resolveAll(command.client, [{ body }], command.targetNamespace)) {
    const isShownAsMade = command.dryRun === 'client' && !command.targetNamespace.isEnforced;
    createAndReport(command, isShownAsMade ? { ...item, body } : item, operation);
  }
}

export function createAndReport(command: Command, unsaved: Item, operation = 'created'): void {
  const item = withSavedConfig(command, unsaved);
  if (command.dryRun === 'client') command.report(item.body, operation);
  else {
    const { after } = createItem(command.client, item, command.writeOptions());
    if (after) command.report(command.serve(after, item.resource), operation);
  }
}

/** An exported object that has a last applied configuration gets a fresh one, even without `--save-config`. */
export function withSavedConfig({ flags }: Command, item: Item): Item {
  const saves = flags.isOn('save-config') || textAt(item.body, 'metadata', 'annotations', LAST_APPLIED) !== '';
  return saves ? { ...item, body: withLastApplied(item.body) } : item;
}
