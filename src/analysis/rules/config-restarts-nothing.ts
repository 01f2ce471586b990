import { deepEqual, own, valueAt } from '../../kube/json';
import { isKind, refOf } from '../../kube/object';
import { containersOf } from '../../kube/pod';
import type { KubeObject } from '../../kube/types';
import { list, named } from '../../kube/wording';
import type { PodSource } from '../facts/pod-sources';
import { referencesOf, type Reference } from '../facts/references';
import { isRolledBy, isRolling } from '../facts/rollouts';
import type { Trial } from '../facts/trial';
import { isSameObject, labelsAt, textAt } from '../facts/written';
import { rule } from './rule';

/** Operators that restart a workload when its configuration changes mark it with such an annotation. */
const RELOADER = /reloader\.stakater\.com|wave\.pusher\.com/;

export const configRestartsNothing = rule('config-restarts-nothing', 'upgrade', function* (trial) {
  for (const config of [...trial.all('ConfigMap'), ...trial.all('Secret')]) {
    const { before, written } = trial.outcomeOf(config) ?? {};
    if (!before || deepEqual(valueAt(before, ['data']), config.data)) continue;
    const [old, next] = [labelsAt(before, 'data'), config.data ?? {}];
    const changed = Object.keys({ ...old, ...next }).filter((key) => own(old, key) !== own(next, key));
    const readers = trial.sources.all
      .filter((source) => keepsRunning(trial, source.object))
      .flatMap((source) => readingsOf(source, config, changed));
    const frozen = readers.filter(({ isFrozen }) => isFrozen);
    const told = frozen.length > 0 ? frozen : readers;
    if (told.length === 0) continue;
    const owners = list([...new Set(told.map(({ object }) => named(object)))], 'and', 3);
    const field = isKind(config, 'Secret') && written?.stringData ? 'stringData' : 'data';
    const key = changed.find((each) => Object.hasOwn(next, each));
    const at = trial.at(config, field, ...(key === undefined ? [] : [key]));
    yield {
      at: at && { ...at, part: 'key' },
      impact: frozen.length > 0 ? 'harms' : 'surprises',
      message:
        frozen.length > 0
          ? `The pods of ${owners} keep the old value: they read it at their start, and this change restarts nothing. Use \`kubectl rollout restart\`.`
          : `This change restarts nothing: the pods of ${owners} get the new file within a minute or two, and must read it again themselves.`,
      related: told.map(({ object, path }) => ({
        at: trial.at(object, ...path),
        message: `${named(object)} reads it`,
      })),
    };
  }
});

function keepsRunning(trial: Trial, object: KubeObject): boolean {
  const wasThere = trial.outcomeOf(object)?.before !== undefined || !trial.outcomeOf(object);
  const hasPods = isKind(object, 'Pod') || (isRolling(object) && valueAt(object, ['spec', 'replicas']) !== 0);
  return (
    wasThere &&
    hasPods &&
    !isRolledBy(trial, object) &&
    !Object.keys(object.metadata.annotations ?? {}).some((key) => RELOADER.test(key))
  );
}

function readingsOf(
  source: PodSource,
  config: KubeObject,
  changed: readonly string[],
): (Reference & { object: KubeObject; isFrozen: boolean })[] {
  const { object } = source;
  return referencesOf(object)
    .filter(
      ({ ref, use, keys }) =>
        use !== 'pull-secret' &&
        isSameObject(ref, refOf(config)) &&
        (keys.length === 0 || keys.some(({ key }) => changed.includes(key))),
    )
    .map((reference) => ({
      ...reference,
      object,
      isFrozen: reference.use === 'env' || isMountedBySubPath(source, reference),
    }));
}

function isMountedBySubPath({ object, spec, path }: PodSource, reference: Reference): boolean {
  const volume = textAt(object, ...reference.path.slice(0, path.length + 3), 'name');
  return containersOf(spec).some(({ container }) =>
    container.volumeMounts?.some(({ name, subPath }) => name === volume && subPath),
  );
}
