import { named } from '../../base';
import { POLICY } from '../../cluster';
import { objectKey, type Violation } from '../../kube';
import { lowerFirst } from '../reports/phrases';
import type { Report } from '../rules/rule';
import type { Offence } from './violations';

const UNDONE = {
  CREATE: 'are refused by',
  UPDATE: 'cannot be updated, because of',
  DELETE: 'cannot be deleted, because of',
};

/** One for each violation with this action, unless Drydock cannot tell whether it is one. */
export function reportOffences(offences: readonly Offence[], wanted: Violation['action']): Report[] {
  return offences
    .filter(({ violation: { action, doubt } }) => action === wanted && doubt?.isLikely !== false)
    .sort((a, b) => Number(!!a.violation.doubt) - Number(!!b.violation.doubt))
    .map((offence) => {
      const { violation, root, at } = offence;
      const { policy, action, doubt, text, source } = violation;
      const name = named({ kind: POLICY, name: policy });
      const cause = `${consequenceOf(offence)} ${name}: ${lowerFirst(text)}`;
      return {
        at,
        about: `${objectKey(root)} ${policy} ${text}`,
        effect: action === 'Deny' ? 'fails' : 'harms',
        assumes: doubt !== undefined,
        message: doubt && action === 'Deny' ? `${cause} ${doubt.text}` : cause,
        related: [{ at: source, message: name }],
      };
    });
}

function consequenceOf({ violation: { action, operation }, root, through }: Offence): string {
  const parts = through === 'PersistentVolumeClaim' ? 'claims' : through === 'Pod' ? 'pods' : `${through ?? ''}s`;
  if (action === 'Warn') return `Accepted, but ${through ? `its ${parts} get` : 'with'} a warning from`;
  if (through === root.kind) return `The control plane cannot ${operation.toLowerCase()} ${named(root)}, because of`;
  if (through) return `${named(root)} is accepted, but its ${parts} ${UNDONE[operation]}`;
  return operation === 'DELETE' ? `The deletion of ${named(root)} is refused by` : 'Refused by';
}
