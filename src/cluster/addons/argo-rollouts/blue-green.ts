// Models rollout/bluegreen.go of argoproj/argo-rollouts.

import { count, named } from '../../../base';
import { BLUE_GREEN_PATH, type BlueGreen, type ReplicaSet, type RolloutStatus } from '../../../kube';
import { availableIn, sizeOf } from '../../controllers/workloads/revisions/owned-sets';
import { hasPassed, hasPaused } from './holds';
import { retireOtherSets } from './scale-down-delay';
import { selectedHashOf, serviceAt, switchService } from './services';
import { hashOf, UNPAUSED, type Update } from './update';

const ACTIVE = [...BLUE_GREEN_PATH, 'activeService'];
const PREVIEW = [...BLUE_GREEN_PATH, 'previewService'];

/** One move of a blue-green update. */
export function rolloutBlueGreen(update: Update, strategy: BlueGreen, newSet: ReplicaSet): void {
  const { owner, wanted, stableSet } = update;
  const { paused } = owner.spec;
  const hash = hashOf(newSet);
  const service = serviceAt(update, ACTIVE);
  const activeHash = service ? selectedHashOf(service) : update.status.blueGreen?.activeSelector;
  noteBlueGreen(update, { activeSelector: activeHash });
  if (!stableSet) update.promote('it is the first', BLUE_GREEN_PATH);
  if (strategy.previewService && !paused) {
    switchService(update, PREVIEW, newSet, 'it is the newest');
    noteBlueGreen(update, { previewSelector: hash });
  }

  // An active Service that is tied to no revision, as after a forced apply, is switched without a pause.
  const skips = [undefined, hash].includes(activeHash) || update.isPromoted || skipsPromotionSteps(update);
  const isCleared = skips || update.status.blueGreen?.scaleUpPreviewCheckPoint === true;
  const { previewReplicaCount } = strategy;
  const wants = `${named(owner)} wants ${count(wanted, 'replica')}`;
  if (skips) update.note(UNPAUSED);
  if (stableSet && !update.isPromoted) update.scale(stableSet, wanted, wants, ['spec', 'replicas']);
  const isResized =
    isCleared || previewReplicaCount === undefined
      ? update.scale(newSet, wanted, update.isPromoted ? wants : `${wants} of the new revision, beside the old ones`, [
          'spec',
          'replicas',
        ])
      : update.scale(newSet, previewReplicaCount, 'that many serve as the preview', [
          ...BLUE_GREEN_PATH,
          'previewReplicaCount',
        ]);
  retireOtherSets(update, strategy, BLUE_GREEN_PATH);
  if (paused || isResized || availableIn(newSet) < sizeOf(newSet)) return;

  if (!isCleared) {
    clearForPromotion(update, strategy);
  } else if (activeHash !== hash) {
    switchService(update, ACTIVE, newSet, 'all its pods are available');
    const text = `All ${count(wanted, 'new pod')} are available, so the active Service switches to them.`;
    update.note({}, { reason: 'switched', text, field: ACTIVE });
    noteBlueGreen(update, { activeSelector: hash });
  } else if (
    !update.isPromoted &&
    (skipsPromotionSteps(update) || passesAnalysis(update, strategy, 'postPromotionAnalysis'))
  ) {
    noteBlueGreen(update, { scaleUpPreviewCheckPoint: undefined });
    update.promote('the active Service leads to it', ACTIVE);
  }
}

function skipsPromotionSteps(update: Update): boolean {
  return update.status.promoteFull === true || update.isWithinRollbackWindow;
}

/** The analysis comes before the pause. Models reconcileBlueGreenPause(). */
function clearForPromotion(update: Update, strategy: BlueGreen): void {
  const { autoPromotionEnabled = true, autoPromotionSeconds = 0 } = strategy;
  const lengthMs = autoPromotionEnabled ? 1000 * autoPromotionSeconds : Infinity;
  const field = [...BLUE_GREEN_PATH, autoPromotionEnabled ? 'autoPromotionSeconds' : 'autoPromotionEnabled'];
  if (
    !passesAnalysis(update, strategy, 'prePromotionAnalysis') ||
    !hasPaused(update, 'BlueGreenPause', lengthMs, field)
  )
    return;
  const text =
    lengthMs > 0 ? 'The pause before the switch is over.' : 'The strategy asks for no pause before the switch.';
  update.note({}, { reason: 'cleared', text, field });
  noteBlueGreen(update, { scaleUpPreviewCheckPoint: true });
}

function passesAnalysis(update: Update, strategy: BlueGreen, key: `${'pre' | 'post'}PromotionAnalysis`): boolean {
  const { owner, status } = update;
  const run = status.blueGreen?.[`${key}RunStatus`];
  if (!strategy[key] || run?.status === 'Successful') return true;
  const field = [...BLUE_GREEN_PATH, key];
  const isOver = hasPassed(update, field);
  if (!run) update.note({}, { reason: 'analysis', text: `\`${key}\` runs, and is assumed to pass.`, field });
  const name = run?.name ?? `${owner.metadata.name}-${status.currentPodHash ?? ''}-${key.replace(/P.*/, '')}`;
  noteBlueGreen(update, { [`${key}RunStatus`]: { ...run, name, status: isOver ? 'Successful' : 'Running' } });
  return isOver;
}

function noteBlueGreen(update: Update, blueGreen: RolloutStatus['blueGreen']): void {
  update.note({ blueGreen: { ...update.status.blueGreen, ...blueGreen } });
}
