import { own, valueAt } from '../../kube/json';
import { isKind, refOf } from '../../kube/object';
import { containersOf } from '../../kube/pod';
import type { KubeObject } from '../../kube/types';
import { named } from '../../kube/wording';
import { names } from '../facts/phrases';
import { usagesOf, volumeNameOf, type Usage } from '../facts/references';
import { isRolledBy, isRolling } from '../facts/rollouts';
import type { Trial } from '../facts/trial';
import { labelsAt } from '../facts/written';
import { rule } from './rule';

/** Operators that restart a workload when its configuration changes mark it with such an annotation. */
const RELOADER = /reloader\.stakater\.com|wave\.pusher\.com/;

export const configRestartsNothing = rule('config-restarts-nothing', 'upgrade', function* (trial) {
  for (const config of [...trial.all('ConfigMap'), ...trial.all('Secret')]) {
    const changed = changedKeysOf(trial, config);
    if (changed.length === 0) continue;
    const readers = usagesOf(trial, config).filter(
      (usage) => changed.some((key) => readsKey(usage, key)) && keepsRunning(trial, usage.source.object),
    );
    const frozen = readers.filter(readsOnlyAtStart);
    const told = frozen.length > 0 ? frozen : readers;
    if (told.length === 0) continue;
    const owners = names(told.map(({ source }) => source.object));
    const key = changed.find(
      (each) => Object.hasOwn(config.data ?? {}, each) && told.some((usage) => readsKey(usage, each)),
    );
    const field = trial.written(config, 'stringData', ...(key ? [key] : [])) === undefined ? 'data' : 'stringData';
    const at = trial.at(config, field, ...(key ? [key] : []));
    yield {
      at: at && { ...at, part: 'key' },
      impact: frozen.length > 0 ? 'harms' : 'surprises',
      message:
        frozen.length > 0
          ? `The pods of ${owners} keep the old value: they read it at their start, and this change restarts nothing. Use \`kubectl rollout restart\`.`
          : `This change restarts nothing: the pods of ${owners} get the new file within a minute or two, and must read it again themselves.`,
      related: told.map(({ source: { object }, reference }) => ({
        at: trial.at(object, ...reference.path),
        message: `${named(object)} reads it`,
      })),
    };
  }
});

function changedKeysOf(trial: Trial, config: KubeObject): string[] {
  const before = trial.outcomeOf(config)?.before;
  if (!before || before === config) return [];
  const [old, next] = [labelsAt(before, 'data'), labelsAt(config, 'data')];
  return Object.keys({ ...old, ...next }).filter((key) => own(old, key) !== own(next, key));
}

function readsKey({ reference: { use, keys } }: Usage, key: string): boolean {
  return use !== 'pull-secret' && (keys.length === 0 || keys.some((each) => each.key === key));
}

function keepsRunning(trial: Trial, object: KubeObject): boolean {
  const isNew = trial.outcomeOf(object)?.result === 'created';
  const hasPods = isKind(object, 'Pod') || (isRolling(object) && valueAt(object, ['spec', 'replicas']) !== 0);
  const isReloaded = Object.keys(object.metadata.annotations ?? {}).some((key) => RELOADER.test(key));
  const isRefused = trial.wasRefused(refOf(object));
  return hasPods && !isNew && !isReloaded && !isRefused && !isRolledBy(trial, object);
}

/** The kubelet keeps a mounted file up to date, but neither a variable nor a file mounted by `subPath`. */
function readsOnlyAtStart({ source, reference }: Usage): boolean {
  if (reference.use === 'env') return true;
  const volume = volumeNameOf(source.object, source, reference);
  return containersOf(source.spec).some(({ container }) =>
    container.volumeMounts?.some(({ name, subPath, subPathExpr }) => name === volume && (subPath ?? subPathExpr)),
  );
}
