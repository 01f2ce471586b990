// Reads a case without Drydock's own parser, so that the real kubectl gets what was written even if Drydock misreads it.

export interface Line {
  readonly command: string;
  readonly argv: readonly string[];
  readonly stdin: string | undefined;
  readonly background: boolean;
}

export interface Script {
  readonly text: string;
  readonly lines: readonly Line[];
  /** What `# compare:` comments ask for: `peaks`, `order`, `policies` and `no-objects`. */
  readonly compare: readonly string[];
  /** The version that `# kubernetes:` asks for, or 1.34. */
  readonly kubernetes: string;
  /** The major version that `# helm:` asks for, or 4. Nothing, if no line runs Helm. */
  readonly helm: number | undefined;
}

export function readScript(text: string): Script {
  const rest = text.split(/\r?\n/);
  const lines: Line[] = [];
  while (rest.length > 0) {
    let command = rest.shift()?.trim() ?? '';
    if (!command || command.startsWith('#')) continue;
    while (command.endsWith('\\')) command = command.slice(0, -1) + (rest.shift()?.trim() ?? '');
    const background = command.endsWith('&');
    if (background) command = command.slice(0, -1).trim();
    const heredoc = /\s*<<\s*['"]?(\w+)['"]?$/.exec(command);
    if (heredoc) command = command.slice(0, heredoc.index);
    const stdin = heredoc?.[1] === undefined ? undefined : takeHeredoc(rest, heredoc[1]);
    lines.push({ command, argv: wordsOf(command), stdin, background });
  }
  const compare = [...text.matchAll(/^# compare: (.*)$/gm)].flatMap(([, names = '']) => names.split(/[ ,]+/));
  const runsHelm = lines.some(({ argv }) => argv[0] === 'helm');
  const kubernetes = /^# kubernetes: (\S+)$/m.exec(text)?.[1] ?? '1.34';
  return {
    text,
    lines,
    compare,
    kubernetes,
    helm: runsHelm ? Number(/^# helm: (\d)/m.exec(text)?.[1] ?? 4) : undefined,
  };
}

function takeHeredoc(rest: string[], delimiter: string): string {
  const end = rest.indexOf(delimiter);
  if (end < 0) throw new Error(`No line with only ${delimiter} ends a heredoc.`);
  return `${rest
    .splice(0, end + 1)
    .slice(0, -1)
    .join('\n')}\n`;
}

function wordsOf(command: string): string[] {
  const words = command.match(/(?:'[^']*'|"(?:\\.|[^"\\])*"|[^\s'"])+/g) ?? [];
  const comment = words.findIndex((word) => word.startsWith('#'));
  return (comment < 0 ? words : words.slice(0, comment)).map((word) =>
    word.replace(
      /'([^']*)'|"((?:\\.|[^"\\])*)"/g,
      (_, single: string | undefined, double: string) => single ?? double.replace(/\\(["\\$])/g, '$1'),
    ),
  );
}
