import { code } from '../../../base';
import type { autoscaling, Draft } from '../../../kube';
import type { Field } from '../validation/field';
import { dnsLabel, pathSegment } from '../validation/names';
import { between, notNegative, positive, quantityNotNegative, quantityPositive } from '../validation/numbers';
import { containerResourceName } from '../validation/resources';
import { oneOf, validIfOneOf } from '../validation/text';
import { countSet, forbidAll } from '../validation/unions';
import type { DraftOf } from './drafts';
import type { Strategy } from './strategy';

type Metric = Draft<autoscaling.IMetricSpec>;
type MetricTarget = Draft<autoscaling.IMetricTarget>;
type Reference = Draft<autoscaling.ICrossVersionObjectReference>;

const SOURCES = ['object', 'external', 'pods', 'resource', 'containerResource'] as const;
const typeOf = (source: string): string => source.charAt(0).toUpperCase() + source.slice(1);

const metricType = oneOf(...SOURCES.map(typeOf));
const targetType = validIfOneOf('Utilization', 'AverageValue', 'Value');
const selectPolicy = oneOf('Max', 'Min', 'Disabled');
const policyType = oneOf('Pods', 'Percent');
const windowSeconds = between(0, 3600);
const periodSeconds = between(1, 1800);

/** Models pkg/registry/autoscaling/horizontalpodautoscaler/strategy.go. */
export const horizontalPodAutoscalerStrategy: Strategy<'HorizontalPodAutoscaler'> = {
  hasNoGeneration: true,
  initialStatus: { desiredReplicas: 0 },
  applyDefaults: defaultAutoscaler,
  validate: validateAutoscaler,
};

function defaultAutoscaler(autoscaler: DraftOf<'HorizontalPodAutoscaler'>): void {
  const spec = (autoscaler.spec ??= {});
  spec.minReplicas ??= 1;
  spec.metrics ??= [
    { type: 'Resource', resource: { name: 'cpu', target: { type: 'Utilization', averageUtilization: 80 } } },
  ];
  const { behavior } = spec;
  if (!behavior) return;
  const every15Seconds = (type: string, value: number) => ({ type, value, periodSeconds: 15 });
  behavior.scaleUp = {
    stabilizationWindowSeconds: 0,
    selectPolicy: 'Max',
    policies: [every15Seconds('Pods', 4), every15Seconds('Percent', 100)],
    ...behavior.scaleUp,
  };
  behavior.scaleDown = { selectPolicy: 'Max', policies: [every15Seconds('Percent', 100)], ...behavior.scaleDown };
}

function validateAutoscaler(autoscaler: Field<DraftOf<'HorizontalPodAutoscaler'>>): void {
  const at = autoscaler.to('spec');
  const { minReplicas = 1, maxReplicas = 0, metrics = [] } = at.value ?? {};
  (at.release.enables('HPAScaleToZero') ? notNegative : positive)(at.to('minReplicas'));
  if (at.passes(() => positive(at.to('maxReplicas'))) && maxReplicas < minReplicas)
    at.to('maxReplicas').invalid(`\`maxReplicas\`, ${maxReplicas}, is below \`minReplicas\`, ${minReplicas}.`);
  if (minReplicas === 0 && !metrics.some(({ type }) => type === 'Object' || type === 'External'))
    at.to('minReplicas').printedAs('metrics').forbidden('With no pods, there would be nothing to measure.');
  validateScaleTarget(at.to('scaleTargetRef'));
  at.to('metrics').each(validateMetric);
  at.to('behavior').to('scaleUp').ifSet(validateScalingRules);
  at.to('behavior').to('scaleDown').ifSet(validateScalingRules);
}

function validateScaleTarget(at: Field<Reference>): void {
  const { apiVersion = '', kind = '' } = at.value ?? {};
  validateReference(at);
  if (!at.release.atLeast(34) || kind === 'ReplicationController' || /^[^/]+\//.test(apiVersion)) return;
  const isApps = ['Deployment', 'StatefulSet', 'ReplicaSet'].includes(kind);
  const details = isApps ? { remedy: { action: 'replace', with: 'apps/v1' } as const } : undefined;
  at.to('apiVersion').invalid("The target's `apiVersion` must name its group, as `apps/v1` does.", details);
}

function validateReference(at: Field<Reference>): void {
  const { apiVersion = '' } = at.value ?? {};
  at.to('kind').require(pathSegment);
  at.to('name').require(pathSegment);
  if (apiVersion.split('/').length > 2 && at.release.atLeast(34))
    at.to('apiVersion').invalid(`${code(apiVersion)} is not \`group/version\`.`);
}

function validateMetric(at: Field<Metric>, metric: Metric): void {
  const expected = SOURCES.find((source) => typeOf(source) === metric.type);
  at.to('type').require();
  metricType(at.to('type'));
  if (expected && !metric[expected])
    at.to(expected).required(`The type ${code(typeOf(expected))} needs ${code(expected)}.`);
  if (countSet(metric, SOURCES) > 1)
    forbidAll(
      at,
      SOURCES.filter((source) => source !== expected),
      `on a metric of type ${code(metric.type ?? '')}`,
    );
  if (metric.object) {
    validateReference(at.to('object').to('describedObject'));
    validateCustomMetric(at.to('object'), ['averageValue', 'value']);
  } else if (metric.external) {
    const target = at.to('external').to('target');
    validateCustomMetric(at.to('external'), ['averageValue', 'value']);
    if (target.value?.averageValue !== undefined) forbidAll(target, ['value'], 'together with `averageValue`');
  } else if (metric.pods) {
    validateCustomMetric(at.to('pods'), ['averageValue']);
  } else if (metric.resource) {
    at.to('resource').to('name').require();
    validateResourceTarget(at.to('resource').to('target'));
  } else if (metric.containerResource) {
    at.to('containerResource').to('name').require(containerResourceName);
    at.to('containerResource').to('container').require(dnsLabel);
    validateResourceTarget(at.to('containerResource').to('target'));
  }
}

type MeasureFields = readonly [keyof MetricTarget, ...(keyof MetricTarget)[]];

function validateCustomMetric(at: Field<Draft<autoscaling.IPodsMetricSource>>, amounts: MeasureFields): void {
  at.to('metric').to('name').require(pathSegment);
  validateTarget(at.to('target'), amounts);
}

function validateResourceTarget(at: Field<MetricTarget>): void {
  validateTarget(at, ['averageUtilization', 'averageValue']);
  if (at.value?.averageUtilization !== undefined) forbidAll(at, ['averageValue'], 'together with `averageUtilization`');
}

function validateTarget(at: Field<MetricTarget>, amounts: MeasureFields): void {
  at.to('type').require();
  targetType(at.to('type'));
  at.to('value').ifSet(quantityPositive);
  at.to('averageValue').ifSet(quantityPositive);
  at.to('averageUtilization').ifSet(positive);
  if (countSet(at.value, amounts) === 0)
    at.to(amounts[0]).required(`The target needs ${amounts.map(code).join(' or ')}.`);
}

function validateScalingRules(at: Field<Draft<autoscaling.IHPAScalingRules>>): void {
  windowSeconds(at.to('stabilizationWindowSeconds'));
  selectPolicy(at.to('selectPolicy'));
  at.to('tolerance').ifSet(quantityNotNegative);
  at.to('policies').require();
  at.to('policies').each((policy) => {
    policyType(policy.to('type'));
    positive(policy.to('value'));
    periodSeconds(policy.to('periodSeconds'));
  });
}
