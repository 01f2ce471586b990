// One comment on a pull request. Users' text stands only in code, where no link, mention or command takes effect.
import type { Line } from '../../analysis';
import { count, truncated } from '../../base';
import { oneLine } from '../report/terminal';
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

/** GitHub takes 65,536 characters. The rest is left for what a job adds. */
const LENGTH_MAX = 60_000;
const [LINE_WIDTH, LEADING_MAX, SECTION_LINES_MAX] = [500, 15, 80];

export function markdown(plan: Plan): string[] {
  const sections = sectionsOf(plan.sets);
  const harms = sections.flatMap(({ title, lines }) =>
    lines
      .filter(({ mark }) => mark === '!' || mark === '-')
      .map(({ mark, text }) => ({ mark, text: `${title}: ${text}` })),
  );
  const shortfalls = plan.shortfalls.map((text): Line => ({ mark: '!', text }));
  const uncovered = uncoveredSection(plan);
  const open = (heading: string, lines: readonly Line[]): string[] =>
    lines.length > 0 ? [`**${heading}**\n\n${fenced(lines, LEADING_MAX)}\n`] : [];
  const pieces = [
    `### Drydock plan\n\n${headlineOf(plan)}\n\n`,
    ...open('Not checked', shortfalls),
    ...open('Look at these first', harms),
    ...open('New findings', findingLines(plan)),
    ...open(uncovered.title, uncovered.lines),
  ];
  let length = pieces.join('').length;
  const unplayed = { title: 'Not played', lines: unplayedLines(plan) };
  const details = [unplayed, ...sections, { title: 'Mended', lines: mendedLines(plan) }].flatMap((section) =>
    folded(section),
  );
  const fitting = details.filter((piece) => (length += piece.length) <= LENGTH_MAX);
  const hidden = details.length - fitting.length;
  const rest = hidden > 0 ? [`${count(hidden, 'more section')} did not fit. \`drydock plan\` prints all.\n`] : [];
  return [...pieces, ...fitting, ...rest];
}

function folded({ title, lines }: Section): string[] {
  if (lines.length === 0) return [];
  const summary = clipped(title).replace(/[^\p{L}\p{N} ,./-]/gu, (character) => `&#${character.codePointAt(0) ?? 0};`);
  return [`<details><summary><code>${summary}</code></summary>\n\n${fenced(lines, SECTION_LINES_MAX)}\n</details>\n\n`];
}

/** No line can close the fence: each starts with its mark, or is indented by more than three spaces. */
function fenced(lines: readonly Line[], shownMax: number): string {
  const hidden = lines.length - shownMax;
  const body = lines.slice(0, shownMax).map(({ mark, text }) => `${mark} ${clipped(text)}`);
  return ['```diff', ...body, ...(hidden > 0 ? [`# and ${count(hidden, 'more line')}`] : []), '```\n'].join('\n');
}

function clipped(text: string): string {
  return truncated(oneLine(text), LINE_WIDTH);
}
