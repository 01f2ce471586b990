import { parseArgs, type ParseArgsConfig } from 'node:util';
import { code, memoize } from '../base';

/** The command cannot be done. Its message is printed as it is, and the exit status is 2. */
export class UsageError extends Error {}

type Options = NonNullable<ParseArgsConfig['options']>;
export type Parsed<T extends Options> = ReturnType<typeof parseArgs<{ options: T; allowPositionals: true }>>;

export function parseFlags<const T extends Options>(args: string[], options: T): Parsed<T> {
  // As in kubectl, `-o=json` is `-o json`.
  const spaced = args.flatMap((arg) => (/^-\w=/.test(arg) ? [arg.slice(0, 2), arg.slice(3)] : arg));
  for (const token of parseArgs({ args: spaced, options, strict: false, tokens: true }).tokens) {
    if (token.kind !== 'option') continue;
    const type = Object.hasOwn(options, token.name) ? options[token.name]?.type : undefined;
    const flag = code(token.rawName);
    if (!type) throw new UsageError(`There is no flag ${flag}. See \`drydock --help\`.`);
    if (type === 'boolean' && token.value !== undefined) throw new UsageError(`${flag} takes no value.`);
    if (type === 'string' && (token.value === undefined || (!token.inlineValue && /^-./.test(token.value))))
      throw new UsageError(`${flag} needs a value.`);
  }
  return parseArgs({ args: spaced, options, allowPositionals: true });
}

const BATCH_LENGTH = 64 * 1024;

/** Once for each stream, since Node.js warns of more than ten listeners. */
const ignoreErrorsOf = memoize((stream: NodeJS.WriteStream) => stream.on('error', () => undefined));

/** Writes to standard output as fast as it is read, and stops quietly if its reader has gone. */
export async function print(pieces: Iterable<string>): Promise<void> {
  // Each write reports its own error.
  ignoreErrorsOf(process.stdout);
  let batch = '';
  for (const piece of pieces) {
    batch += piece;
    if (batch.length < BATCH_LENGTH) continue;
    if (!(await write(batch))) return;
    batch = '';
  }
  await write(batch);
}

async function write(text: string): Promise<boolean> {
  const error = await new Promise<Error | null | undefined>((resolve) => process.stdout.write(text, resolve));
  if (!error) return true;
  if ('code' in error && error.code === 'EPIPE') return false;
  throw new UsageError(`The output cannot be written: ${error.message}`);
}

export function printError(message: string): void {
  ignoreErrorsOf(process.stderr);
  process.stderr.write(`drydock: ${printable(message)}\n`);
}

/** Replaces control characters, so that a user's text cannot drive the terminal. */
export function printable(text: string): string {
  return text.replace(/\r\n/g, '\n').replace(/[^\P{Cc}\n\t]/gu, '\uFFFD');
}
