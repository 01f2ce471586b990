import { code, named } from '../../base';
import {
  type HorizontalPodAutoscaler,
  isCustom,
  isKind,
  type KubeObject,
  type ManifestEdit,
  missedApiVersionOf,
  SCALABLE_KINDS,
  SCALE_TARGET_PATH,
  scaleTargetOf,
} from '../../kube';
import type { Fix } from '../finding';
import { changeTo } from '../fixes/proposals';
import { danglingIn, reportDangling, type Dangling } from '../near-miss/dangling';
import type { Trial } from '../trial';
import { rule, type Report } from './rule';

export const autoscalerTargetMissing = rule('autoscaler-target-missing', 'install', function* (trial) {
  for (const autoscaler of trial.all('HorizontalPodAutoscaler')) yield* unscalableTargets(trial, autoscaler);
  for (const dangling of danglingIn(trial, ({ use }) => use === 'scale-target')) {
    if (isKind(dangling.holder, 'HorizontalPodAutoscaler') && missedApiVersionOf(dangling.holder)) continue;
    const namesake = ofAnotherKind(trial, dangling);
    if (!namesake) {
      yield* reportDangling(trial, dangling, 'Scales nothing');
      continue;
    }
    const { ref, path } = dangling.references[0];
    const at = trial.at(dangling.holder, ...path.slice(0, -1), 'kind');
    yield {
      at,
      effect: 'fails',
      assumes: !trial.cluster.knowledge.knows(ref),
      message: `Scales nothing: the workspace has ${named(namesake)}, but no ${named(ref)}.`,
      related: [trial.party(namesake, 'kind')],
      proposals: isCustom(namesake) ? retarget(trial, dangling.holder, namesake) : changeTo(namesake.kind, at),
    };
  }
});

/** A custom kind is in another group, so both fields must change. */
function retarget(trial: Trial, autoscaler: KubeObject, target: KubeObject): Fix[] {
  const edits = (['apiVersion', 'kind'] as const).flatMap((field): ManifestEdit[] => {
    const at = trial.at(autoscaler, ...SCALE_TARGET_PATH, field);
    return at ? [{ action: 'set', at, value: target[field] }] : [];
  });
  return [{ title: `Scale ${target.kind} ${target.metadata.name}`, edits }];
}

/** Targets that no cluster could scale. */
function* unscalableTargets(trial: Trial, autoscaler: HorizontalPodAutoscaler): Iterable<Report> {
  const { kind } = scaleTargetOf(autoscaler);
  if (kind === 'DaemonSet') {
    const message = 'Scales nothing: a DaemonSet has one pod for each node, and no number of replicas.';
    yield { at: trial.at(autoscaler, ...SCALE_TARGET_PATH, 'kind'), effect: 'fails', message };
  }
  const apiVersion = missedApiVersionOf(autoscaler);
  if (apiVersion) {
    const at = trial.at(autoscaler, ...SCALE_TARGET_PATH, 'apiVersion');
    const message = `Scales nothing: a ${kind} is found only through ${code(apiVersion)}.`;
    yield { at, effect: 'fails', message, proposals: changeTo(apiVersion, at) };
  }
}

/** A custom target, such as a Rollout, often shares its name with a Deployment, so it is not taken for a wrong kind. */
function ofAnotherKind(
  { store }: Trial,
  { references: [{ ref, kinds = SCALABLE_KINDS }] }: Dangling,
): KubeObject | undefined {
  if (ref.kind.includes('.')) return undefined;
  return kinds.map((kind) => store.find({ ...ref, kind })).find((object) => object !== undefined);
}
