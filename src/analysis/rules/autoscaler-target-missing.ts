import { isBuiltInGroup } from '../../kube/object';
import { reportAbsence } from '../facts/absence';
import { referencesOf } from '../facts/references';
import { named } from '../../kube/wording';
import { rule } from './rule';

export const autoscalerTargetMissing = rule('autoscaler-target-missing', 'install', function* (trial) {
  for (const autoscaler of trial.all('HorizontalPodAutoscaler')) {
    for (const reference of referencesOf(autoscaler)) {
      const { ref } = reference;
      const isBuiltIn = isBuiltInGroup(ref.kind.split('.').slice(1).join('.'));
      const namesake = trial.sources.all.find(
        ({ object: { metadata } }) => metadata.name === ref.name && metadata.namespace === ref.namespace,
      )?.object;
      if (!isBuiltIn || !namesake || trial.wasRefused(ref) || trial.find(ref)) {
        yield* reportAbsence(trial, autoscaler, reference, 'Scales nothing');
        continue;
      }
      const at = trial.at(autoscaler, 'spec', 'scaleTargetRef', 'kind');
      yield {
        at,
        impact: 'harms',
        message: `Scales nothing: ${named(ref)} is not in the workspace. There is a ${named(namesake)}.`,
        related: [{ at: trial.at(namesake, 'kind'), message: named(namesake) }],
        proposals: at && [
          { title: `Change to ${namesake.kind}`, edits: [{ action: 'set', at, value: namesake.kind }] },
        ],
      };
    }
  }
});
