// The rule `dependency-never-ready`, for a set that needs what only one that waits for it provides.
import { decodedFormOf, entriesOf, type Entry, type Simulation, TOPICS } from '../../analysis';
import { type FieldPath, firstOfEach, type JsonObject, named, valueAt } from '../../base';
import { SYSTEM_NAMESPACES } from '../../cluster';
import { allReferencesOf, APPLICATION, kindServedBy, objectKey, type ObjectRef, writtenRefOf } from '../../kube';
import { type Diagnostic, type Location, notice } from '../findings/diagnostic';
import { FLUX_INSTANCE, type SentObject } from '../gitops/deployer';
import { OWN_SOURCE } from '../gitops/flux/sources';
import { awaitsHealthOf } from '../gitops/waits';
import type { ClusterView } from './cluster-view';
import type { Milestone } from './deploy-order';
import type { Member } from './group';
import { senderAt } from './sent-set';

/** What one of the set's objects cannot do without. */
interface Need {
  readonly holder: Entry;
  readonly path: FieldPath;
  readonly topic: string;
  /** A definition is named by the kind that it serves. */
  readonly ref: ObjectRef;
  /** What the set does not reach without it. */
  readonly milestone: Milestone;
}

interface Provider {
  /** An entry point has none. */
  readonly deployer: SentObject | undefined;
  readonly locate: () => Location;
}

const DEFINITION = 'CustomResourceDefinition';
/** The tool could not run without these definitions. */
const TOOL_KINDS =
  /\.toolkit\.fluxcd\.io$|\.fluxcd\.controlplane\.io$|^(?:Application(?:Set)?|AppProject)\.argoproj\.io$/;
const BLOCKING_USES = ['env', 'volume', 'account', 'class'];

export const IF_WAVES_WAIT = 'if Argo CD is set to wait for the health of Applications';

/** One finding for each provider that comes too late. */
export function deadlocksOf(view: ClusterView, member: Member, simulation: Simulation): Diagnostic[] {
  const { deployer } = member.set;
  if (!deployer) return [];
  const ownTopics = new Set(entriesOf(member.all).flatMap(({ topics }) => topics));
  const needs = entriesOf(member.sure).flatMap((entry) => needsOf(entry, deployer));
  const unmet = firstOfEach(needs, ({ topic }) => topic).flatMap((need) => {
    const providers = ownTopics.has(need.topic) ? [] : providersOf(view, need);
    const isLate = ({ deployer: other }: Provider): boolean =>
      !!other && other !== deployer && view.order.waitsFor(other, deployer, need.milestone);
    const [first] = providers;
    return first?.deployer && providers.every(isLate) && !isThereAlready(need, simulation)
      ? { ...need, provider: first.deployer, locate: first.locate }
      : [];
  });
  return firstOfEach(unmet, ({ provider }) => provider).map(({ holder, path, ref, milestone, provider, locate }) => {
    const isByWave = provider.ref.kind === APPLICATION;
    const isSure = !isByWave && simulation.current.knowsAll(ref.kind, ref.namespace);
    const needed = ref.kind === DEFINITION ? 'the definition of its kind' : named(ref);
    const fate = milestone === 'ready' ? 'never becomes ready' : 'is never applied';
    const isSentByIt = provider.set.deployer === deployer;
    const order = isByWave
      ? `is in a later wave. Neither goes on, ${IF_WAVES_WAIT}`
      : isSentByIt
        ? 'is one of the objects that it would apply'
        : 'waits for it';
    const message = `${isSure ? '' : 'On a new cluster '}${named(deployer.ref)} ${fate}: ${named(holder.ref)} needs ${needed}, which only ${named(provider.ref)} provides, and that ${order}.`;
    const waitsAt = isByWave ? ['metadata', 'annotations'] : isSentByIt ? [] : ['spec', 'dependsOn'];
    return {
      ...notice('dependency-never-ready', isSure ? 'error' : 'warning', message, view.group.locate(holder, ...path)),
      related: [
        { ...provider.locate(waitsAt), message: `${named(provider.ref)} comes later` },
        { ...locate(), message: 'What is needed' },
      ],
    };
  });
}

function needsOf(holder: Entry, deployer: SentObject): Need[] {
  const { kind, namespace } = holder.ref;
  const needs: Need[] = [];
  const add = (ref: ObjectRef, path: FieldPath, milestone: Milestone, topic = objectKey(ref)): void =>
    void needs.push({ holder, path, topic, ref, milestone });
  if (kind.includes('.') && !TOOL_KINDS.test(kind))
    add({ kind: DEFINITION, name: kind }, ['kind'], 'applied', TOPICS.definitionOf(kind));
  // A custom kind may have no namespace at all.
  const isNamespaced = !kind.includes('.') || TOOL_KINDS.test(kind);
  // The Secrets that Flux starts with are first applied by whoever sets it up, who makes their namespaces too.
  const isSeeded = kind === 'Secret' && (deployer.ref.name === OWN_SOURCE || deployer.ref.kind === FLUX_INSTANCE);
  const isGiven = namespace === '' || SYSTEM_NAMESPACES.includes(namespace);
  if (isNamespaced && !isSeeded && !isGiven && !isHomeOf(deployer, namespace))
    add({ kind: 'Namespace', name: namespace }, ['metadata', 'namespace'], 'applied');
  const runsPods = holder.labels && kind !== 'CronJob' && valueAt(holder.manifest.body, ['spec', 'replicas']) !== 0;
  const object = runsPods && awaitsHealthOf(deployer, holder.ref) ? decodedFormOf(holder) : undefined;
  for (const { ref, path, use, optional } of object ? allReferencesOf(object) : [])
    if (!optional && BLOCKING_USES.includes(use)) add(ref, path, 'ready');
  return needs;
}

/** The namespace of a deployer exists once that is read. */
function isHomeOf(deployer: SentObject | undefined, namespace: string): boolean {
  return !!deployer && (deployer.ref.namespace === namespace || isHomeOf(deployer.set.deployer, namespace));
}

function providersOf(view: ClusterView, { topic, ref }: Need): Provider[] {
  const { group } = view;
  const entries = [...group.catalog.under(topic), ...(ref.kind === 'Secret' ? group.catalog.makersOf(ref) : [])];
  const creators = ref.kind === 'Namespace' ? view.creatorsOf(ref.name) : [];
  return [
    ...entries.map((entry) => ({
      deployer: group.memberOf(entry.sender).set.deployer,
      locate: () => group.locate(entry),
    })),
    ...creators.map((deployer) => ({ deployer, locate: () => deployer.locate([]) })),
  ];
}

/** A file that no set of the cluster sends may be applied by hand, to bootstrap it. */
function isThereAlready({ ref }: Need, { input, current }: Simulation): boolean {
  const { baseline, elsewhere } = input;
  const written = elsewhere().filter(({ origin }) => senderAt(origin) === undefined);
  const isNeeded = (body: JsonObject): boolean =>
    ref.kind === DEFINITION
      ? body.kind === DEFINITION && kindServedBy(body) === ref.name
      : objectKey(writtenRefOf(body)) === objectKey(ref);
  const bodies = [...written.map(({ body }) => body), ...(baseline.type === 'snapshot' ? baseline.objects : [])];
  return current.cluster.knowledge.isDeclared(ref) || bodies.some(isNeeded);
}
