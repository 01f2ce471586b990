import { Cache, deepEqual, groupBy, memoize } from '../base';
import type { Cluster } from '../cluster';
import { deliver, type Delivery, withInferredTool } from '../delivery';
import { isSameObject, kindServedBy, type Manifest, objectKey, writtenRefOf } from '../kube';
import type { Outcome, Run, Step } from '../kubectl';
import { standingFor } from './admission/standing';
import { elsewhereIn, findsTheSame, type Searches } from './elsewhere';
import type { SimulationInput } from './input';
import { withGateAssumed } from './scale-to-zero';
import { newCluster, snapshotCluster } from './starting-cluster';
import { isTooLargeToRecord } from './too-large';
import { Trial } from './trial';

export interface Simulation {
  /** With the tool that its annotations ask for, if it declared none. */
  readonly input: SimulationInput;
  /**
   * The set on a cluster that has never had it. With a snapshot there is none: the snapshot is the cluster. A trial goes
   * on past a stage that fails, so that every object is checked, and none is missed for not being sent.
   */
  readonly install?: Trial;
  /** The set on top of its baseline, where they differ. */
  readonly upgrade?: Trial;
  /** The upgrade if there is one, else the first install. */
  readonly current: Trial;
  /** What the user's one command does: the first attempt of `current`, up to the stage at which its tool stops. */
  readonly shown: Run;
}

export interface SimulateOptions {
  /** Called now and then. It may throw, to cancel the run. */
  readonly checkpoint?: () => void;
}

export function simulate(given: SimulationInput, { checkpoint }: SimulateOptions = {}): Simulation {
  const input = withGateAssumed(withTool(given));
  const { baseline, manifests } = input;
  const standing = standingFor(input);
  const guarded = (cluster: Cluster): Cluster => {
    cluster.enforce(standing);
    return cluster;
  };
  const initial = (): Cluster => guarded(initialCluster(input, checkpoint));
  const install = baseline.type === 'snapshot' ? undefined : attempt(input, initial(), manifests);
  const onUpgrade = input.upgrade ? { ...input, manifests: input.upgrade.manifests } : input;
  const isUnchanged =
    baseline.type === 'empty' || (baseline.type === 'manifests' && sameBodies(baseline.manifests, onUpgrade.manifests));
  if (install && isUnchanged && !input.upgrade?.drawn.length)
    return { input, install: install.trial, current: install.trial, shown: upToStop(input, install.first, initial) };
  const { cluster, step } = baselineFor(input, checkpoint);
  const running = (): Cluster => guarded(cluster.fork({ elsewhere: elsewhereIn(input), checkpoint }));
  const upgrade = attempt(onUpgrade, running(), onUpgrade.manifests, step);
  const shown = upToStop(onUpgrade, upgrade.first, running, step);
  return { input, install: install?.trial, upgrade: upgrade.trial, current: upgrade.trial, shown };
}

function withTool(input: SimulationInput): SimulationInput {
  const { baseline, manifests, declared } = input;
  const versions = baseline.type === 'manifests' ? manifests.concat(baseline.manifests) : manifests;
  const delivery = withInferredTool(input.delivery, versions);
  return delivery === input.delivery ? input : { ...input, delivery, declared: { ...declared, delivery: false } };
}

/** The run itself, unless it went on where its tool stops. Then it is played again, on a cluster from `before`. */
function upToStop({ manifests, delivery }: SimulationInput, run: Run, before: () => Cluster, previous?: Step): Run {
  const [failure] = run.steps[0]?.failures ?? [];
  if (!failure || failure.unsent.length + failure.unhealthy.length === 0) return run;
  const final = before();
  return { ...run, steps: [deliver(final, manifests, delivery, { previous })], final };
}

/** A cluster to play on, as it is just before the set, and the step that delivered the baseline. */
export function clusterBefore(input: SimulationInput, { checkpoint }: SimulateOptions = {}): Omit<Played, 'settings'> {
  const { cluster, step, searches: made } = baselineFor(withTool(input), checkpoint);
  const searches = new Map(made);
  return { cluster: cluster.fork({ elsewhere: elsewhereIn(input, searches), checkpoint }), step, searches };
}

/** The cluster before any version of the set. That of a snapshot may be shared, and must then not be played on. */
function initialCluster(
  input: SimulationInput,
  checkpoint: SimulateOptions['checkpoint'],
  searches: Searches = new Map(),
): Cluster {
  const { baseline, earlier, earlierAtBaseline } = input;
  let cluster =
    baseline.type === 'snapshot'
      ? snapshotCluster(baseline, input, checkpoint, searches)
      : newCluster(input, checkpoint, searches);
  if (baseline.type === 'snapshot' && (earlier.length > 0 || earlierAtBaseline))
    cluster = cluster.fork({ elsewhere: elsewhereIn(input, searches), checkpoint });
  sendEarlier(input, cluster);
  return cluster;
}

function sendEarlier(input: SimulationInput, cluster: Cluster): void {
  const { earlier, delivery } = input;
  if (earlier.length > 0) attempt(input, cluster, earlier, undefined, earlierDelivery(delivery.namespace));
}

/** Other sets are sent as one, whatever their tools. Only Argo CD reads both its own hooks and Helm's. */
export function earlierDelivery(namespace: string): Delivery {
  return { tool: 'argocd', method: 'server-side', prune: false, namespace };
}

interface Played {
  readonly settings: unknown;
  readonly searches: Searches;
  readonly cluster: Cluster;
  readonly step: Step | undefined;
}

/** By the baseline's manifests or objects: it stays the same from one save to the next. */
const playedBaselines = new Cache<object, Played>();

function baselineFor(input: SimulationInput, checkpoint: SimulateOptions['checkpoint']): Played {
  // All that is not known to be irrelevant is compared, so a setting that is added later is too.
  const { baseline, caches, label, files, removal, manifests, upgrade, declared, elsewhere, later, followed, ...more } =
    input;
  const { presumed, admission, presumedAdmission, removed, ...rest } = more;
  const key =
    baseline.type === 'manifests' ? baseline.manifests : baseline.type === 'snapshot' ? baseline.objects : baseline;
  const settings = { ...rest, snapshot: baseline.type === 'snapshot' && baseline };
  const known = playedBaselines.in(caches).get(key);
  if (known && deepEqual(known.settings, settings) && findsTheSame(input, known.searches)) return known;
  const searches: Searches = new Map();
  const cluster = initialCluster({ ...input, earlier: input.earlierAtBaseline ?? input.earlier }, checkpoint, searches);
  const step = baseline.type === 'manifests' ? attempt(input, cluster, baseline.manifests).trial.step : undefined;
  if (input.earlierAtBaseline) sendEarlier(input, cluster);
  const played = { settings, searches, cluster, step };
  playedBaselines.in(caches).set(key, played);
  return played;
}

/** Applies the manifests and, as a user would, once more if some came before what they need or were too large. */
function attempt(
  input: SimulationInput,
  cluster: Cluster,
  manifests: readonly Manifest[],
  previous?: Step,
  delivery: Delivery = input.delivery,
): { trial: Trial; first: Run } {
  const [startMs, start] = [cluster.nowMs, cluster.store.all()];
  const step = deliver(cluster, manifests, delivery, { previous, keepsGoing: true });
  const run: Run = { startMs, start, steps: [step], final: cluster };
  const needsServerSide = step.outcomes.some(isTooLargeToRecord);
  if (!needsServerSide && !step.outcomes.some((outcome) => awaitedBy(outcome, step)))
    return { trial: new Trial(input, run), first: run };
  const first = { ...run, final: cluster.fork() };
  const retry: Delivery =
    needsServerSide && delivery.method === 'client-side' ? { ...delivery, method: 'server-side' } : delivery;
  const steps = [step, deliver(cluster, manifests, retry, { previous: step, keepsGoing: true })];
  return { trial: new Trial(input, { ...run, steps }), first };
}

/** The object of the same apply whose absence caused this refusal. */
export function awaitedBy({ refusal, ref }: Outcome, step: Step): Outcome | undefined {
  if (refusal?.reason === 'unknown-kind') return providersIn(step).get(ref.kind)?.[0];
  const party = refusal?.reason.endsWith('-missing') ? refusal.party : undefined;
  return (
    party &&
    providersIn(step)
      .get(`${party.kind} ${party.name}`)
      ?.find((other) => isSameObject(party, other.ref))
  );
}

/** A definition by the kind that it serves, anything else by its kind and name. */
const providersIn = memoize(({ outcomes }: Step) =>
  groupBy(outcomes, ({ ref, written }) =>
    ref.kind === 'CustomResourceDefinition' ? kindServedBy(written) : `${ref.kind} ${ref.name}`,
  ),
);

function sameBodies(a: readonly Manifest[], b: readonly Manifest[]): boolean {
  const keyOf = ({ body }: Manifest): string => objectKey(writtenRefOf(body));
  if (a.length !== b.length) return false;
  const bodies = new Map(a.map((manifest) => [keyOf(manifest), manifest.body]));
  return b.every(
    (manifest, i) => deepEqual(manifest.body, a[i]?.body) || deepEqual(manifest.body, bodies.get(keyOf(manifest))),
  );
}
