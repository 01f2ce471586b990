const CELLS_MAX = 16_000_000;
const [UNLIKE, LOOSE, SAME_START, SAME] = [0, 1, 3, 4];

/**
 * For each rendered line, the template's line that most likely made it. Lines with the same literal text are paired in
 * order; a line between two pairs comes from an action between them, such as an `include`, or from a loop's body.
 */
export function align(template: readonly string[], rendered: readonly string[]): number[] {
  const patterns = template.map(patternOf);
  const likeness = (line: number, output: number): number => patterns[line]?.(rendered[output] ?? '') ?? UNLIKE;
  const pairs = template.length * rendered.length > CELLS_MAX ? [] : pairUp(template.length, rendered.length, likeness);
  let above = -1;
  return rendered.map((_, output) => {
    const paired = pairs[output];
    if (paired !== undefined) return (above = paired);
    const below = pairs.find((line, later) => later > output && line !== undefined) ?? template.length;
    const writer = template.findIndex((line, index) => index >= above && index < below && writesLines(line));
    if (writer >= 0) return writer;
    const alike = template.findIndex((_, line) => likeness(line, output) >= SAME_START);
    return alike >= 0 ? alike : Math.max(0, above);
  });
}

function patternOf(line: string): (output: string) => number {
  const [head = '', ...actions] = line.trimEnd().split('{{');
  if (/^\s*(?:#|$)/.test(head)) return () => UNLIKE;
  if (actions.length === 0) return (output) => (output.trimEnd() === head ? SAME : UNLIKE);
  const start = head.trimEnd();
  return (output) => (!output.startsWith(start) ? UNLIKE : start.includes(':') ? SAME_START : LOOSE);
}

function writesLines(line: string): boolean {
  return (
    /\{\{.*\b(?:include|template|toYaml|tpl|n?indent)\b/.test(line) &&
    (/^\s*\{\{/.test(line) || line.includes('indent'))
  );
}

/** The heaviest common subsequence: for each rendered line, its template line if it has one. */
function pairUp(
  lines: number,
  outputs: number,
  likeness: (line: number, output: number) => number,
): (number | undefined)[] {
  const table = new Uint32Array((lines + 1) * (outputs + 1));
  const best = (line: number, output: number): number => table[line * (outputs + 1) + output] ?? 0;
  for (let line = lines - 1; line >= 0; line--) {
    for (let output = outputs - 1; output >= 0; output--) {
      const paired = likeness(line, output) + best(line + 1, output + 1);
      table[line * (outputs + 1) + output] = Math.max(paired, best(line + 1, output), best(line, output + 1));
    }
  }
  const pairs: (number | undefined)[] = [];
  for (let [line, output] = [0, 0]; line < lines && output < outputs;) {
    const weight = likeness(line, output);
    if (weight > UNLIKE && best(line, output) === weight + best(line + 1, output + 1)) pairs[output++] = line++;
    else if (best(line, output) === best(line + 1, output)) line++;
    else output++;
  }
  return pairs;
}
