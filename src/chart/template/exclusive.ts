// Whether two sets of guards rule each other out, whatever the values are.
import { pathKey } from '../value-path';
import { type Condition, joined } from './condition';

/** Tests that must all come out so. */
type Case = readonly { readonly test: Condition & { type: 'set' | 'equals' }; readonly isMet: boolean }[];

const CASES_MAX = 256;

/** What the analysis cannot follow may hold for both. */
export function areExclusive(a: readonly Condition[], b: readonly Condition[]): boolean {
  return casesOf(joined('and', [...a, ...b])).length === 0;
}

/** The ways in which it can hold. If they are too many, it counts as always holding. */
function casesOf(condition: Condition, wanted = true): Case[] {
  switch (condition.type) {
    case 'constant':
      return condition.holds === wanted ? [[]] : [];
    case 'not':
      return casesOf(condition.operand, !wanted);
    case 'set':
    case 'equals':
      return [[{ test: condition, isMet: wanted }]];
    case 'and':
    case 'or': {
      const all = condition.operands.map((each) => casesOf(each, wanted));
      if ((condition.type === 'or') === wanted) return all.flat();
      return all.reduce(
        (so, cases) => {
          const both = so.flatMap((a) => cases.flatMap((b) => (clash(a, b) ? [] : [[...a, ...b]])));
          return both.length > CASES_MAX ? [[]] : both;
        },
        [[]],
      );
    }
    case 'api':
    case 'unknown':
      return [[]];
  }
}

function clash(first: Case, second: Case): boolean {
  const answerOf = ({ test }: Case[number]) => (test.type === 'set' ? true : test.value);
  return first.some((a) =>
    second.some((b) => {
      if (pathKey(a.test.path) !== pathKey(b.test.path)) return false;
      if (answerOf(a) === answerOf(b)) return a.isMet !== b.isMet;
      return a.isMet && b.isMet && a.test.type === 'equals' && b.test.type === 'equals';
    }),
  );
}
