// Sketches each template with each of its branches on, to find the YAML that only other values would break.
import { firstOfEach, type Json, type JsonObject, valueAt } from '../../base';
import type { Chart, ChartFile } from '../chart';
import { type Condition, isTruthy, type Scalar } from '../template/condition';
import type { Output, Part } from '../template/output';
import { type Guard, holdsObject, type Site, siteKey, textOf } from '../template/read';
import { outputsOf, readsOf } from '../template/reads';
import { isExact, type ValuePath } from '../value-path';
import { type Flaw, type FlawAt, flawsIn } from './layout';
import { type Question, Questions, SECOND_TURN, type Setting } from './setting';
import { MARK, Sketch, type Stroke } from './sketch';

export interface Misprint {
  readonly flaw: Flaw;
  readonly inFile: FlawAt['inFile'];
  readonly at: Site;
  /** The value that is printed there. */
  readonly printed: ValuePath | undefined;
  /** What brings it about. */
  readonly changes: readonly Change[];
  readonly needsSecondTurn: boolean;
}

interface Change {
  readonly path: ValuePath;
  /** Unless it `was` a boolean, `true` stands for any other value and `false` for an empty one. */
  readonly value: Scalar;
  readonly was: 'boolean' | 'blank' | 'filled';
}

export interface Sketching {
  /** The coalesced values that the sketches depart from. */
  readonly values: JsonObject;
  /** Those of the real renders. A flaw that one of them brings about is left to that. */
  readonly rendered: readonly JsonObject[];
  readonly isWanted: (file: ChartFile) => boolean;
}

/** A step is one text or action in one sketch, or some 100 characters of it. */
const TEMPLATE_STEPS_MAX = 500_000;
/** Past these, the branches that are left are only sketched together. */
const SINGLE_STEPS_MAX = 300_000;
const CHART_STEPS_MAX = 5_000_000;
/** For one template, with its helpers. */
const BRANCHES_MAX = 2000;
/** Two options that set one field, or that exclude each other's volumes, are seldom meant to be used together. */
const SINGLE_BRANCH_FLAWS: readonly Flaw['type'][] = ['duplicate-key', 'no-volume'];
/** For one sketch. */
const FLAWS_MAX = 20;
const TESTS_TYPE = /\b(?:kind|type)(?:Is|Of)\b/;
const AS_GIVEN: Setting = new Map();

export function misprintsIn(chart: Chart, { values, rendered, isWanted }: Sketching): Misprint[] {
  const { written, isComplete } = readsOf(chart);
  const questions = new Questions(values, written);
  const misprints: Misprint[] = [];
  let stepsLeft = isComplete ? CHART_STEPS_MAX : 0;
  for (const [{ file }, parts] of outputsOf(chart)) {
    if (stepsLeft <= 0 || !/\.ya?ml$/.test(file.name) || !isWanted(file)) continue;
    const search = new Search(parts, questions);
    const found = search
      .certainFlaws()
      .filter((each) => each.inFile !== undefined || !rendered.some((other) => isShownBy(other, each)));
    misprints.push(...found.map(misprintOf));
    stepsLeft -= search.steps;
  }
  return firstOfEach(misprints, ({ at }) => siteKey(at));
}

interface Found {
  readonly flaw: Flaw;
  readonly inFile: FlawAt['inFile'];
  readonly sketch: Sketch;
  readonly stroke: Stroke;
  readonly at: Site;
  readonly id: string;
}

/** Through the sketches of one template. */
class Search {
  steps = 0;

  constructor(
    private readonly parts: readonly Part[],
    private readonly questions: Questions,
  ) {}

  /** Each branch is sketched by itself, and then as many as can be on together. */
  certainFlaws(): Found[] {
    const branches = [...guardsIn({ type: 'parts', parts: this.parts }, new Set(), new Set())].slice(0, BRANCHES_MAX);
    const single = branches.flatMap((guards) => {
      const setting = this.questions.satisfying(guards, AS_GIVEN);
      if (!setting) return [];
      return guards.at(-1)?.keyword === 'range' || repeatsObject(guards)
        ? [setting, new Map(setting).set(SECOND_TURN, true)]
        : [setting];
    });
    const all = branches.reduce<Setting>((so, guards) => this.questions.satisfying(guards, so) ?? so, new Map());
    const judged = new Set<string>();
    const certain: Found[] = [];
    for (const setting of [AS_GIVEN, ...distinct(single).sort((a, b) => a.size - b.size), all]) {
      if (setting !== all && this.steps > SINGLE_STEPS_MAX) continue;
      for (const found of this.#sketch(setting)?.flaws ?? []) {
        if (judged.has(found.id) || (setting === all && SINGLE_BRANCH_FLAWS.includes(found.flaw.type))) continue;
        judged.add(found.id);
        const least = this.#withFewestChanges(found);
        if (this.#isCertain(least)) certain.push(least);
      }
    }
    // The lines of one text are out of place together.
    return firstOfEach(certain, (each) => (each.flaw.type === 'misindented' ? each.stroke.parts.at(-1) : each));
  }

  /** Undefined once the steps are used up. */
  #sketch(setting: Setting): { sketch: Sketch; flaws: Found[] } | undefined {
    if (this.steps > TEMPLATE_STEPS_MAX) return undefined;
    const sketch = new Sketch(this.parts, this.questions, setting, TEMPLATE_STEPS_MAX - this.steps);
    this.steps += sketch.steps;
    if (this.steps > TEMPLATE_STEPS_MAX) return undefined;
    const nameAt = (offset: number): string => {
      const last = sketch.strokeAt(offset)?.path?.at(-1);
      return typeof last === 'string' ? last : '';
    };
    const flaws = flawsIn(sketch.text, nameAt)
      .slice(0, FLAWS_MAX)
      .flatMap(({ flaw, offset, inFile }) => {
        const stroke = sketch.strokeAt(offset);
        const at = stroke && siteOf(sketch, stroke, offset - stroke.start, flaw);
        return at ? { flaw, inFile, sketch, stroke, at, id: `${flaw.type} ${siteKey(at)}` } : [];
      });
    return { sketch, flaws };
  }

  #withFewestChanges(found: Found): Found {
    // Most flaws need only the guards around them, which saves a sketch for each of the other changes.
    const own = this.questions.satisfying(found.stroke.parts.at(-1)?.guards ?? [], AS_GIVEN);
    const isFewer = own && own.size < found.sketch.setting.size;
    const start = (isFewer && this.#sketch(own)?.flaws.find(({ id }) => id === found.id)) || found;
    return [...start.sketch.setting.keys()].reduceRight((least, question) => {
      const fewer = new Map(least.sketch.setting);
      fewer.delete(question);
      return this.#sketch(fewer)?.flaws.find(({ id }) => id === found.id) ?? least;
    }, start);
  }

  /** Whether it is there however the doubtful questions come out, for as long as its part is printed. */
  #isCertain({ flaw, sketch: { setting, asked }, stroke, id }: Found): boolean {
    const part = stroke.parts.at(-1);
    if (flaw.type === 'wrong-type' && part?.guards.some(({ action }) => TESTS_TYPE.test(textOf(action)))) return false;
    // A chart may await the values for a volume, as it does for much else.
    if (flaw.type === 'no-volume' && setting.size === 0) return false;
    // A guard inside a loop may hold for one turn only.
    const isEachTurn =
      part?.guards.at(-1)?.keyword === 'range' || (startsObject(flaw) && repeatsObject(part?.guards ?? []));
    if (setting.has(SECOND_TURN) && !isEachTurn) return false;
    const isDoubtful = (question: Question): boolean => {
      if (question.isOpen) return true;
      // A default that is emptied may be one that the chart cannot do without, and a volume may await a Secret's name.
      if (setting.has(question)) return typeof question.given !== 'boolean' && !setting.get(question);
      return flaw.type === 'no-volume' && (question.given ?? '') === '';
    };
    const survives = (question: Question, answer: Scalar): boolean => {
      const other = this.#sketch(new Map(setting).set(question, answer));
      const isPrinted = other?.sketch.strokes.some(({ parts }) => parts.at(-1) === part);
      return isPrinted === false || !!other?.flaws.some((each) => each.id === id);
    };
    const doubtful = [...asked].filter(([question]) => isDoubtful(question));
    return (
      doubtful.every(([question, answers]) => [...answers].every((each) => survives(question, each))) &&
      this.steps <= TEMPLATE_STEPS_MAX
    );
  }
}

/** Whether a loop prints an object for each item that is switched on, as any number of them may be. */
function repeatsObject(guards: readonly Guard[]): boolean {
  const loop = guards.findLastIndex(({ keyword }) => keyword === 'range');
  const inner = guards.slice(loop + 1);
  const isSwitch = (condition: Condition): boolean =>
    condition.type === 'set' || (condition.type === 'and' && condition.operands.every(isSwitch));
  return loop >= 0 && inner.every((guard) => isSwitch(guard.condition) && holdsObject(guard));
}

function startsObject(flaw: Flaw): boolean {
  return flaw.type === 'joined-separator' || (flaw.type === 'duplicate-key' && /^(?:apiVersion|kind)$/.test(flaw.key));
}

/** A map or list of one line may pass where a longer one would not, and the text for a hole may be empty. */
function isShownBy(values: JsonObject, { sketch: { setting }, stroke: { text, path }, flaw }: Found): boolean {
  const valueOf = (at: ValuePath | undefined): Json | undefined =>
    at && isExact(at) ? valueAt(values, at) : undefined;
  if (text.includes(MARK.rest) && Object.keys(valueOf(path) ?? {}).length < 2) return false;
  if (text === MARK.hole && flaw.type === 'misindented') return false;
  return [...setting].every(([question, answer]) =>
    typeof answer === 'boolean' ? isTruthy(valueOf(question.path)) === answer : valueOf(question.path) === answer,
  );
}

function misprintOf({ flaw, inFile, at, stroke, sketch }: Found): Misprint {
  const changes = [...sketch.setting].reverse().flatMap(([{ path, given }, value]): Change | [] => {
    const was = typeof given === 'boolean' ? 'boolean' : isTruthy(given) ? 'filled' : 'blank';
    return path && isExact(path) ? { path, value, was } : [];
  });
  return { flaw, inFile, at, printed: stroke.path, changes, needsSecondTurn: sketch.setting.has(SECOND_TURN) };
}

/** Of each part, also in helpers. A variable may hold a helper's output and be printed many times, so each is `seen` once. */
function guardsIn(output: Output, found: Set<readonly Guard[]>, seen: Set<Output>): Set<readonly Guard[]> {
  if ('inner' in output) return guardsIn(output.inner, found, seen);
  if (output.type !== 'parts' || seen.has(output)) return found;
  seen.add(output);
  for (const part of output.parts) guardsIn(part.output, found.add(part.guards), seen);
  return found;
}

function distinct(settings: readonly Setting[]): Setting[] {
  const numbers = new Map(settings.flatMap((setting) => [...setting.keys()]).map((question, i) => [question, i]));
  return firstOfEach(
    settings.filter(({ size }) => size > 0),
    (setting) => [...setting].map(([question, answer]) => `${numbers.get(question)}=${answer}`).join(),
  );
}

/** If a helper's first line is out of place, its `include` put it there. In a text, the site is the rest of the line. */
function siteOf({ strokes }: Sketch, stroke: Stroke, offset: number, flaw: Flaw): Site | undefined {
  const before = stroke.text.slice(0, offset);
  const startsHelper = (part: Part): boolean =>
    !before.trimStart().includes('\n') &&
    strokes.find((each) => each.parts.includes(part) && each.text.trim() !== '') === stroke;
  const isOwnFault =
    flaw.type === 'unknown-field' ? flaw.meant !== undefined : stroke.path && flaw.type === 'wrong-type';
  const own = stroke.parts.filter(({ at }) => at.file.path !== undefined);
  const part = (isOwnFault ? undefined : own.find(startsHelper)) ?? own.at(-1);
  if (!part) return undefined;
  const { at, output } = part;
  if (output.type !== 'text' || output.text.length !== at.end - at.start) return at;
  const lines = output.text.split('\n');
  const index = before.split('\n').length - 1;
  const line = lines[index] ?? '';
  const start = at.start + lines.slice(0, index).reduce((total, each) => total + each.length + 1, 0);
  return { file: at.file, start: start + line.length - line.trimStart().length, end: start + line.trimEnd().length };
}
