// Lets the keystroke check try a file's objects on the admission policies of its set.
import { checkOnPolicies, type Enforcement, enforcementIn, type Finding, type Place, placeKey } from '../../analysis';
import { type JsonObject, memoize, valueAt } from '../../base';
import { asJson, listAt, type Manifest, type Origin, type Release, within } from '../../kube';
import type { Source } from '../../manifest';
import type { SetResult } from '../set-result';
import type { Location } from './diagnostic';
import { checkAsSent, type Renders, rendersOf } from './renders';

/** It is plain data, so it can cross threads. */
export interface PolicyContext {
  readonly enforcement: Enforcement;
  /** By `placeKey`: where each expression of the policies is written. */
  readonly locations: Readonly<Record<string, Location>>;
  readonly rendered?: Renders;
}

export function policyContextOf(result: SetResult, source: Source): PolicyContext | undefined {
  const { simulation, locate } = result;
  if (!simulation) return undefined;
  let rendered: PolicyContext['rendered'];
  const enforcement = enforcementIn(simulation, () => {
    rendered = rendersOf(source, result);
    return rendered ? Object.values(rendered).map(({ sent }) => sent) : source.manifests.map(({ body }) => body);
  });
  if (!enforcement) return undefined;
  const places = enforcement.standing.flatMap(({ object, origin }) =>
    origin ? expressionsIn(asJson(object), origin) : [],
  );
  return { enforcement, rendered, locations: Object.fromEntries(places.map((at) => [placeKey(at), locate(at)])) };
}

const EXPRESSIONS = { validations: 'expression', matchConditions: 'expression', auditAnnotations: 'valueExpression' };

function expressionsIn(object: JsonObject, origin: Origin): Place[] {
  if (valueAt(object, ['spec', 'policyName'])) return [within(origin, 'spec', 'paramRef')];
  return Object.entries(EXPRESSIONS).flatMap(([list, key]) =>
    listAt(object, 'spec', list).map((_, i) => within(origin, 'spec', list, i, key)),
  );
}

/** Unchanged documents are not tried again. */
export function violationsIn(manifests: readonly Manifest[], context: PolicyContext, release: Release): Finding[] {
  return manifests.flatMap(checkerFor(context)(release));
}

const checkerFor = memoize(({ enforcement, rendered }: PolicyContext) =>
  memoize((release: Release) =>
    memoize((typed: Manifest) => checkAsSent(typed, rendered, (sent) => checkOnPolicies(sent, enforcement, release))),
  ),
);
