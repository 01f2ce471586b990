import { code, named, own } from '../../base';
import { environmentOf, selected } from '../../cluster';
import {
  byName,
  containersOf,
  DNS_LABEL_LENGTH_MAX,
  isDeleting,
  isKind,
  isReady,
  type KubeObject,
  type Pod,
  podSelectorOf,
} from '../../kube';
import type { Command, Verb } from '../command/command';
import { text, toggle } from '../command/flags';
import { findTargets } from '../command/targets';
import { CommandError } from '../send/client';

/** Variables that the runtime sets. A real image sets more, and may override these. */
const PATH = '/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin';
const HOME = '/root';

export const exec: Verb = {
  name: 'exec',
  summary: "Print a container's environment, with `-- env` or `-- printenv`.",
  flags: [
    text('container,c', 'The container, if not the first.'),
    toggle('stdin,i', 'Pass standard input, which `env` does not read.'),
    toggle('tty,t', 'Use a terminal, which changes nothing here.'),
    toggle('quiet,q', 'Do not say which container was chosen.'),
  ],
  unsimulated({ trailing }) {
    const [program, ...args] = trailing;
    const name = program?.split('/').at(-1);
    const isKnown =
      name === 'printenv' ? args.every((arg) => !arg.startsWith('-')) : name === 'env' && args.length === 0;
    if (isKnown) return undefined;
    return `${program ? `${code(trailing.join(' '))} is not simulated. ` : ''}\`kubectl exec\` runs \`-- env\` or \`-- printenv [NAME…]\`.`;
  },
  run(command) {
    const { args, trailing, client } = command;
    const [name, extra] = args;
    if (name === undefined || extra !== undefined)
      throw new CommandError('`kubectl exec` takes one pod, or one `kind/name`.');
    const [target] = findTargets(command, [name.includes('/') ? name : `pod/${name}`]);
    if (!target) return;
    const variables = variablesOf(command, podOf(command, target.object));
    const wanted = trailing.slice(1);
    if (wanted.length === 0) for (const [key, value] of variables) client.print(`${key}=${value}`);
    for (const value of wanted.map((key) => variables.get(key))) if (value !== undefined) client.print(value);
    const missing = wanted.find((key) => !variables.has(key));
    if (missing !== undefined) client.fail(`${code(missing)} is not set.`);
  },
};

function podOf({ cluster }: Command, object: KubeObject): Pod {
  if (isKind(object, 'Pod')) return object;
  const pods = selected(cluster.store, 'Pod', object.metadata.namespace, podSelectorOf(object)).sort(byName);
  const pod =
    pods.find((each) => isReady(each) && !isDeleting(each)) ??
    pods.find(({ status }) => status?.phase === 'Running') ??
    pods[0];
  if (!pod) throw new CommandError(`${named(object)} has no pod.`);
  return pod;
}

function variablesOf({ cluster, flags, client }: Command, pod: Pod): Map<string, string> {
  const { metadata, spec, status } = pod;
  const all = containersOf(spec).map(({ container }) => container.name);
  const chosen = flags.text('container') ?? own(metadata.annotations, 'kubectl.kubernetes.io/default-container');
  const name = chosen ?? spec.containers[0]?.name ?? '';
  if (!all.includes(name)) throw new CommandError(`${named(pod)} has no container ${code(name)}.`);
  if (chosen === undefined && all.length > 1 && !flags.isOn('quiet'))
    client.warn(`Using the container ${code(name)}. Choose another with \`-c\`.`);
  const states = [...(status?.initContainerStatuses ?? []), ...(status?.containerStatuses ?? [])];
  const launch = cluster.launchOf(pod, name);
  if (!launch || !states.find((each) => each.name === name)?.state?.running)
    throw new CommandError(`The container ${code(name)} of ${named(pod)} is not running.`);
  const { variables, unknownSources } = environmentOf(launch);
  for (const ref of unknownSources)
    client.warn(`${named(ref)} is only assumed, so the variables that it sets are not shown.`);
  const hostname = spec.hostNetwork
    ? (spec.nodeName ?? '')
    : (spec.hostnameOverride ?? (spec.hostname ?? metadata.name).slice(0, DNS_LABEL_LENGTH_MAX));
  const environment = new Map([
    ['PATH', PATH],
    ['HOSTNAME', hostname],
  ]);
  for (const variable of variables) environment.set(variable.name, variable.value);
  return environment.has('HOME') ? environment : environment.set('HOME', HOME);
}
