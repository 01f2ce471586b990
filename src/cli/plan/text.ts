import type { Line } from '../../analysis';
import { oneLine, painter } from '../report/terminal';
import {
  findingLines,
  headlineOf,
  mendedLines,
  type Section,
  sectionsOf,
  uncoveredSection,
  unplayedLines,
} from './digest';
import type { Plan } from './plan';

const BOLD = '1';
const COLOURS: Partial<Record<Line['mark'], string>> = { '-': '31', '+': '32', '~': '33', '!': '1;31', '#': '2' };

export function* text(plan: Plan): Generator<string> {
  const paint = painter();
  const sections: Section[] = [
    ...sectionsOf(plan.sets),
    { title: 'New findings', lines: findingLines(plan) },
    uncoveredSection(plan),
    { title: 'Mended', lines: mendedLines(plan) },
    { title: 'Not played', lines: unplayedLines(plan) },
  ];
  for (const { title, lines } of sections.filter((section) => section.lines.length > 0)) {
    yield `${paint(BOLD, oneLine(title))}\n`;
    for (const { mark, text: words } of lines) {
      const [line, colour] = [`${mark} ${oneLine(words)}`, COLOURS[mark]];
      yield `  ${colour ? paint(colour, line) : line}\n`;
    }
    yield '\n';
  }
  yield `${paint(BOLD, 'Plan:')} ${headlineOf(plan)}\n`;
}
