import { code } from '../../base';
import { extended, isDeleting, isSidecar, type PlacedContainer } from '../../kube';
import { type ContainerRecord, NEVER, type Shutdown, type Sync } from './records';
import { isRegularInitContainer } from './start';
import { EXIT_KILLED, graceOf, killContainer } from './stop';

/** Models ShouldEvict() in pkg/kubelet/active_deadline.go. */
export function deadlineOf({ pod, record }: Sync): number {
  return record.shutdown ? NEVER : record.boundAtMs + 1000 * (pod.spec.activeDeadlineSeconds ?? NEVER);
}

/** The kubelet takes this long to see that a finished pod's last sidecar has stopped. */
const SIDECAR_LAG_MS = 2500;

/** When the pod takes its final phase, once no container is left running. */
export function terminalPhaseAtMs({ record: { shutdown, containers: records }, containers }: Sync): number {
  if (!shutdown || records.some(({ state }) => state.is === 'running')) return NEVER;
  if (shutdown.cause !== 'finished') return shutdown.sinceMs;
  return containers.reduce((atMs, placed, i) => {
    const state = records[i]?.state;
    return isPlacedSidecar(placed) && state?.is === 'exited' ? Math.max(atMs, state.exit.atMs + SIDECAR_LAG_MS) : atMs;
  }, shutdown.sinceMs);
}

export function isTerminal(sync: Sync): boolean {
  return terminalPhaseAtMs(sync) <= sync.api.nowMs;
}

function causeOf(sync: Sync): Shutdown['cause'] | undefined {
  const { pod, record, containers, api } = sync;
  if (isDeleting(pod)) return 'deleted';
  if (deadlineOf(sync) <= api.nowMs) return 'deadline';
  const exitCodeOf = (i: number): number | undefined => {
    const state = record.containers[i]?.state;
    return state?.is === 'exited' && state.restartAtMs === NEVER ? state.exit.code : undefined;
  };
  const isFinished =
    containers.every(({ path }, i) => path[0] !== 'containers' || exitCodeOf(i) !== undefined) ||
    containers.some((placed, i) => isRegularInitContainer(placed) && exitCodeOf(i));
  return isFinished ? 'finished' : undefined;
}

/**
 * Stops the pod's containers once it must end: all at once, but for sidecars, which go last and in reverse order.
 * Models killContainersWithSyncResult() in pkg/kubelet/kuberuntime/kuberuntime_container.go.
 */
export function shutDown(sync: Sync): void {
  const shutdown = currentShutdown(sync);
  if (!shutdown) return;
  const isShortened = sync.record.shutdown !== undefined && shutdown !== sync.record.shutdown;
  if (shutdown !== sync.record.shutdown) sync.record = extended(sync.record, { shutdown });
  const lastRunning = sync.record.containers.findLastIndex(({ state }) => state.is === 'running');
  const containers = sync.record.containers.map((record, i): ContainerRecord => {
    const { state } = record;
    const placed = sync.containers[i];
    if (!placed || state.is !== 'running') return record;
    if (state.stoppedBy) {
      const atMs = Math.max(sync.api.nowMs, shutdown.sinceMs + shutdown.graceMs);
      if (!isShortened || !state.exit || state.exit.atMs <= atMs) return record;
      return { ...record, state: { ...state, exit: { ...state.exit, code: EXIT_KILLED, atMs } } };
    }
    if (isPlacedSidecar(placed) && i < lastRunning)
      return state.kill ? { ...record, state: { ...state, kill: undefined } } : record;
    sync.api.event('Normal', 'Killing', `Container ${code(placed.container.name)} is told to stop.`);
    return { ...record, state: killContainer(sync, placed, { image: record.image, state }, 'pod', shutdown) };
  });
  sync.record = { ...sync.record, containers };
}

function currentShutdown(sync: Sync): Shutdown | undefined {
  const { shutdown } = sync.record;
  const seconds = sync.pod.metadata.deletionGracePeriodSeconds;
  // A second delete can shorten the grace period.
  if (shutdown)
    return 1000 * (seconds ?? NEVER) < shutdown.graceMs ? { ...shutdown, graceMs: 1000 * (seconds ?? 0) } : shutdown;
  const cause = causeOf(sync);
  if (cause === 'deadline') sync.api.event('Normal', 'DeadlineExceeded', DEADLINE_TEXT);
  return cause && { cause, ...graceOf(sync, seconds) };
}

export const DEADLINE_TEXT = 'The pod has been on its node for longer than `activeDeadlineSeconds` allows.';

/** From 1.35 any container may have `restartPolicy: Always`, which makes a sidecar only of an init container. */
function isPlacedSidecar({ container, path }: PlacedContainer): boolean {
  return path[0] === 'initContainers' && isSidecar(container);
}
