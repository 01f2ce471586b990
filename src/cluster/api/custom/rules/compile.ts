import { ensure, memoize } from '../../../../base';
import { BOOL, type CelType, type Compilation, compile, declarationOf, optionalOf, STRING } from '../../../../cel';
import { type Release, RULES, textAt } from '../../../../kube';
import { type Schema, schemasOf } from '../schema';

// Models Compile() in k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel/compilation.go.

/** One of a schema's `x-kubernetes-validations`. Its expressions are compiled on first use. */
export class Rule {
  readonly #compiled = new Map<string, Compilation>();

  constructor(
    readonly written: Schema,
    readonly schema: Schema,
  ) {}

  /** An expression that the cluster has stored may use newer functions than a new one may. */
  compiled(
    key: 'rule' | 'messageExpression',
    release: Release,
    isStored?: (expression: string) => boolean,
  ): Compilation {
    const asNew = ensure(this.#compiled, `${key} ${release.minor}`, () => this.#compile(key, release, false));
    if (asNew.status !== 'invalid' || isStored?.(textAt(this.written, key)) === false) return asNew;
    return ensure(this.#compiled, `stored ${key} ${release.minor}`, () => this.#compile(key, release, true));
  }

  #compile(key: string, release: Release, isStored: boolean): Compilation {
    const self = declarationOf(this.schema)?.type;
    if (!self) return { status: 'invalid', message: 'its schema has no type' };
    const oldSelf: CelType = this.written.optionalOldSelf ? optionalOf(self) : self;
    const resultTypes = [key === 'rule' ? BOOL : STRING];
    return compile(textAt(this.written, key), { release, variables: { self, oldSelf }, resultTypes, isStored });
  }
}

export const rulesOf = memoize((schema: Schema): readonly Rule[] =>
  schemasOf(schema[RULES]).map((written) => new Rule(written, schema)),
);
