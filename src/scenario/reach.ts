// `expect FROM reaches TO:PORT`.

import { code, firstOfEach, formatPath, list, named } from '../base';
import { type Cluster, selected } from '../cluster';
import { isFinished, isKind, type KubeObject, parseIp, podSelectorOf, podShapeOf } from '../kube';
import { type Client, CommandError, parseResourceName, refIn, SyntaxFault, type Word } from '../kubectl';
import {
  connect,
  type End,
  formatPort,
  type Passage,
  passageOf,
  type Pods,
  type PolicyGate,
  type Port,
  type World,
} from '../network';

export interface Reach {
  readonly type: 'reach';
  readonly isAllowed: boolean;
  readonly from: string;
  readonly to: string;
  readonly port: Port;
}

const END = /^[^/]+\/(?:[^/]+\/)?[^/]+$/;
const DESTINATION = /^\[?(.+?)\]?:(\d+)(?:\/(TCP|UDP|SCTP))?$/i;
const PORT_MAX = 65_535;

/** Undefined if the words are another kind of expectation. */
export function parseReach(words: readonly Word[]): Reach | undefined {
  const [from, ...rest] = words;
  const to = rest.pop();
  const verb = rest.map(({ text }) => text).join(' ');
  if (!from || !to || (verb !== 'reaches' && verb !== 'cannot reach')) return undefined;
  const [, host = '', digits, protocol = 'TCP'] = DESTINATION.exec(to.text) ?? [];
  const number = Number(digits);
  if (!(number >= 1 && number <= PORT_MAX))
    throw new SyntaxFault(to, 'Name a port from 1 to 65535, as in `deployment/db:5432` or `10.0.0.1:53/UDP`.');
  for (const [word, text] of [
    [from, from.text],
    [to, host],
  ] as const)
    if (!END.test(text) && !parseIp(text))
      throw new SyntaxFault(word, `${code(text)} is not \`KIND/NAME\`, \`KIND/NAMESPACE/NAME\` or an address.`);
  if (parseIp(from.text) && parseIp(host)) throw new SyntaxFault(to, 'One end must be in the cluster.');
  return {
    type: 'reach',
    isAllowed: verb === 'reaches',
    from: from.text,
    to: host,
    port: { number, protocol: protocol.toUpperCase() },
  };
}

/** It must hold for every pod of each end. What is unknown meets neither expectation. */
export function verifyReach({ isAllowed, from, to, port }: Reach, client: Client, namespace: string): void {
  const world = worldOf(client.cluster);
  const endsOf = (text: string): { ends: End[]; object?: KubeObject } => {
    const address = parseIp(text);
    if (address) return { ends: [address] };
    const object = objectNamed(text, client, namespace);
    return { ends: podsOf(world, object), object };
  };
  const [source, target] = [endsOf(from), endsOf(to)];
  const passages = source.ends.flatMap((end) => passagesTo(world, end, target, port));
  const wrong = passages.find(({ answer }) => answer !== (isAllowed ? 'yes' : 'no'));
  if (wrong) throw new CommandError(explain(wrong));
}

function passagesTo(
  world: World,
  from: End,
  { ends, object }: { ends: End[]; object?: KubeObject },
  port: Port,
): (Passage & { port: Port })[] {
  if (!isKind(object, 'Service')) return ends.map((to) => ({ ...passageOf(world, from, to, port), port }));
  const legs = connect(world, from, object, port.number).legs.filter((leg) => leg.port.protocol === port.protocol);
  if (legs.length === 0) throw new CommandError(`${named(object)} leads to no pod on port ${formatPort(port)}.`);
  return legs;
}

function objectNamed(text: string, client: Client, namespace: string): KubeObject {
  const [kind = '', ...rest] = text.split('/');
  const ref = refIn(rest.at(-2) ?? namespace, parseResourceName({ client }, `${kind}/${rest.at(-1) ?? ''}`));
  const object = client.cluster.store.find(ref);
  if (!object) throw new CommandError(`${named(ref)} does not exist in namespace ${code(ref.namespace ?? '')}.`);
  return object;
}

/** One for each set of labels among the pods that run, or else the template. */
function podsOf(world: World, object: KubeObject): Pods[] {
  const [selector, shape] = [podSelectorOf(object), podShapeOf(object)];
  const running = selector ? world.podsMatching(object.metadata.namespace ?? '', selector) : [];
  if (running.length > 0) return running.map((pods) => ({ ...pods, object }));
  if (shape) return [{ ...shape, object }];
  throw new CommandError(`${named(object)} has no pods.`);
}

function explain({ answer, gates, port }: Passage & { port: Port }): string {
  const way = ({ direction, pods }: PolicyGate): string =>
    `${direction === 'ingress' ? 'into' : 'out of'} ${named(pods.object)}`;
  const clauseOf = (gate: PolicyGate): string => {
    const { policies, rule, doubt } = gate;
    if (doubt) return doubt;
    if (gate.answer === 'no') return `no rule of ${list(policies.map(named), 'or')} lets it ${way(gate)}`;
    if (!rule) return `no NetworkPolicy limits traffic ${way(gate)}`;
    return `${code(formatPath(rule.path))} of ${named(rule.policy)} lets it ${way(gate)}`;
  };
  const verdict = {
    yes: 'It gets through',
    no: 'It is blocked',
    unknown: 'Drydock cannot tell whether it gets through',
  };
  const deciding = gates.filter((gate) => gate.answer === answer).map(clauseOf);
  return `${verdict[answer]} on port ${formatPort(port)}: ${list(deciding) || 'a pod always reaches itself'}.`;
}

function worldOf(cluster: Cluster): World {
  const { store } = cluster;
  return {
    list: (kind, namespace) => store.list(kind, namespace),
    podsMatching: (namespace, selector) =>
      firstOfEach(
        selected(store, 'Pod', namespace, selector).filter((pod) => !isFinished(pod)),
        ({ metadata }) => JSON.stringify(metadata.labels),
      ).map((pod) => ({ object: pod, path: [], labels: pod.metadata.labels ?? {}, spec: pod.spec })),
    labelsOfNamespace: (name) => cluster.knownNamespace(name)?.metadata.labels,
    presumed: () => [],
  };
}
