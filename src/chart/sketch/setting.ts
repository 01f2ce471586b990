// The outcomes of a template's guards: those that the chart's values give, with a few of them changed.
import { ensure, type Json, type JsonObject, memoize, valueAt } from '../../base';
import { type Condition, isTruthy, type Scalar } from '../template/condition';
import type { Guard } from '../template/read';
import { isExact, isWithin, pathKey, type ValuePath } from '../value-path';

/** What a guard asks: a value, or something that the analysis cannot follow, which then has no `path`. */
export interface Question {
  readonly path: ValuePath | undefined;
  readonly given: Json | undefined;
  /** The values do not answer it, and its answer may hang on that of another. */
  readonly isOpen: boolean;
  readonly parent: Question | undefined;
}

/** The answers that differ from the given ones. `true` stands for any value that is not empty. */
export type Setting = ReadonlyMap<Question, Scalar>;

/** Whether each loop has two turns, and not one. */
export const SECOND_TURN: Question = { path: undefined, given: false, isOpen: false, parent: undefined };

export type Asked = Map<Question, Set<Scalar>>;

type Test = Exclude<Condition, { type: 'constant' | 'not' | 'and' | 'or' }>;

/** Guards that are written alike are taken to come out alike. */
const wordingOf = memoize(({ file, start, end }: Guard['action']) =>
  file.text.slice(start, end).replace(/^\{\{-?\s*(?:else\s+)?\w+|-?\}\}$|[\s$]/g, ''),
);

export class Questions {
  readonly #byKey = new Map<string, Question>();
  readonly #byPath = new Map<ValuePath, Question>();

  /** `values` are coalesced, and `written` are those of them that a template changes. */
  constructor(
    private readonly values: JsonObject,
    private readonly written: readonly ValuePath[],
  ) {}

  about(path: ValuePath): Question {
    return ensure(this.#byPath, path, () =>
      ensure(this.#byKey, `value ${pathKey(path)}`, () => ({
        path,
        given: isExact(path) ? valueAt(this.values, path) : undefined,
        isOpen: !isExact(path) || this.written.some((each) => isWithin(path, each)),
        parent: path.length > 1 ? this.about(path.slice(0, -1)) : undefined,
      })),
    );
  }

  /** `asked` gains the questions that decide it, each with the answers that would turn a test of it. */
  holds(guard: Guard, setting: Setting, asked?: Asked, condition = guard.condition): boolean {
    switch (condition.type) {
      case 'constant':
        return condition.holds;
      case 'not':
        return !this.holds(guard, setting, asked, condition.operand);
      case 'and':
        return condition.operands.every((each) => this.holds(guard, setting, asked, each));
      case 'or':
        return condition.operands.some((each) => this.holds(guard, setting, asked, each));
      default: {
        const question = this.#askedBy(condition, guard);
        const answer = answerTo(question, setting);
        const isMet = condition.type === 'equals' ? (answer ?? null) === condition.value : isTruthy(answer);
        if (asked) ensure(asked, question, () => new Set()).add(answerMaking(condition, !isMet));
        return isMet;
      }
    }
  }

  /** The setting, with as few more answers as make all the guards hold. It changes none that it has. */
  satisfying(guards: readonly Guard[], setting: Setting): Setting | undefined {
    // An inner guard often meets the `or` of an outer one.
    const found = guards.reduceRight<Setting | undefined>(
      (so, guard) => so && this.#making(guard, guard.condition, true, so),
      setting,
    );
    return found && guards.every((guard) => this.holds(guard, found)) ? found : undefined;
  }

  #making(guard: Guard, condition: Condition, wanted: boolean, setting: Setting): Setting | undefined {
    if (this.holds(guard, setting, undefined, condition) === wanted) return setting;
    switch (condition.type) {
      case 'constant':
        return undefined;
      case 'not':
        return this.#making(guard, condition.operand, !wanted, setting);
      case 'and':
      case 'or': {
        const { type, operands } = condition;
        if ((type === 'and') === wanted)
          return operands.reduce<Setting | undefined>(
            (so, each) => so && this.#making(guard, each, wanted, so),
            setting,
          );
        return operands
          .flatMap((each) => this.#making(guard, each, wanted, setting) ?? [])
          .sort((a, b) => a.size - b.size)[0];
      }
      default: {
        const question = this.#askedBy(condition, guard);
        return setting.has(question) ? undefined : new Map(setting).set(question, answerMaking(condition, wanted));
      }
    }
  }

  #askedBy(test: Test, guard: Guard): Question {
    if ('path' in test) return this.about(test.path);
    const key = test.type === 'api' ? `api ${test.name}` : `guard ${wordingOf(guard.action)}`;
    return ensure(this.#byKey, key, () => ({ path: undefined, given: undefined, isOpen: true, parent: undefined }));
  }
}

function answerMaking(test: Test, wanted: boolean): Scalar {
  if (test.type !== 'equals') return wanted;
  return wanted ? test.value : test.value !== true;
}

/** To empty a map empties its keys, and to set a key fills its map. */
export function answerTo(question: Question, setting: Setting): Json | undefined {
  if (setting.has(question)) return setting.get(question);
  const { given } = question;
  if (isTruthy(given)) {
    for (let outer = question.parent; outer; outer = outer.parent) if (setting.get(outer) === false) return undefined;
    return given;
  }
  for (const [changed, answer] of setting)
    for (let outer = changed.parent; outer && answer; outer = outer.parent) if (outer === question) return true;
  return given;
}
