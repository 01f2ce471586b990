import { code, duration, mapDefined } from '../../base';
import { controllerOf, isSidecar, type PlacedContainer } from '../../kube';
import { type Behaviour, DEFAULT_STARTS_MS } from '../behaviour';
import type { ContainerLaunch } from '../journal/launch';
import type { PodWait } from '../journal/pod-notes';
import { hostIPOf } from './addresses';
import { failedPull } from './images';
import { hasProbe, hookMs, probeOutcome, undeclaredPortOf } from './probes';
import { type ContainerRecord, type Exit, NEVER, type Running, type Sync, type Waiting } from './records';
import { environmentReferences, firstObstacle, lookUpConfig } from './references';
import { remount } from './sandbox';

export const CONFIG_ERROR = 'CreateContainerConfigError';
const JOB_RUNS_MS = 500;
/** A container that is restarted after so short a run is never seen to be ready. */
const BRIEF_RUN_MS = 10_000;

/** From binding until a container is created. Only a probe can tell that a created container is still starting. */
export function creationMs({ container }: PlacedContainer, { startsMs = DEFAULT_STARTS_MS }: Behaviour): number {
  return hasProbe(container) ? Math.min(startsMs, DEFAULT_STARTS_MS) : startsMs;
}

/** An init container that is not a sidecar: it must complete before the next container starts. */
export function isRegularInitContainer({ container, path }: PlacedContainer): boolean {
  return path[0] === 'initContainers' && !isSidecar(container);
}

export function isJobPod({ pod }: Sync): boolean {
  return controllerOf(pod)?.kind === 'Job';
}

/**
 * The cause of a CreateContainerConfigError: a missing ConfigMap, Secret or key, or a root user.
 * Models verifyRunAsNonRoot() in pkg/kubelet/kuberuntime/security_context_others.go.
 */
export function configWaitOf({ api, pod }: Sync, placed: PlacedContainer): PodWait | undefined {
  const missing = firstObstacle(environmentReferences(placed), pod.metadata.namespace, api);
  const { name, securityContext: own } = placed.container;
  const shared = pod.spec.securityContext;
  if (missing || !(own?.runAsNonRoot ?? shared?.runAsNonRoot) || (own?.runAsUser ?? shared?.runAsUser) !== 0)
    return missing;
  return {
    reason: 'runs-as-root',
    container: name,
    text: `Container ${code(name)} would run as user 0, which \`runAsNonRoot\` forbids.`,
    path: ['spec', ...(own?.runAsUser === 0 ? placed.path : []), 'securityContext', 'runAsUser'],
  };
}

/**
 * Pulls the image, resolves the configuration and creates the container, or gets as far as it can.
 * Models startContainer() in pkg/kubelet/kuberuntime/kuberuntime_container.go.
 */
export function tryToStart(
  sync: Sync,
  placed: PlacedContainer,
  record: ContainerRecord,
  before: Waiting,
): ContainerRecord {
  const { api } = sync;
  const state = failedPull(placed, before, api) ?? misconfigured(sync, placed);
  if (state) {
    sync.why = { reason: 'cannot-start', text: state.wait?.text ?? '', field: state.wait?.path };
    return { ...record, state };
  }
  const restarts = record.last ? record.restarts + 1 : record.restarts;
  const launch = launchFor(sync, placed);
  const running = runningState(sync, placed, record.last !== undefined || before.reason !== undefined);
  const subject = `Container ${code(placed.container.name)}`;
  const text = `${subject} ${record.last ? 'starts again' : 'starts'}.`;
  const path = ['spec', ...placed.path];
  if (record.last) remount(sync);
  api.event('Normal', 'Pulled', `Image ${code(record.image)} is on the node.`);
  api.event('Normal', 'Created', `${subject} is created.`);
  api.event('Normal', 'Started', text);
  api.report({ reason: 'container-started', launch, text, path });
  const isReadyAtOnce = running.ready && !isRegularInitContainer(placed);
  sync.why = {
    reason: 'started',
    text: isReadyAtOnce ? `${subject} starts, and with no readiness probe it is ready at once.` : text,
    field: path,
  };
  // A crash loop lasts through the runs between its back-offs.
  const isLooping = before.wait?.reason === 'crash-loop' && (running.exit ?? running.kill);
  return { ...record, state: isLooping ? { ...running, wait: before.wait } : running, restarts, launch };
}

function misconfigured(sync: Sync, placed: PlacedContainer): Waiting | undefined {
  const wait = configWaitOf(sync, placed);
  if (!wait) return undefined;
  sync.api.event('Warning', 'Failed', wait.text);
  return { is: 'waiting', reason: CONFIG_ERROR, wait, tryAtMs: NEVER, triedAtMs: sync.api.nowMs };
}

function launchFor({ api, pod, node, record }: Sync, placed: PlacedContainer): ContainerLaunch {
  const { namespace } = pod.metadata;
  const configs = mapDefined(environmentReferences(placed), (reference) => {
    const { state, object } = lookUpConfig(reference, namespace, api);
    return state === 'absent' ? undefined : { kind: reference.kind, name: reference.name, object };
  });
  return {
    container: placed.container,
    path: placed.path,
    pod,
    node,
    podIP: record.ip ?? '',
    hostIP: hostIPOf(node),
    services: api.store.list('Service', namespace),
    apiService: api.store.get('Service', 'default', 'kubernetes'),
    configs,
  };
}

function runningState(sync: Sync, placed: PlacedContainer, isRetry: boolean): Running {
  const { api, record, pod } = sync;
  const { container } = placed;
  const { nowMs } = api;
  const behaviour = api.behaviourOf(container.image ?? '');
  const { startsMs = DEFAULT_STARTS_MS, fails } = behaviour;
  const sinceMs = isRetry ? nowMs - creationMs(placed, behaviour) : record.boundAtMs;
  const upAtMs = Math.max(nowMs, sinceMs + startsMs);
  const exit = ownExit(sync, placed, behaviour, upAtMs);
  const outcome = probeOutcome(container, { atMs: nowMs, upAtMs, sandboxAtMs: record.sandboxAtMs ?? nowMs });
  const hookEndsAtMs = nowMs + hookMs(container.lifecycle?.postStart);
  const startsAtMs = Math.max(outcome.startsAtMs, hookEndsAtMs);
  const loops = (container.restartPolicy ?? pod.spec.restartPolicy) === 'Always';
  const isBrief = exit !== undefined && loops && exit.atMs - upAtMs < BRIEF_RUN_MS;
  const isNeverReady = isRegularInitContainer(placed) || isBrief || fails === 'unready' || fails === 'crash';
  const readyAtMs = isNeverReady ? NEVER : Math.max(outcome.readyAtMs, startsAtMs);
  const wait = readyAtMs === NEVER && !exit ? unreadiness(placed, behaviour) : undefined;
  if (wait) api.event('Warning', 'Unhealthy', wait.text);
  return {
    is: 'running',
    startedAtMs: nowMs,
    started: startsAtMs <= nowMs,
    startsAtMs,
    hookEndsAtMs: hookEndsAtMs > nowMs ? hookEndsAtMs : undefined,
    ready: readyAtMs <= nowMs,
    readyAtMs,
    upAtMs,
    labels: pod.metadata.labels,
    wait,
    kill: outcome.kill,
    exit,
  };
}

/** When and how the container ends if nothing stops it. */
function ownExit(sync: Sync, placed: PlacedContainer, behaviour: Behaviour, upAtMs: number): Exit | undefined {
  const crashes = behaviour.fails === 'crash';
  const isTask = crashes || (isJobPod(sync) && placed.path[0] === 'containers');
  const runsMs = behaviour.runsMs ?? (isTask ? JOB_RUNS_MS : isRegularInitContainer(placed) ? 0 : undefined);
  if (runsMs === undefined) return undefined;
  return { code: crashes ? 1 : (behaviour.exitCode ?? 0), startedAtMs: sync.api.nowMs, atMs: upAtMs + runsMs };
}

function unreadiness({ container, path }: PlacedContainer, { fails, startsMs = 0 }: Behaviour): PodWait {
  const wait = (because: string, ...field: string[]): PodWait => ({
    reason: 'unready',
    container: container.name,
    text: `Container ${code(container.name)} is never ready: ${because}.`,
    path: ['spec', ...path, ...field],
  });
  for (const probe of ['startupProbe', 'readinessProbe'] as const) {
    const [handler, port] = undeclaredPortOf(container, probe) ?? [];
    if (handler && port) return wait(`it has no port named ${code(port)} to probe`, probe, handler, 'port');
  }
  if (fails === 'unready') return wait('so it is assumed', container.readinessProbe ? 'readinessProbe' : 'image');
  const probe = container.startupProbe ? 'startupProbe' : 'livenessProbe';
  return wait(`it needs ${duration(startsMs)} to start, and its ${code(probe)} gives up sooner`, probe);
}
