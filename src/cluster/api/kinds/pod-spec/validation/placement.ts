import { code, deepEqual } from '../../../../../base';
import { type core, type Draft, PREFERRED, REQUIRED } from '../../../../../kube';
import type { Field } from '../../../validation/field';
import { type Requirement, validateOperands, validateSelector } from '../../../validation/labels';
import { dnsLabel, dnsSubdomain, labelValue, qualifiedName } from '../../../validation/names';
import { between, positive } from '../../../validation/numbers';
import { oneOf, validIfOneOf } from '../../../validation/text';

type Affinity = Draft<core.IAffinity>;
type Term = Draft<core.IPodAffinityTerm>;
type Spread = Draft<core.ITopologySpreadConstraint>;
type Toleration = Draft<core.IToleration>;

const weight = between(1, 100);
const nodeOperator = validIfOneOf('In', 'NotIn', 'Exists', 'DoesNotExist', 'Gt', 'Lt');
const fieldOperator = validIfOneOf('In', 'NotIn');
const nodeField = validIfOneOf('metadata.name');
const whenUnsatisfiable = oneOf('DoNotSchedule', 'ScheduleAnyway');
const inclusionPolicy = oneOf('Honor', 'Ignore');
const tolerationOperator = oneOf('Equal', 'Exists');
export const taintEffect = oneOf('NoSchedule', 'PreferNoSchedule', 'NoExecute');

export function validateAffinity(at: Field<Affinity>): void {
  const nodes = at.to('nodeAffinity');
  nodes.to(REQUIRED).ifSet(validateNodeSelector);
  nodes.to(PREFERRED).each((preferred) => {
    weight(preferred.to('weight'));
    validateNodeTerm(preferred.to('preference'));
  });
  for (const pods of [at.to('podAffinity'), at.to('podAntiAffinity')]) {
    pods.to(REQUIRED).each(validatePodTerm);
    pods.to(PREFERRED).each((preferred) => {
      weight(preferred.to('weight'));
      validatePodTerm(preferred.to('podAffinityTerm'));
    });
  }
}

/** `affinity` with the `nodeAffinity` of `other`, to compare an update that may change only that part. */
export function withNodeAffinityOf(other: Affinity | undefined, affinity: Affinity | undefined): Affinity | undefined {
  const mixed = { ...affinity, nodeAffinity: other?.nodeAffinity };
  return !other && deepEqual(mixed, {}) ? undefined : mixed;
}

export function validateNodeSelector(at: Field<Draft<core.INodeSelector>>): void {
  at.to('nodeSelectorTerms').require((terms) =>
    terms.each((term) => {
      validateNodeTerm(term);
      if (at.release.atLeast(33))
        term.to('matchExpressions').each((requirement) => requirement.to('values').each(labelValue));
    }),
  );
}

function validateNodeTerm(at: Field<Draft<core.INodeSelectorTerm>>): void {
  at.to('matchExpressions').each((requirement, { operator }) => {
    nodeOperator(requirement.to('operator'));
    validateOperands(requirement);
    if (operator === 'Gt' || operator === 'Lt') needsOneValue(requirement);
  });
  at.to('matchFields').each((requirement) => {
    if (at.passes(() => fieldOperator(requirement.to('operator')))) needsOneValue(requirement);
    if (at.passes(() => nodeField(requirement.to('key')))) requirement.to('values').each(dnsSubdomain);
  });
}

function needsOneValue(at: Field<Requirement>): void {
  const { operator = '', values = [] } = at.value ?? {};
  if (values.length !== 1) at.to('values').required(`Here ${code(operator)} takes exactly one value.`);
}

function validatePodTerm(at: Field<Term>): void {
  at.to('labelSelector').ifSet(validateSelector);
  at.to('namespaceSelector').ifSet(validateSelector);
  at.to('namespaces').each((namespace) => dnsLabel(namespace.printedIn(at, 'namespace')));
  validateLabelKeys(at);
  at.to('topologyKey').require();
  qualifiedName(at.to('topologyKey'));
}

function validateLabelKeys(at: Field<Term>): void {
  const { labelSelector, mismatchLabelKeys = [] } = at.value ?? {};
  for (const keys of [at.to('matchLabelKeys'), at.to('mismatchLabelKeys')]) {
    if (labelSelector) keys.each(qualifiedName);
    else if (keys.value) keys.forbidden(`${keys.name} adds to a \`labelSelector\`, and there is none.`);
  }
  at.to('matchLabelKeys').each((item, key, i) => {
    // `preparePod` has added one requirement for the key to the selector, so only a second one is a repeat.
    const uses = labelSelector?.matchExpressions?.filter((requirement) => requirement.key === key).length ?? 0;
    if (uses > (Object.hasOwn(labelSelector?.matchLabels ?? {}, key) ? 0 : 1))
      item.printedIn(at, i).invalid(`The key ${code(key)} is in \`labelSelector\` already.`);
    if (mismatchLabelKeys.includes(key)) item.invalid(`The key ${code(key)} is in \`mismatchLabelKeys\` too.`);
  });
}

export function validateSpread(at: Field<Spread[]>, constraints: Spread[]): void {
  const identityOf = (spread: Spread): string => `${spread.topologyKey ?? ''} ${spread.whenUnsatisfiable ?? ''}`;
  const lastIndexes = new Map(constraints.map((spread, i) => [identityOf(spread), i]));
  at.each((constraint, spread, i) => {
    positive(constraint.to('maxSkew'));
    constraint.to('topologyKey').require();
    whenUnsatisfiable(constraint.to('whenUnsatisfiable'));
    if (lastIndexes.get(identityOf(spread)) !== i)
      constraint
        .to('topologyKey')
        .printedAs('{topologyKey, whenUnsatisfiable}')
        .report(
          'Duplicate value',
          `A later constraint spreads over ${code(spread.topologyKey ?? '')} in the same way.`,
        );
    constraint.to('minDomains').ifSet((domains) => {
      positive(domains);
      if (spread.whenUnsatisfiable !== 'DoNotSchedule') domains.invalid('`minDomains` goes only with `DoNotSchedule`.');
    });
    constraint.to('nodeAffinityPolicy').ifSet(inclusionPolicy);
    constraint.to('nodeTaintsPolicy').ifSet(inclusionPolicy);
    if (at.release.enables('MatchLabelKeysInPodTopologySpreadSelectorMerge'))
      validateLabelKeys(constraint.holding<Term>(spread));
    else constraint.to('matchLabelKeys').ifSet((keys) => validateUnmergedKeys(keys, spread));
    constraint.to('labelSelector').ifSet(validateSelector);
  });
}

/** Until the API server merged them into the selector, no key could be in both. */
function validateUnmergedKeys(at: Field<string[]>, { labelSelector }: Spread): void {
  const { matchLabels = {}, matchExpressions = [] } = labelSelector ?? {};
  if (!labelSelector) at.forbidden(`${at.name} adds to a \`labelSelector\`, and there is none.`);
  at.each((item, key) => {
    qualifiedName(item);
    if (Object.hasOwn(matchLabels, key) || matchExpressions.some((requirement) => requirement.key === key))
      item.invalid(`The key ${code(key)} is in \`labelSelector\` already.`);
  });
}

export function validateToleration(at: Field<Toleration>, toleration: Toleration): void {
  const { key, operator = 'Equal', value, effect, tolerationSeconds } = toleration;
  at.to('key').ifSet(qualifiedName);
  at.to('operator').ifSet(tolerationOperator);
  at.to('effect').ifSet(taintEffect);
  if (!key && operator !== 'Exists')
    at.to('operator').invalid('A toleration without a `key` needs `operator: Exists`.');
  if (tolerationSeconds !== undefined && effect !== 'NoExecute')
    at.to('effect').invalid('`tolerationSeconds` goes only with `effect: NoExecute`.');
  if (!value) return;
  if (operator === 'Equal') labelValue(at.to('value').printedAs('operator'));
  if (operator === 'Exists')
    at.to('value')
      .printedAs('operator')
      .invalid(`\`Exists\` tolerates any value, so it cannot have ${code(value)}.`);
}
