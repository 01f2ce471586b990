import { handsOnValues, REDACTED, SecretValues, textsIn } from '../../kube';
import { handedOnAmong } from '../handed-on';
import type { SimulationInput } from '../input';
import type { ObjectChange } from './changes';
import { CopiedSecrets } from './copied-secrets';
import type { FieldChange } from './fields';
import type { SetPlan } from './plan';

const changesDeployer = ({ kind, fields }: ObjectChange): boolean => fields.length > 0 && handsOnValues({ kind });

/** Hides what the plan's deployers hand on to a Secret. `deployed` is only asked if one of them changes. */
export function withoutHandedOnSecrets(plan: SetPlan, deployed: () => readonly SimulationInput[]): SetPlan {
  const changed = plan.changes.filter(changesDeployer).flatMap(({ fields }) => fields);
  if (changed.length === 0) return plan;
  const copies = new CopiedSecrets(() => secretsAmong(changed, deployed()));
  const changes = plan.changes.map((change) =>
    changesDeployer(change) ? { ...change, fields: change.fields.map((field) => copies.hideInField(field)) } : change,
  );
  return { ...plan, changes };
}

function secretsAmong(fields: readonly FieldChange[], inputs: readonly SimulationInput[]): SecretValues {
  const bodies = inputs
    .flatMap(({ manifests, baseline }) => manifests.concat(baseline.type === 'manifests' ? baseline.manifests : []))
    .map(({ body }) => body);
  const given = fields.flatMap(({ before, after }) => [...textsIn(before), ...textsIn(after)]);
  const { values, names } = handedOnAmong(given, bodies);
  const known = new SecretValues(values, names);
  // A snapshot has no Secret's value, so the one that is replaced is known only by its successor.
  const replaced = fields.flatMap(({ before, after }) =>
    typeof after === 'string' && known.hide(after) === REDACTED ? textsIn(before) : [],
  );
  return new SecretValues([...values, ...replaced], names);
}
