// A deployer's values and variables may end in a Secret of another set, whatever their keys are called.
import { decodeBase64 } from '../../base';
import { handsOnValues, REDACTED, SecretValues, secretValuesIn, textsIn, writtenRefOf } from '../../kube';
import type { SimulationInput } from '../input';
import type { ObjectChange } from './changes';
import { CopiedSecrets } from './copied-secrets';
import type { FieldChange } from './fields';
import type { SetPlan } from './plan';

/** A shorter text is a part of some Secret's value by chance. */
const PART_LENGTH_MIN = 6;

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
  const names = bodies.map((body) => writtenRefOf(body)).flatMap(({ name, namespace }) => [name, namespace]);
  const values = bodies.flatMap(secretValuesIn);
  const whole = values.flatMap((value) => [value, decodeBase64(value) ?? '']).join('\n');
  const parts = fields
    .flatMap(({ before, after }) => [...textsIn(before), ...textsIn(after)])
    .filter((text) => text.length >= PART_LENGTH_MIN && whole.includes(text));
  const known = new SecretValues([...values, ...parts], names);
  // A snapshot has no Secret's value, so the one that is replaced is known only by its successor.
  const replaced = fields.flatMap(({ before, after }) =>
    typeof after === 'string' && known.hide(after) === REDACTED ? textsIn(before) : [],
  );
  return new SecretValues([...values, ...parts, ...replaced], names);
}
