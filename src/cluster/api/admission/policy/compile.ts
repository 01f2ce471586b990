// Models compilePolicy() in staging/src/k8s.io/apiserver/pkg/admission/plugin/policy/validating/plugin.go.

import type { FieldPath } from '../../../../base';
import { BOOL, type CelType, type Compilation, compile, DYN, NULL, objectOf, STRING } from '../../../../cel';
import type { Draft, Release, ValidatingAdmissionPolicy } from '../../../../kube';
import { authorizerDeclarations, requestDeclarations } from './declarations';

export interface Expression {
  readonly text: string;
  /** Within the policy. */
  readonly path: FieldPath;
  readonly compilation: Compilation;
}

export interface Validation extends Expression {
  readonly message: string | undefined;
  readonly messageExpression: Expression | undefined;
}

/** Each list is in the order in which it is written. */
export interface CompiledPolicy {
  readonly variables: readonly (Expression & { readonly name: string })[];
  readonly matchConditions: readonly Expression[];
  readonly validations: readonly Validation[];
  readonly auditAnnotations: readonly Expression[];
}

/** `isStored` tells the expressions that the cluster holds already, which may use newer functions. */
export function compilePolicy(
  spec: Draft<ValidatingAdmissionPolicy['spec']>,
  release: Release,
  isStored: (text: string) => boolean,
): CompiledPolicy {
  const common = { ...requestDeclarations(), ...(spec.paramKind && { params: DYN }) };
  const authorizer = authorizerDeclarations();
  const types: Record<string, CelType> = {};
  let areTypesKnown = true;
  const composed = (): Record<string, CelType> =>
    spec.variables?.length ? { variables: objectOf('kubernetes.variables', { ...types }) } : {};
  const expression = (
    text = '',
    path: FieldPath,
    more: Record<string, CelType>,
    resultTypes?: CelType[],
  ): Expression => {
    const compilation = compile(text, {
      release,
      variables: { ...common, ...more },
      resultTypes,
      isStored: isStored(text),
    });
    const isUnsure = compilation.status === 'invalid' && !areTypesKnown;
    const reason = 'a variable that it may use did not compile';
    return { text, path: ['spec', ...path], compilation: isUnsure ? { status: 'unknown', reason } : compilation };
  };
  const matchConditions = (spec.matchConditions ?? []).map((each, i) =>
    expression(each.expression, ['matchConditions', i, 'expression'], authorizer, [BOOL]),
  );
  const variables = (spec.variables ?? []).map(({ name = '', expression: text }, i) => {
    const compiled = expression(text, ['variables', i, 'expression'], { ...authorizer, ...composed() });
    const { compilation } = compiled;
    types[name] = compilation.status === 'compiled' ? compilation.program.type : DYN;
    areTypesKnown &&= compilation.status !== 'unknown';
    return { ...compiled, name };
  });
  const all = { ...authorizer, ...composed() };
  return {
    variables,
    matchConditions,
    validations: (spec.validations ?? []).map(({ expression: text, message, messageExpression }, i) => ({
      ...expression(text, ['validations', i, 'expression'], all, [BOOL]),
      message,
      messageExpression: messageExpression
        ? expression(messageExpression, ['validations', i, 'messageExpression'], composed(), [STRING])
        : undefined,
    })),
    auditAnnotations: (spec.auditAnnotations ?? []).map(({ valueExpression }, i) =>
      expression(valueExpression, ['auditAnnotations', i, 'valueExpression'], all, [STRING, NULL]),
    ),
  };
}

/** For a webhook, which has no parameters. */
export function compileMatchCondition(text: string, release: Release, isStored: boolean): Compilation {
  const variables = { ...requestDeclarations(), ...authorizerDeclarations() };
  return compile(text, { release, variables, resultTypes: [BOOL], isStored });
}
