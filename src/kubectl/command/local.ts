import { isJsonObject, type JsonObject } from '../../base';
import { type KubeObject, objectAt, textAt } from '../../kube';
import { CommandError } from '../send/client';
import { resolveAll } from '../send/items';
import type { Command } from './command';
import { hasInput, readInput } from './input';
import type { CommandTarget } from './targets';

/** For `--local`: the objects of the files. Their types are checked, but they have no defaults and may be invalid. */
export function localTargets(command: Command, args: readonly string[]): CommandTarget[] {
  const { client } = command;
  if (args.length > 0 || !hasInput(command)) throw new CommandError('`--local` takes its objects from `-f` only.');
  if (command.dryRun === 'server') throw new CommandError('Give `--local` or `--dry-run=server`, not both.');
  return resolveAll(client, readInput(command), command.targetNamespace).flatMap(
    ({ resource, body, written, origin }) => {
      const reading = client.api.decode(resource, body);
      if (reading.refusal) {
        client.printRefusal(reading.refusal, origin?.source);
        return [];
      }
      const namespace = textAt(written, 'metadata', 'namespace') || undefined;
      const object = {
        ...objectAt(reading, 'object'),
        metadata: { ...objectAt(reading, 'object', 'metadata'), namespace },
      };
      if (isNamed(object)) return [{ resource, object }];
      client.fail('`--local` needs objects that have a name.');
      return [];
    },
  );
}

function isNamed(object: JsonObject): object is JsonObject & KubeObject {
  return isJsonObject(object.metadata) && typeof object.metadata.name === 'string';
}
