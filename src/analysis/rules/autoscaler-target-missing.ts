import { kindOf } from '../../kube/object';
import type { KubeObject } from '../../kube/types';
import { named } from '../../kube/wording';
import { absencesIn, reportAbsence, type Absence } from '../facts/absence';
import { changeTo } from '../facts/proposals';
import type { Trial } from '../facts/trial';
import { rule } from './rule';

const SCALABLE_KINDS = ['Deployment', 'StatefulSet', 'ReplicaSet'];

export const autoscalerTargetMissing = rule('autoscaler-target-missing', 'install', function* (trial) {
  for (const autoscaler of trial.all('HorizontalPodAutoscaler')) {
    if (kindOf({ apiVersion: 'apps/v1', ...autoscaler.spec.scaleTargetRef }) !== 'DaemonSet') continue;
    const message = 'Scales nothing: a DaemonSet has one pod for each node, and no number of replicas.';
    yield { at: trial.at(autoscaler, 'spec', 'scaleTargetRef', 'kind'), impact: 'fails', message };
  }
  for (const absence of absencesIn(trial, ({ use }) => use === 'scale-target')) {
    const namesake = ofAnotherKind(trial, absence);
    if (!namesake) {
      yield* reportAbsence(trial, absence, 'Scales nothing');
      continue;
    }
    const { ref } = absence.references[0];
    const at = trial.at(absence.holder, 'spec', 'scaleTargetRef', 'kind');
    yield {
      at,
      impact: 'fails',
      assumes: !trial.cluster.knowledge.knows(ref),
      message: `Scales nothing: the workspace has ${named(namesake)}, but no ${named(ref)}.`,
      related: [trial.party(namesake, 'kind')],
      proposals: changeTo(namesake.kind, at),
    };
  }
});

/** A custom target, such as a Rollout, often stands beside a Deployment of the same name. */
function ofAnotherKind({ store }: Trial, { references: [{ ref }] }: Absence): KubeObject | undefined {
  if (ref.kind.includes('.')) return undefined;
  return SCALABLE_KINDS.map((kind) => store.find({ ...ref, kind })).find((object) => object !== undefined);
}
