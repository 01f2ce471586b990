import { type ArgoRollout, describeStep, isUpdating } from '../../kube';

/** How far an Argo Rollout's update has come. */
export interface UpdateStage {
  /** Such as `Step 2/5: pause for 10m`. */
  readonly label: string;
  /** It waits for time to pass, for an analysis or for a person, and not for pods. */
  readonly isHeld: boolean;
}

/** Nothing, if no update is under way. */
export function updateStageOf(rollout: ArgoRollout): UpdateStage | undefined {
  const { spec, status = {} } = rollout;
  if (!isUpdating(rollout)) return undefined;
  if (status.abort) return held('Aborted');
  if (spec.paused) return held('Paused');
  const { canary, blueGreen } = spec.strategy ?? {};
  if (!blueGreen) {
    const { steps = [] } = canary ?? {};
    const { currentStepIndex: index = 0 } = status;
    const step = steps[index];
    if (!step) return moving(steps.length > 0 ? 'Full promotion' : 'Rolling update');
    const label = `Step ${index + 1}/${steps.length}: ${describeStep(step).replaceAll('`', '')}`;
    return (step.pause ?? step.analysis ?? step.experiment) ? held(label) : moving(label);
  }
  const { activeSelector, scaleUpPreviewCheckPoint, prePromotionAnalysisRunStatus: before } = status.blueGreen ?? {};
  if (activeSelector === status.currentPodHash)
    return blueGreen.postPromotionAnalysis ? held('Analysis after the switch') : moving('Switched');
  if (status.pauseConditions?.length) return held('Awaiting promotion');
  if (before?.status === 'Running') return held('Analysis before the switch');
  return moving(scaleUpPreviewCheckPoint ? 'Promoting' : 'Preview starting');
}

const held = (label: string): UpdateStage => ({ label, isHeld: true });
const moving = (label: string): UpdateStage => ({ label, isHeld: false });
