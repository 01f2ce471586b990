import { code } from '../../../base';
import type { core, Draft } from '../../../kube';
import type { Field } from '../validation/field';
import { isStandardQuotaResource, quotaResourceName, resourceAmount } from '../validation/resources';
import { type TextRule, validIfOneOf } from '../validation/text';
import { immutable } from '../validation/updates';
import type { DraftOf } from './drafts';
import { roundUp } from './shared/quantities';
import { fractionalBytes } from './shared/warnings';
import type { Strategy } from './strategy';

type Requirement = Draft<core.IScopedResourceSelectorRequirement>;

const POD_RESOURCES = ['pods', ...['cpu', 'memory'].flatMap((name) => [name, `requests.${name}`, `limits.${name}`])];
const RESOURCES_BY_SCOPE = new Map([
  ['Terminating', POD_RESOURCES],
  ['NotTerminating', POD_RESOURCES],
  ['BestEffort', ['pods']],
  ['NotBestEffort', POD_RESOURCES],
  ['CrossNamespacePodAffinity', POD_RESOURCES],
  ['PriorityClass', POD_RESOURCES],
  ['VolumeAttributesClass', ['persistentvolumeclaims', 'requests.storage']],
]);

const anyScope = validIfOneOf(...RESOURCES_BY_SCOPE.keys());
const podScope = validIfOneOf(...[...RESOURCES_BY_SCOPE.keys()].filter((scope) => scope !== 'VolumeAttributesClass'));
const scopeName: TextRule = (at) => (at.release.atLeast(33) ? anyScope : podScope)(at);
const classOperator = validIfOneOf('In', 'NotIn', 'Exists', 'DoesNotExist');
const existsOperator = validIfOneOf('Exists');

/** Models pkg/registry/core/resourcequota/strategy.go. */
export const resourceQuotaStrategy: Strategy<'ResourceQuota'> = {
  hasNoGeneration: true,
  initialStatus: {},
  applyDefaults: (quota) => roundUp((quota.spec ??= {}).hard),
  validate: validateQuota,
  warnings: ({ spec }) => fractionalBytes(spec.hard, ['spec', 'hard']),
};

function validateQuota(quota: Field<DraftOf<'ResourceQuota'>>, old?: DraftOf<'ResourceQuota'>): void {
  const at = quota.to('spec');
  const { hard = {}, scopes = [], scopeSelector } = at.value ?? {};
  const resources = Object.keys(hard).filter(isStandardQuotaResource);
  const selected = scopeSelector?.matchExpressions?.flatMap((requirement) => requirement.scopeName ?? []) ?? [];
  at.to('hard').eachEntry((amount, name) => {
    quotaResourceName(amount.key());
    resourceAmount(amount, name);
  });
  at.to('scopes').each((item) => {
    scopeName(item.printedAsParent());
    validateScope(item.printedAsParent(), scopes, resources);
  });
  at.to('scopeSelector')
    .to('matchExpressions')
    .each((item, value) => {
      const requirement = item.printedAsParent();
      validateRequirement(requirement, value);
      validateScope(requirement.to('scopeName').printedAs(requirement), selected, resources);
    });
  if (old) immutable(at.to('scopes').holding([...new Set(scopes)].sort()), [...new Set(old.spec?.scopes)].sort());
}

function validateScope(at: Field<string>, all: readonly string[], resources: readonly string[]): void {
  const { value: scope = '' } = at;
  const tracked = RESOURCES_BY_SCOPE.get(scope);
  const stray = tracked && resources.find((name) => !tracked.includes(name));
  if (stray) at.invalid(`A quota with the scope ${code(scope)} cannot limit ${code(stray)}.`);
  if (tracked && all.includes(`Not${scope}`)) at.invalid(`No pod is both ${code(scope)} and ${code(`Not${scope}`)}.`);
}

function validateRequirement(
  at: Field<Requirement>,
  { scopeName: scope = '', operator = '', values }: Requirement,
): void {
  const takesNoValues = RESOURCES_BY_SCOPE.has(scope) && !scope.endsWith('Class');
  scopeName(at.to('scopeName'));
  (takesNoValues ? existsOperator : classOperator)(at.to('operator'));
  if (operator === 'In' || operator === 'NotIn') at.to('values').require();
  if ((operator === 'Exists' || operator === 'DoesNotExist') && values)
    at.to('values').invalid(`The operator ${code(operator)} takes no values.`);
}
