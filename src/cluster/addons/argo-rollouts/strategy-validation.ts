// Models ValidateRolloutStrategy() in pkg/apis/rollouts/validation/validation.go of argoproj/argo-rollouts.

import { code, list } from '../../../base';
import {
  type BlueGreen,
  type Canary,
  type CanaryStep,
  pauseMsOf,
  PREFERRED,
  REQUIRED,
  type RolloutSpec,
} from '../../../kube';
import { isEmpty } from '../../api/kinds/drafts';
import { NO_SURGE_OR_UNAVAILABLE } from '../../api/kinds/shared/workload';
import type { Field } from '../../api/validation/field';
import { amountOf, between } from '../../api/validation/numbers';
import { exactlyOneOf, forbidAll } from '../../api/validation/unions';
import { maxWeightOf } from './replica-counts';

type Routing = NonNullable<Canary['trafficRouting']>;
type Router = keyof Routing;
type StringMatch = Partial<Record<'exact' | 'prefix' | 'regex', string>>;

const EXCLUSIVE_ACTIONS = ['setWeight', 'pause', 'experiment', 'analysis'] as const;
const ACTIONS = [...EXCLUSIVE_ACTIONS, 'setCanaryScale', 'setHeaderRoute', 'setMirrorRoute', 'plugin'] as const;
const ROUTERS_BY_SERVICE = ['smi', 'apisix', 'ambassador', 'nginx', 'appMesh', 'traefik'] as const;
const METADATA_FIELD = /^metadata\.(name|namespace|uid|(labels|annotations)(\['.*'\])?)$/;
const antiAffinityWeight = between(1, 100);

export function validateStrategy(at: Field<NonNullable<RolloutSpec['strategy']>>, spec: RolloutSpec): void {
  const { canary, blueGreen } = at.value ?? {};
  if (canary && blueGreen) at.to('blueGreen').key().forbidden('`strategy` takes `canary` or `blueGreen`, not both.');
  else if (canary) validateCanary(at.to('canary'), canary);
  else if (blueGreen) validateBlueGreen(at.to('blueGreen'), blueGreen, spec);
  else at.required('`strategy` needs `canary` or `blueGreen`. `canary: {}` is a plain rolling update.');
}

function validateBlueGreen(
  at: Field<BlueGreen>,
  blueGreen: BlueGreen,
  { revisionHistoryLimit = 0 }: RolloutSpec,
): void {
  at.to('activeService').require();
  differ(at, 'activeService', 'previewService');
  if ((blueGreen.scaleDownDelayRevisionLimit ?? 0) > revisionHistoryLimit)
    at.to('scaleDownDelayRevisionLimit').invalid(
      `It cannot keep more revisions running than \`revisionHistoryLimit\`, ${revisionHistoryLimit}, keeps at all.`,
    );
  at.to('antiAffinity').ifSet(validateAntiAffinity);
}

function validateCanary(at: Field<Canary>, canary: Canary): void {
  const { maxSurge = '25%', maxUnavailable = '25%', trafficRouting, dynamicStableScale } = canary;
  if (amountOf(maxSurge) === 0 && amountOf(maxUnavailable) === 0) at.to('maxSurge').invalid(NO_SURGE_OR_UNAVAILABLE);
  differ(at, 'stableService', 'canaryService');
  at.to('pingPong').ifSet((pingPong) => {
    pingPong.to('pingService').require();
    pingPong.to('pongService').require();
    differ(pingPong, 'pingService', 'pongService');
    if (trafficRouting) needsRouter(pingPong, trafficRouting, 'alb', 'istio', 'plugins');
    if (trafficRouting?.alb) at.to('trafficRouting').to('alb').to('rootService').require();
  });
  if (trafficRouting) validateRouting(at, canary, trafficRouting);
  else {
    forbidAll(at, ['scaleDownDelaySeconds'], 'without `trafficRouting`');
    if (dynamicStableScale) forbidAll(at, ['dynamicStableScale'], 'without `trafficRouting`');
  }
  at.to('steps').each((step, value) => validateStep(step, value, canary));
  at.to('antiAffinity').ifSet(validateAntiAffinity);
}

function validateRouting(at: Field<Canary>, canary: Canary, routing: Routing): void {
  const { alb, istio } = routing;
  const routingAt = at.to('trafficRouting');
  const splitsByService =
    ROUTERS_BY_SERVICE.some((router) => routing[router]) ||
    (!canary.pingPong && (alb !== undefined || (istio !== undefined && !istio.destinationRule)));
  const missing = (['stableService', 'canaryService'] as const).find((key) => !canary[key]);
  if (splitsByService && missing)
    at.to(missing).required('This router splits the traffic between a `stableService` and a `canaryService`.');
  if (canary.dynamicStableScale) forbidAll(at, ['scaleDownDelaySeconds'], 'with `dynamicStableScale`');
  routingAt.to('maxTrafficWeight').ifSet((weight) => needsRouter(weight, routing, 'nginx', 'plugins'));
  routingAt.to('nginx').ifSet((nginx) => exactlyOneOf(nginx, ['stableIngress', 'stableIngresses']));
  routingAt.to('alb').ifSet((each) => exactlyOneOf(each, ['ingress', 'ingresses']));
  routingAt.to('istio').ifSet((each) => exactlyOneOf(each, ['virtualService', 'virtualServices']));
}

function validateStep(at: Field<CanaryStep>, step: CanaryStep, canary: Canary): void {
  const { trafficRouting: routing } = canary;
  const [first, second] = EXCLUSIVE_ACTIONS.filter((action) => step[action] !== undefined);
  if (first && second)
    at.to(second)
      .key()
      .forbidden(`${code(first)} and ${code(second)} must be two steps. Start each with a dash.`);
  if (ACTIONS.every((action) => step[action] === undefined))
    at.required('This step does nothing. A pause without a duration is written `pause: {}`.');
  at.to('setWeight').ifSet(between(0, maxWeightOf(canary)));
  at.to('pause')
    .to('duration')
    .ifSet((length, value) => {
      if (!(pauseMsOf(value) >= 0))
        length.invalid('A pause lasts a number of seconds, or a time such as `90s`, `10m` or `24h`.');
    });
  if (!routing) forbidAll(at, ['setCanaryScale'], 'without `trafficRouting`');
  validateRouteSteps(at, routing);
  const experiment = at.to('experiment');
  experiment.to('templates').each((template) => {
    template.to('weight').ifSet((weight) => needsRouter(weight, routing, 'alb', 'smi', 'istio', 'plugins'));
  });
  experiment.to('analyses').each((analysis) => analysis.to('args').each(validateArgument));
  at.to('analysis').to('args').each(validateArgument);
}

function validateRouteSteps(at: Field<CanaryStep>, routing: Routing | undefined): void {
  const isManaged = (name: Field<string>): void => {
    if (!routing?.managedRoutes?.some((route) => route.name === name.value))
      name.invalid(`\`trafficRouting.managedRoutes\` does not list the route ${code(name.value ?? '')}.`);
  };
  at.to('setHeaderRoute').ifSet((route) => {
    if (!needsRouter(route, routing, 'istio', 'alb', 'apisix', 'plugins')) return;
    isManaged(route.to('name'));
    route.to('match').each((match, { headerValue }) => {
      const value = match.to('headerValue');
      if (validateMatch(value) && routing?.alb && !headerValue?.exact)
        value.invalid('An ALB matches only `exact` values.');
    });
  });
  at.to('setMirrorRoute').ifSet((route) => {
    if (!needsRouter(route, routing, 'istio', 'plugins')) return;
    isManaged(route.to('name'));
    route.to('match').each((match) => {
      match.to('method').ifSet(validateMatch);
      match.to('path').ifSet(validateMatch);
    });
  });
}

function validateMatch(at: Field<StringMatch>): boolean {
  return at.passes(() => exactlyOneOf(at, ['exact', 'prefix', 'regex']));
}

function validateArgument(at: Field<{ valueFrom?: { fieldRef?: { fieldPath?: string } } }>): void {
  const path = at.to('valueFrom').to('fieldRef').to('fieldPath');
  if (path.value?.startsWith('metadata') && !METADATA_FIELD.test(path.value))
    path.invalid(
      "Of `metadata`, an argument can read `name`, `namespace`, `uid`, `labels['KEY']` and `annotations['KEY']`.",
    );
}

function validateAntiAffinity(at: Field<NonNullable<Canary['antiAffinity']>>): void {
  exactlyOneOf(at, [PREFERRED, REQUIRED]);
  at.to(PREFERRED).ifSet((preferred) => preferred.to('weight').require(antiAffinityWeight));
}

function differ<T>(at: Field<T>, first: keyof T & string, second: keyof T & string): void {
  const { value } = at.to(first);
  if (value && value === at.to(second).value) at.to(second).invalid(`It must be another Service than ${code(first)}.`);
}

/** Returns whether the Rollout has one of these routers. */
function needsRouter<T>(at: Field<T>, routing: Routing | undefined, ...routers: Router[]): boolean {
  const isMet = routers.some((router) => (router === 'plugins' ? !isEmpty(routing?.plugins) : routing?.[router]));
  if (!isMet) at.forbidden(`${at.name} needs \`trafficRouting\` with ${list(routers.map(code), 'or')}.`);
  return isMet;
}
