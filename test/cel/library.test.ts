// The recordings in test/conformance/cases/cel cover the rest. No recorded release takes these in a new expression.
import { expect, test } from 'vitest';
import { outcome } from './support';

test.each([
  ['[3, 1, 2].sort()', [1, 2, 3]],
  ['["ccc", "a", "bb"].sortBy(s, size(s))', ['a', 'bb', 'ccc']],
  ['[1, 2, 1].distinct().reverse()', [2, 1]],
  ['[[1], [2, 3]].flatten().slice(1, 3)', [2, 3]],
  ['[[[1]], [[2]]].flatten(2)', [1, 2]],
  ['lists.range(3)', [0, 1, 2]],
  ['[1].slice(0, 2)', 'error'],
  ['[dyn(1), dyn("a")].sort()', 'error'],
  ['lists.range(9000000000)', 'unknown'],
  ['"%e".format([1.5])', 'unknown'],
])('%s is %j', (text, expected) => expect(outcome(text)).toEqual(expected));
