import { code, duration } from '../../base';
import { type core, extended, type PlacedContainer, type Pod } from '../../kube';
import { DEFAULT_STOPS_MS } from '../behaviour';
import { hookMs } from './probes';
import {
  backoffAfter,
  type ContainerRecord,
  type Exit,
  NEVER,
  RESYNC_MS,
  type Running,
  type Shutdown,
  type Sync,
  tickFrom,
} from './records';
import { isJobPod, isRegularInitContainer } from './start';

export const EXIT_KILLED = 137;
const EXIT_SIGNALLED = 143;
/**
 * The time between SIGTERM and SIGKILL if the grace period is zero, or was used up by a hook or by other containers.
 */
const MINIMUM_GRACE_MS = 2000;
const RESTART_MS = 500;
const BACKOFF_RESET_MS = 600_000;

type Grace = Pick<Shutdown, 'sinceMs' | 'graceMs'>;

/**
 * Runs the preStop hook and sends the stop signal: from here the container's exit is known.
 * Models killContainer() in pkg/kubelet/kuberuntime/kuberuntime_container.go.
 */
export function killContainer(
  sync: Sync,
  { container }: PlacedContainer,
  { image, state }: { image: string; state: Running },
  stoppedBy: NonNullable<Running['stoppedBy']>,
  { sinceMs, graceMs }: Grace,
): Running {
  const { api, record } = sync;
  const deadlineMs = sinceMs + graceMs;
  // A sidecar stops waiting for its turn when the grace period ends.
  const signalAtMs = Math.min(Math.max(api.nowMs, sinceMs + hookMs(container.lifecycle?.preStop)), deadlineMs);
  const killAtMs =
    signalAtMs > sinceMs || graceMs === 0 ? Math.max(deadlineMs, signalAtMs + MINIMUM_GRACE_MS) : deadlineMs;
  const exitsAtMs = signalAtMs + (api.behaviourOf(image).stopsMs ?? DEFAULT_STOPS_MS);
  // A server is taken to exit 0 when its pod is deleted or its image changes. Any other SIGTERM gives 143.
  const exitsCleanly = !isJobPod(sync) && (stoppedBy === 'image' || record.shutdown?.cause === 'deleted');
  const exitCode = exitsAtMs > killAtMs ? EXIT_KILLED : exitsCleanly ? 0 : EXIT_SIGNALLED;
  const atMs = Math.max(api.nowMs, Math.min(exitsAtMs, killAtMs));
  const exit = { code: exitCode, startedAtMs: state.startedAtMs, atMs };
  return extended(state, {
    stoppedBy,
    kill: undefined,
    exit: state.exit && state.exit.atMs < exit.atMs ? state.exit : exit,
  });
}

export function graceOf({ api, pod }: Sync, seconds = pod.spec.terminationGracePeriodSeconds): Grace {
  return { sinceMs: api.nowMs, graceMs: 1000 * (seconds ?? 30) };
}

export function killForProbe(
  sync: Sync,
  placed: PlacedContainer,
  record: ContainerRecord,
  state: Running,
): ContainerRecord {
  if (!state.kill) return record;
  const { api } = sync;
  const { probe } = state.kill;
  const { name } = placed.container;
  const kind = probe === 'livenessProbe' ? 'liveness' : 'startup';
  const after = duration(api.nowMs - state.startedAtMs);
  const text = `Container ${code(name)} is still starting after ${after}, so its ${kind} probe has it killed.`;
  api.event('Warning', 'Unhealthy', `The ${kind} probe of container ${code(name)} failed.`);
  api.event('Normal', 'Killing', text);
  api.report({ reason: 'killed-by-probe', container: name, probe, text, path: ['spec', ...placed.path, probe] });
  const grace = graceOf(sync, placed.container[probe]?.terminationGracePeriodSeconds);
  return { ...record, state: killContainer(sync, placed, { image: record.image, state }, probe, grace) };
}

/** Models ShouldContainerBeRestarted() in pkg/kubelet/container/helpers.go. */
export function restartsAfter({ spec }: Pod, placed: PlacedContainer, exitCode: number): boolean {
  const { restartPolicy = spec.restartPolicy, restartPolicyRules = [] } = placed.container;
  const matches = ({ exitCodes }: core.IContainerRestartRule): boolean =>
    (exitCodes?.values ?? []).includes(exitCode) === (exitCodes?.operator === 'In');
  if (restartPolicyRules.some(matches)) return true;
  return exitCode === 0 ? restartPolicy === 'Always' && !isRegularInitContainer(placed) : restartPolicy !== 'Never';
}

export function handleExit(
  sync: Sync,
  placed: PlacedContainer,
  record: ContainerRecord,
  state: Running,
): ContainerRecord {
  const { exit, stoppedBy } = state;
  if (!exit) return record;
  const { name } = placed.container;
  const probe = stoppedBy === 'livenessProbe' || stoppedBy === 'startupProbe' ? stoppedBy : undefined;
  const path = ['spec', ...placed.path, ...(probe ? [probe] : [])];
  const what = `Container ${code(name)} ${exitText(exit, stoppedBy)}`;
  sync.why = { reason: probe ? 'killed-by-probe' : 'exited', text: `${what}.`, field: path };
  if (stoppedBy === 'image' && !sync.record.shutdown)
    return { ...record, failures: 0, state: { is: 'exited', exit, restartAtMs: exit.atMs } };
  if (sync.record.shutdown || !restartsAfter(sync.pod, placed, exit.code))
    return { ...record, state: { is: 'exited', exit, restartAtMs: NEVER } };
  const failures = exit.atMs - exit.startedAtMs > BACKOFF_RESET_MS ? 0 : record.failures;
  const backoffMs = backoffAfter(failures);
  // The sync that kills a container also restarts it, and measures the back-off from the exit before this one.
  const { last } = record;
  const isAtOnce =
    probe !== undefined && (!last || (last.atMs === exit.startedAtMs && exit.atMs - last.atMs >= backoffMs));
  const waitMs = isAtOnce ? 0 : Math.max(RESTART_MS, tickFrom(0, RESYNC_MS, backoffMs));
  const wait = { reason: 'crash-loop', container: name, text: `${what}, again and again.`, path } as const;
  if (waitMs > RESTART_MS)
    sync.api.event('Warning', 'BackOff', `Container ${code(name)} restarts in ${duration(waitMs)}.`);
  return {
    ...record,
    failures: isAtOnce && !last ? 0 : failures + 1,
    state: { is: 'exited', exit, restartAtMs: exit.atMs + waitMs, wait: last && wait },
  };
}

function exitText(exit: Exit, stoppedBy: Running['stoppedBy']): string {
  if (stoppedBy === 'livenessProbe' || stoppedBy === 'startupProbe')
    return `is killed for failing its ${code(stoppedBy)}`;
  if (!stoppedBy) return `exits with code ${exit.code}`;
  if (exit.code === EXIT_KILLED) return 'outlasts the grace period, and is killed';
  return stoppedBy === 'image' ? 'stops, to start again from its new image' : 'obeys the stop signal';
}
