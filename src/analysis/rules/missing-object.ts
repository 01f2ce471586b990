import { reportAbsence } from '../facts/absence';
import { referencesOf, type Reference } from '../facts/references';
import { rule } from './rule';

export const missingObject = rule('missing-object', 'install', function* (trial) {
  for (const object of trial.objects) {
    for (const reference of referencesOf(object)) {
      const consequence = consequenceOf(reference);
      const reports = consequence ? reportAbsence(trial, object, reference, consequence) : [];
      const isSoft = reference.optional || reference.use === 'pull-secret' || reference.use === 'certificate';
      // Leaving an optional thing out is what `optional` is for: only a slip is worth a word.
      yield* isSoft
        ? reports.filter(({ proposals }) => proposals).map((report) => ({ ...report, impact: 'harms' as const }))
        : reports;
    }
  }
});

function consequenceOf({ use, ref, optional }: Reference): string | undefined {
  switch (use) {
    case 'env':
      return optional ? 'The variable stays unset' : 'The container never starts';
    case 'volume':
      if (ref.kind === 'PersistentVolumeClaim') return 'The pod is never scheduled';
      return optional ? 'The volume stays empty' : 'The pod never starts';
    case 'account':
    case 'class':
      return 'No pod is created';
    case 'pull-secret':
      return 'Images are pulled without credentials';
    case 'certificate':
      return 'The host gets no certificate';
    default:
      return undefined;
  }
}
