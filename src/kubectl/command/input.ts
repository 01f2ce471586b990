import { code, groupBy } from '../../base';
import { type Manifest, matches, objectAt, textAt, writtenRefOf } from '../../kube';
import { Source } from '../../manifest';
import { CommandError } from '../send/client';
import { isListed, mistypedListMetadata, refusalInList, refusalOfList } from '../send/client-checks';
import { announceAll, type Item, resolveAll, withAnnotations } from '../send/items';
import type { Command } from './command';
import { parseSelector } from './selectors';

export function hasInput({ flags }: Command): boolean {
  return flags.has('filename') || flags.has('kustomize');
}

/** The objects of `-f` or `-k`. A missing path stops the command; a fault in a file stops only that file. */
export function readInput(command: Command, isSent = false): Manifest[] {
  const sources = sourcesOf(command);
  for (const source of sources) {
    for (const { stops, start, message } of source.problems) {
      if (!stops) continue;
      const { line, character } = source.lines.positionAt(start);
      command.client.fail(`${source.id}:${line + 1}:${character + 1}: ${message}`);
    }
  }
  const isChecked = isSent && command.writeOptions().fieldValidation === 'Strict';
  return sources.flatMap((source) => withoutFaultyLists(command, source, isChecked));
}

/** A List that does not fit the schema stops the file there. One whose own metadata cannot be read is passed over. */
function withoutFaultyLists({ client, namespace }: Command, source: Source, isChecked: boolean): Manifest[] {
  const { api } = client;
  const kept: Manifest[] = [];
  for (const [document, manifests] of groupBy(source.sent, ({ origin }) => origin.document)) {
    const list = isListed(manifests[0]?.origin) ? objectAt(source.sections[document]?.document.value) : undefined;
    const misfit = list && isChecked ? refusalOfList(list) : undefined;
    const unreadable = misfit ?? (list && mistypedListMetadata(api, list));
    if (unreadable) client.printRefusal(unreadable, source.id);
    const refused = (list && isChecked ? manifests : []).filter(({ body, origin }) => {
      const { resource } = api.resolve(textAt(body, 'apiVersion'), textAt(body, 'kind'));
      const refusal = resource && refusalInList(api, resource, body);
      return refusal && client.refuse({ ref: writtenRefOf(body, namespace), origin, written: body }, refusal);
    });
    if (misfit || refused.length > 0) break;
    if (!unreadable) for (const manifest of manifests) kept.push(manifest);
  }
  return kept;
}

/** The objects of `-f` or `-k` that `-l` chooses, ready to send. */
export function readItems(command: Command): Item[] {
  const { client, flags, changeCause } = command;
  const selector = parseSelector(command.selector ?? '');
  const items = resolveAll(client, readInput(command, true), command.targetNamespace).filter(({ body }) => {
    const labels = Object.keys(objectAt(body, 'metadata', 'labels')).map(
      (key) => [key, textAt(body, 'metadata', 'labels', key)] as const,
    );
    return matches(selector, Object.fromEntries(labels));
  });
  if (items.length === 0 && client.exitCode === 0) throw new CommandError('The input holds no objects.');
  return flags.isOn('record')
    ? items.map((item) => ({ ...item, body: withAnnotations(item.body, changeCause) }))
    : items;
}

export function announceInput(command: Command): void {
  if (!command.dryRun) announceAll(command.cluster, readInput(command), command.namespace);
}

function sourcesOf({ flags, stdin, terminal: { reader } }: Command): Source[] {
  const folder = flags.text('kustomize');
  // Commas separate paths, unless a path has them in its name.
  const paths = flags
    .all('filename')
    .flatMap((path) => (path.includes(',') && !reader.files.read(path) ? path.split(',') : path));
  if ((folder === undefined) === (paths.length === 0)) throw new CommandError('Give either `-f` or `-k`.');
  if (folder !== undefined) return [reader.kustomization(folder)];
  return paths.flatMap((path) => {
    if (path === '-') return stdin ? [new Source(stdin.source, stdin.text)] : [];
    const found = reader.pathsIn(path, flags.isOn('recursive'));
    if (found.length === 0) throw new CommandError(`The folder ${code(path)} has no .yaml, .yml or .json file.`);
    return found.map((file) => reader.file(file));
  });
}
