// A template's text under one setting, with a mark in place of whatever only the values can tell.
import { countWhile, ensure, isJsonArray, isJsonObject, type Json } from '../../base';
import type { Output, Part } from '../template/output';
import type { Guard } from '../template/read';
import { ANY, type ValuePath } from '../value-path';
import { answerTo, type Asked, type Question, type Questions, SECOND_TURN, type Setting } from './setting';

/** Characters for private use, so that no template has them. */
export const MARK = {
  /** Any text. */
  hole: '\uE000',
  /** A map or a list in Go's own notation: `map[a:b]`. */
  unformatted: '\uE001',
  /** The first line from `toYaml`: of a list, a map, an item of a list, or what may be any of them or a scalar. */
  list: '\uE002',
  map: '\uE003',
  item: '\uE004',
  yaml: '\uE005',
  /** Its further lines. */
  rest: '\uE006',
} as const;

export const ANY_MARK = new RegExp(`[${Object.values(MARK).join('')}]`);

const CHARACTERS_PER_STEP = 100;

/** A run of a sketch's text. */
export interface Stroke {
  text: string;
  /** Its offset, once the sketch is done. */
  start: number;
  /** The one that printed it, after those that include its helper. */
  readonly parts: readonly Part[];
  /** The value that it shows. */
  readonly path?: ValuePath;
}

export class Sketch {
  readonly strokes: Stroke[] = [];
  /** The questions that decided what is printed. */
  readonly asked: Asked = new Map();
  readonly text: string;
  steps = 0;
  readonly #holds = new Map<readonly Guard[], boolean>();

  constructor(
    parts: readonly Part[],
    private readonly questions: Questions,
    readonly setting: Setting,
    private readonly stepsMax: number,
  ) {
    this.#printAll(parts, [], 0);
    let text = '';
    for (const stroke of this.strokes) [stroke.start, text] = [text.length, text + stroke.text];
    this.text = text;
  }

  strokeAt(offset: number): Stroke | undefined {
    return this.strokes[countWhile(this.strokes, ({ start }) => start <= offset) - 1];
  }

  /** The loops among the first `depth` guards of the parts are being turned already. */
  #printAll(parts: readonly Part[], outer: readonly Part[], depth: number): void {
    let next = 0;
    for (const [i, part] of parts.entries()) {
      if (++this.steps > this.stepsMax) return;
      const { guards, output } = part;
      if (i < next) continue;
      const loop = this.setting.has(SECOND_TURN)
        ? guards.findIndex(({ keyword }, j) => j >= depth && keyword === 'range')
        : -1;
      if (loop >= 0) {
        for (next = i; parts[next]?.guards[loop] === guards[loop];) next++;
        for (let turn = 0; turn < 2; turn++) this.#printAll(parts.slice(i, next), outer, loop + 1);
      } else if (this.#allHold(guards)) this.#print(output, [...outer, part]);
    }
  }

  #allHold(guards: readonly Guard[]): boolean {
    return ensure(this.#holds, guards, () =>
      guards.every((guard) => this.questions.holds(guard, this.setting, this.asked)),
    );
  }

  #print(output: Output, parts: readonly Part[]): void {
    const first = this.strokes.length;
    switch (output.type) {
      case 'text':
        return this.#add(output.text, parts);
      case 'value': {
        const question = this.questions.about(output.path);
        return this.#add(printed(question, answerTo(question, this.setting)), parts, output.path);
      }
      case 'yaml':
        return this.#add(asYaml(output.path && this.questions.about(output.path)), parts, output.path);
      case 'quoted':
        return this.#add(`"${MARK.hole}"`, parts);
      case 'unknown':
        return this.#add(MARK.hole, parts);
      case 'parts':
        return this.#printAll(output.parts, parts, parts.at(-1)?.guards.length ?? 0);
      case 'indented': {
        const newLine = `\n${' '.repeat(output.width)}`;
        this.#add(output.startsLine ? newLine : newLine.slice(1), parts);
        this.#print(output.inner, parts);
        for (const stroke of this.strokes.slice(first + 1))
          if (this.#spend(stroke.text)) stroke.text = stroke.text.replaceAll('\n', newLine);
        return;
      }
      case 'trimmed': {
        this.#print(output.inner, parts);
        const inner = this.strokes.slice(first);
        for (const stroke of inner) if ((stroke.text = stroke.text.trimStart())) break;
        for (const stroke of inner.reverse()) if ((stroke.text = stroke.text.trimEnd())) break;
      }
    }
  }

  #add(text: string, parts: readonly Part[], path?: ValuePath): void {
    if (this.#spend(text)) this.strokes.push({ text, start: 0, parts, path });
  }

  /** False once the steps are used up. */
  #spend(text: string): boolean {
    this.steps += text.length / CHARACTERS_PER_STEP;
    return this.steps <= this.stepsMax;
  }
}

/** A plain word is printed as it is, since it may be a kind or a key, or be read as a number. */
function printed({ given, isOpen }: Question, answer: Json | undefined): string {
  // Many a value is `false` until it is given a text.
  if (isOpen || (given === false && answer)) return MARK.hole;
  if (typeof given === 'object' && given !== null) return MARK.unformatted;
  if (typeof given === 'number' || typeof given === 'boolean') return String(given);
  return typeof answer === 'string' && /^\w[\w./-]*$/.test(answer) ? answer : MARK.hole;
}

/** Any map or list may be given a second line. */
function asYaml(question: Question | undefined): string {
  const given = question?.given;
  if (question?.path?.at(-1) === ANY && isJsonArray(question.parent?.given)) return `${MARK.item}\n${MARK.rest}`;
  if (isJsonArray(given)) return `${MARK.list}\n${MARK.rest}`;
  if (isJsonObject(given)) return `${MARK.map}\n${MARK.rest}`;
  return given === undefined || given === null ? `${MARK.yaml}\n${MARK.rest}` : MARK.hole;
}
