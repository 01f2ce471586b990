import { code, encodeBase64, firstOfEach, named, own, startsWith, valueAt } from '../../base';
import {
  containersOf,
  type core,
  isArgoRollout,
  isKind,
  isRolling,
  type KubeObject,
  type Labels,
  labelsAt,
  type Reference,
  refOf,
  textAt,
} from '../../kube';
import { type Usage, usagesOf } from '../relations/references';
import { names } from '../reports/phrases';
import type { Trial } from '../trial';
import { runnerOf } from '../workloads/lenders';
import { isRolledBy } from '../workloads/rollouts';
import { rule } from './rule';

/** Operators that restart a workload when its configuration changes mark it with such an annotation. */
const RELOADER = /reloader\.stakater\.com|wave\.pusher\.com/;

/** The fields that hold keys. `stringData` is first, since it wins over `data`. */
const KEY_FIELDS = ['stringData', 'data', 'binaryData'];

/** One way in which pods get a key's value. */
interface KeyUsage extends Usage {
  readonly key: string;
  /** The kubelet keeps a mounted file up to date, but neither a variable nor a file mounted by `subPath`. */
  readonly isFrozen: boolean;
}

export const configRestartsNothing = rule('config-restarts-nothing', 'upgrade', function* (trial) {
  for (const config of [...trial.all('ConfigMap'), ...trial.all('Secret')]) {
    const before = trial.outcomeOf(config)?.before;
    if (!before || before === config) continue;
    const variables = changedKeys(variablesIn(before), variablesIn(config));
    const files = changedKeys(filesIn(before), filesIn(config));
    const usages = usagesOf(trial, config)
      .filter(({ source }) => keepsRunning(trial, runnerOf(trial.store, source.object)))
      .flatMap((usage) => keyUsagesOf(usage, usage.reference.use === 'env' ? variables : files));
    const frozen = usages.filter(({ isFrozen }) => isFrozen);
    const reported = frozen.length > 0 ? frozen : usages;
    if (reported.length === 0) continue;
    const runners = reported.map(({ source }) => runnerOf(trial.store, source.object));
    const owners = names(runners);
    const restart = runners.every(isArgoRollout) ? 'kubectl argo rollouts restart' : 'kubectl rollout restart';
    // A key that was removed has no place, so the field that held it is marked.
    const paths = [
      ...reported.flatMap(({ key }) => KEY_FIELDS.map((field) => [field, key])),
      ...KEY_FIELDS.map((field) => [field]),
    ];
    const at = trial.at(config, ...(paths.find((path) => trial.written(config, ...path) !== undefined) ?? ['data']));
    yield {
      at: at && { ...at, part: 'key' },
      effect: frozen.length > 0 ? 'harms' : 'surprises',
      message:
        frozen.length > 0
          ? `The pods of ${owners} keep the old value: they read it at their start, and this change restarts nothing. Use ${code(restart)}.`
          : `This change restarts nothing: the pods of ${owners} get the new file within a minute or two, and must read it again themselves.`,
      related: firstOfEach(reported, ({ reference }) => reference).map(({ source: { object }, reference }) => ({
        at: trial.at(object, ...reference.path),
        message: `${named(object)} reads it`,
      })),
    };
  }
});

function variablesIn(config: KubeObject): Labels {
  return labelsAt(config, 'data');
}

/** In base64, so that text that only moves to `binaryData` is the same file. */
function filesIn(config: KubeObject): Labels {
  if (!isKind(config, 'ConfigMap')) return variablesIn(config);
  const texts = Object.entries(variablesIn(config)).map(([key, text]) => [key, encodeBase64(text)] as const);
  return { ...Object.fromEntries(texts), ...config.binaryData };
}

function changedKeys(old: Labels, next: Labels): string[] {
  return Object.keys({ ...next, ...old }).filter((key) => own(old, key) !== own(next, key));
}

function keyUsagesOf(usage: Usage, changed: readonly string[]): KeyUsage[] {
  const { source, reference } = usage;
  const keys = changed.filter((key) => reference.keys.length === 0 || reference.keys.some((each) => each.key === key));
  if (reference.use === 'env') return keys.map((key) => ({ ...usage, key, isFrozen: true }));
  if (reference.use !== 'volume') return [];
  const mounts = containersOf(source.spec)
    .flatMap(({ container }) => container.volumeMounts ?? [])
    .filter(({ name }) => name === reference.volume);
  return keys.flatMap((key) =>
    mounts
      .filter((mount) => filesOf(key, source.object, reference).some((file) => shows(mount, file)))
      .map(({ subPath, subPathExpr }) => ({ ...usage, key, isFrozen: Boolean(subPath ?? subPathExpr) })),
  );
}

/** Where a key lands in its volume: at its name, or where `items` put it. */
function filesOf(key: string, holder: KubeObject, { keys }: Reference): string[] {
  if (keys.length === 0) return [key];
  return keys.filter((item) => item.key === key).map(({ path }) => textAt(holder, ...path.slice(0, -1), 'path'));
}

/** A `subPath` shows one file or folder of the volume. One that depends on a variable may be any. */
function shows({ subPath, subPathExpr = '' }: core.IVolumeMount, file: string): boolean {
  if (subPathExpr.includes('$(')) return true;
  const segmentsOf = (path: string): string[] => path.split('/').filter((segment) => segment && segment !== '.');
  return startsWith(segmentsOf(file), segmentsOf(subPath ?? subPathExpr));
}

function keepsRunning(trial: Trial, object: KubeObject): boolean {
  const isNew = trial.outcomeOf(object)?.result === 'created';
  const hasPods = isKind(object, 'Pod') || (isRolling(object) && valueAt(object, ['spec', 'replicas']) !== 0);
  const isReloaded = Object.keys(object.metadata.annotations ?? {}).some((key) => RELOADER.test(key));
  const isRefused = trial.wasRefused(refOf(object));
  const isRestarted =
    isArgoRollout(object) && !!object.spec.restartAt && object.spec.restartAt !== object.status?.restartedAt;
  return hasPods && !isNew && !isRestarted && !isReloaded && !isRefused && !isRolledBy(trial, object);
}
