import { duration } from '../../base';
import { type ArgoRollout, type CanaryStep, isUpdating, pauseMsOf } from '../../kube';

/** How far an Argo Rollout's update has come. */
export interface UpdateStage {
  /** Short enough for a narrow bar, such as `To 20%` or `Paused`. */
  readonly label: string;
  /** It waits for time to pass, for an analysis or for a person, and not for pods. */
  readonly isHeld: boolean;
}

const held = (label: string): UpdateStage => ({ label, isHeld: true });
const moving = (label: string): UpdateStage => ({ label, isHeld: false });

/** Nothing, if no update is under way. */
export function updateStageOf(rollout: ArgoRollout): UpdateStage | undefined {
  const { spec, status = {} } = rollout;
  if (!isUpdating(rollout)) return undefined;
  if (status.abort) return held('Aborted');
  if (spec.paused) return held('Paused');
  const { canary, blueGreen } = spec.strategy ?? {};
  if (!blueGreen)
    return canaryStageOf(canary?.steps?.[status.currentStepIndex ?? 0], canary?.trafficRouting?.maxTrafficWeight);
  const { activeSelector, scaleUpPreviewCheckPoint, prePromotionAnalysisRunStatus: before } = status.blueGreen ?? {};
  if (activeSelector === status.currentPodHash)
    return blueGreen.postPromotionAnalysis ? held('Analysis') : moving('Switched');
  if (status.pauseConditions?.length) return held('Paused');
  if (before?.status === 'Running') return held('Analysis');
  return moving(scaleUpPreviewCheckPoint ? 'Scaling up' : 'Preview');
}

function canaryStageOf(step: CanaryStep | undefined, maxWeight = 100): UpdateStage {
  const { pause, analysis, experiment, setWeight } = step ?? {};
  if (pause) return held(pause.duration === undefined ? 'Paused' : `Paused ${duration(pauseMsOf(pause.duration))}`);
  if (analysis) return held('Analysis');
  if (experiment) return held('Experiment');
  const weight = step ? setWeight : maxWeight;
  return moving(weight === undefined ? 'Scaling' : `To ${(100 * weight) / maxWeight}%`);
}
