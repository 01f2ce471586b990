import { code, named } from '../../base';
import { mayBeUnstored, type Resource, selected } from '../../cluster';
import { byName, type KubeObject, type LabelSelector, matches, type ObjectRef } from '../../kube';
import { CommandError } from '../send/client';
import { requestOf, resolveAll } from '../send/items';
import type { Command, Terminal } from './command';
import { hasInput, readInput } from './input';
import { didYouMean } from './invocation';
import { localTargets } from './local';
import { parseFieldSelector, parseSelector } from './selectors';

/** An object, with the resource through which a command asked for it. */
export interface CommandTarget {
  readonly resource: Resource;
  readonly object: KubeObject;
}

/** One named object, or all that the command's selectors choose of a kind. */
export interface ResourceQuery {
  readonly resource: Resource;
  readonly ref?: ObjectRef;
}

/** The order of discovery, in which `get all` lists them. */
const GROUP_ORDER = ['v1', 'apps/v1', 'autoscaling/v2', 'batch/v1'];

/** What the arguments or files name. A kind alone stands for all its objects only if `listsByDefault`. */
export function queriesOf(command: Command, args: readonly string[], listsByDefault = false): ResourceQuery[] {
  const { flags, client } = command;
  if (hasInput(command)) {
    if (args.length > 0)
      throw new CommandError(`Name objects by files or by arguments, not both: ${code(args.join(' '))}.`);
    return resolveAll(client, readInput(command), command.targetNamespace);
  }
  const [kinds, ...names] = args;
  if (kinds === undefined) throw new CommandError('Name the objects, as in `pods`, `deployment web` or `-f web.yaml`.');
  if (command.selector !== undefined && flags.isOn('all'))
    throw new CommandError('Give `--all` or a selector, not both.');
  const isSelective = command.selector !== undefined || flags.has('field-selector') || flags.isOn('all');
  if (!args.some((arg) => arg.includes('/')) && names.length === 0) {
    if (!isSelective && !listsByDefault)
      throw new CommandError(`Say which ${code(kinds)}: give a name, \`-l\` or \`--all\`.`);
    return resourcesNamed(command, kinds).map((resource) => ({ resource }));
  }
  if (isSelective) throw new CommandError('Give names or a selector, not both.');
  const pairs = args.some((arg) => arg.includes('/'))
    ? args.map((arg) => parseResourceName(command, arg))
    : resourcesNamed(command, kinds).flatMap((resource) => names.map((name) => ({ resource, name })));
  if (flags.isOn('all-namespaces') && pairs.some(({ resource }) => resource.namespaced))
    throw new CommandError('An object cannot be sought by name in all namespaces.');
  return pairs.map((pair) => ({ resource: pair.resource, ref: refIn(command.namespace, pair) }));
}

/** A parsed argument such as `deploy/web`. */
interface ResourceName {
  readonly resource: Resource;
  readonly name: string;
}

export function refIn(namespace: string, { resource, name }: ResourceName): ObjectRef {
  return { kind: resource.id, name, namespace: resource.namespaced ? namespace : undefined };
}

export function parseResourceName(command: Pick<Command, 'client'>, arg: string): ResourceName {
  const [kind, name, extra] = arg.split('/');
  if (!kind || !name || extra !== undefined)
    throw new CommandError(`Once one argument is \`kind/name\`, all must be, and ${code(arg)} is not.`);
  return { resource: resourceNamed(command, kind), name };
}

export function resourceNamed({ client: { api } }: Pick<Command, 'client'>, name: string): Resource {
  const resource = api.resourceNamed(name);
  if (resource) return resource;
  const known = api.resources().flatMap(({ plural, singular }) => [plural, singular]);
  throw new CommandError(`The cluster has no kind ${code(name)}.${didYouMean(name, known)}`);
}

function resourcesNamed(command: Command, names: string): Resource[] {
  const { api } = command.client;
  const rank = ({ apiVersion }: Resource): number => GROUP_ORDER.indexOf(apiVersion) + 1 || Infinity;
  return [...new Set(names.split(','))].flatMap((name) => {
    const resource = api.resourceNamed(name);
    if (resource) return resource;
    const members = api.resources().filter(({ categories }) => categories.includes(name));
    return members.length > 0 ? members.sort((a, b) => rank(a) - rank(b) || 0) : resourceNamed(command, name);
  });
}

/** Events are not in the store: they are built from the journal on demand. */
function lookUp({ cluster, events, budget }: Terminal, ref: ObjectRef): KubeObject | undefined {
  if (ref.kind !== 'Event') return cluster.connect().get(ref);
  return budget.search(events.list(ref.namespace)).find(({ metadata }) => metadata.name === ref.name);
}

/** What may match a selector, in one namespace or in all. */
function candidatesOf(
  { cluster, events }: Terminal,
  kind: string,
  namespace: string | undefined,
  { matchLabels }: LabelSelector,
): readonly KubeObject[] {
  if (kind === 'Event') return events.list(namespace);
  const isIndexed = namespace && matchLabels && !mayBeUnstored(kind);
  return isIndexed
    ? selected(cluster.store, kind, namespace, { matchLabels })
    : cluster.connect().list(kind, namespace);
}

/** The objects that are there. One that is named and missing fails the command, which goes on with the others. */
export function targetsOf(
  command: Command,
  queries: readonly ResourceQuery[],
  ignoresMissing = command.flags.isOn('ignore-not-found'),
): CommandTarget[] {
  const { flags, terminal, client } = command;
  const selector = parseSelector(command.selector ?? '');
  return queries.flatMap(({ resource, ref }) => {
    const hasFields = parseFieldSelector(flags.text('field-selector') ?? '', resource.id);
    const isChosen = (object: KubeObject): boolean => matches(selector, object.metadata.labels) && hasFields(object);
    if (!ref) {
      const namespace = resource.namespaced && !flags.isOn('all-namespaces') ? command.namespace : undefined;
      return terminal.budget
        .search(candidatesOf(terminal, resource.id, namespace, selector))
        .filter(isChosen)
        .sort(byName)
        .map((object) => ({ resource, object }));
    }
    const object = lookUp(terminal, ref);
    if (!object && !ignoresMissing) {
      const place = ref.namespace ? ` in namespace ${code(ref.namespace)}` : '';
      client.refuse({ ref }, { reason: 'not-found', message: `${named(ref)} does not exist${place}.`, errors: [] });
    }
    return object && isChosen(object) ? [{ resource, object }] : [];
  });
}

/** The objects that a command is to change. */
export function findTargets(command: Command, args = command.args): CommandTarget[] {
  if (command.flags.isOn('local')) return localTargets(command, args);
  return targetsOf(command, queriesOf(command, args));
}

/** For verbs that make one object from another: with `-f` they go by the file, whatever the cluster has. */
export function findSourceObjects(command: Command): KubeObject[] {
  if (!hasInput(command)) return findTargets(command).map(({ object }) => object);
  const { client, targetNamespace } = command;
  const request = { ...requestOf(command.writeOptions()), dryRun: true };
  return resolveAll(client, readInput(command), targetNamespace).flatMap(({ resource, ref, body }) => {
    const live = client.api.get(ref);
    const { object = live, refusal } = live
      ? client.api.replace(resource, body, request)
      : client.api.create(resource, body, request);
    if (refusal && !object) client.printRefusal(refusal);
    return object ?? [];
  });
}

export function printNoneFound({ client, flags, namespace }: Command, queries: readonly ResourceQuery[]): void {
  const isPlaced = queries.every(({ resource }) => resource.namespaced) && !flags.isOn('all-namespaces');
  if (client.exitCode === 0) client.printError(`No resources found${isPlaced ? ` in ${namespace} namespace.` : ''}`);
}
