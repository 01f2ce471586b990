// Models Dispatch() in staging/src/k8s.io/apiserver/pkg/admission/plugin/policy/validating/dispatcher.go.

import { ensure, memoize, named } from '../../../../base';
import {
  type ApiWarning,
  type Doubt,
  isKind,
  kindOf,
  type KubeObject,
  type Origin,
  type PodSpec,
  type Refusal,
  type Violation,
  within,
} from '../../../../kube';
import type { State } from '../../../state';
import type { Request } from '../../request';
import { type Attributes, attributesOf } from './attributes';
import { type Failure, failuresOf } from './evaluate';
import { matchOf, namesRequest } from './matching';
import { doubtOfMutation } from './mutators';
import { parametersOf } from './parameters';
import { type BoundPolicy, POLICY } from './source';

/** No policy judges these, so that a faulty one can always be mended. */
const EXEMPT = /^(?:Validating|Mutating)AdmissionPolicy(?:Binding)?$/;

/** Adds to `warnings` what a client is told. A controller's violations go to the journal, since nobody reads its warnings. */
export function checkPolicies(state: State, request: Request, warnings: ApiWarning[]): Refusal | undefined {
  const inForce = state.policies.inForce(state);
  if (inForce.length === 0 || isExempt(request)) return undefined;
  const { writer, object } = request;
  const { admittedSpecs } = state.policies;
  const siblingSpec = siblingSpecOf(request);
  if (siblingSpec && admittedSpecs.has(siblingSpec)) return undefined;
  const candidates = candidatesFor(state, request, inForce);
  if (candidates.length === 0) return undefined;
  const attributes = attributesOf(state, request);
  const violations = candidates.flatMap((bound) => violationsOf(state, bound, attributes));
  if (!writer.agent.isClient) noteViolations(state, request, violations);
  const denial = violations.find(({ action, doubt }) => action === 'Deny' && !doubt);
  if (denial) {
    const message = `${named(object)} is denied by ${cited(denial)}: ${denial.text}`;
    return { reason: 'policy', message, errors: [], path: denial.path, violations };
  }
  if (writer.agent.isClient) warnings.push(...violations.map(warningOf));
  if (siblingSpec) admittedSpecs.add(siblingSpec);
  return undefined;
}

/** The pods that a controller makes of one template share their spec, and differ only by a name that is drawn. */
function siblingSpecOf({ writer, verb, subresource, object }: Request): PodSpec | undefined {
  const isSibling = verb === 'create' && !subresource && !writer.agent.isClient && !!object.metadata.generateName;
  return isSibling && isKind(object, 'Pod') ? object.spec : undefined;
}

const byResource = memoize<readonly BoundPolicy[], Map<string, readonly BoundPolicy[]>>(() => new Map());

/** The policies that name the request's resource and operation. Most requests, such as a status, have none. */
function candidatesFor(state: State, request: Request, inForce: readonly BoundPolicy[]): readonly BoundPolicy[] {
  const { verb, subresource = '', object } = request;
  return ensure(byResource(inForce), `${verb} ${kindOf(object)} ${subresource}`, () => {
    const attributes = attributesOf(state, request);
    return inForce.filter(({ policy }) =>
      policy.spec.matchConstraints?.resourceRules?.some((rule) => namesRequest(rule, attributes)),
    );
  });
}

/** What the simulation makes up, such as an assumed node, is no request of a real cluster. */
function isExempt({ writer: { agent }, object }: Request): boolean {
  return EXEMPT.test(kindOf(object)) || agent.actor === 'cluster' || (object.kind === 'Node' && !agent.isClient);
}

function violationsOf(state: State, bound: BoundPolicy, attributes: Attributes): Violation[] {
  const { policy, binding, presumption } = bound;
  const match = matchOf(state, policy.spec.matchConstraints ?? {}, attributes);
  const bindingMatch = match && matchOf(state, binding.spec.matchResources ?? {}, attributes);
  if (!match || !bindingMatch) return [];
  const parameters = parametersOf(state, bound, attributes.namespace);
  const boundAction = (['Deny', 'Warn'] as const).find((each) => binding.spec.validationActions.includes(each));
  const violationOf = (failure: Failure, holder: KubeObject): Violation | [] => {
    const action = failure.overridesBinding ? 'Deny' : boundAction;
    if (!action) return [];
    const doubts = [
      failure.doubt,
      parameters.doubt,
      match.doubt,
      bindingMatch.doubt,
      presumption === undefined ? undefined : { isLikely: true, text: presumption },
      failure.path && !state.knowledge.exact ? doubtOfMutation(state, attributes) : undefined,
    ].filter((doubt) => doubt !== undefined);
    const origin = originOf(state, holder);
    return {
      policy: policy.metadata.name,
      binding: binding.metadata.name,
      action,
      operation: attributes.operation,
      text: failure.text,
      path: failure.path,
      doubt: gravestOf(doubts),
      source: origin && within(origin, ...failure.source),
    };
  };
  if (parameters.fault === undefined)
    return parameters.each
      .flatMap((params) => failuresOf(state, policy, attributes, match.codec, params))
      .flatMap((failure) => violationOf(failure, policy));
  const { fault: text, doubt } = parameters;
  if (policy.spec.failurePolicy === 'Ignore' && !doubt) return [];
  return [violationOf({ text, source: ['spec', 'paramRef'], overridesBinding: !doubt }, binding)].flat();
}

function gravestOf(doubts: readonly Doubt[]): Doubt | undefined {
  return doubts.find(({ isLikely }) => !isLikely) ?? doubts[0];
}

function originOf({ policies, origins }: State, object: KubeObject): Origin | undefined {
  const standing = policies.standingOf(object.kind).find((each) => each.object === object);
  return standing?.origin ?? origins.of(object.metadata.uid);
}

/** Notes each violation once for all the objects that stem from one manifest. */
function noteViolations(state: State, { writer, object }: Request, violations: readonly Violation[]): void {
  const root = state.origins.rootOf(object.metadata.uid);
  for (const violation of violations) {
    const { policy, operation, text } = violation;
    if (state.isFirstInStep(`${root} ${object.kind} ${operation} ${policy} ${text}`))
      state.note(writer.agent.actor, { type: 'incident', subject: object, incident: { reason: 'policy', violation } });
  }
}

/** The API server's own wording, which scripts search for. */
function cited({ policy, binding }: Violation): string {
  return `${POLICY} '${policy}' with binding '${binding}'`;
}

export function warningOf(violation: Violation): ApiWarning {
  const { policy, text, doubt, path } = violation;
  const name = named({ kind: POLICY, name: policy });
  const message = !doubt
    ? `It fails ${cited(violation)}: ${text}`
    : doubt.isLikely
      ? `It may fail ${name}: ${text} ${doubt.text}`
      : `${name} was not evaluated. ${doubt.text}`;
  return { reason: 'policy', message, path, violation };
}
