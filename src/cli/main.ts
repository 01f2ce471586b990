#!/usr/bin/env node
import { version } from '../../package.json';
import { WorkspaceError } from '../workspace';
import { HELP } from './help';
import { print, printError, UsageError } from './io';

/** Takes the arguments after the command's name, and returns the exit status. */
type Main = (args: string[]) => number | Promise<number>;

/** A command's module is loaded only when that command is run. */
const COMMANDS = new Map<string, () => Promise<{ main: Main }>>([
  ['check', () => import('./check')],
  ['fetch', () => import('./fetch')],
  ['lsp', () => import('./lsp')],
  ['plan', () => import('./plan')],
  ['run', () => import('./run')],
  ['snapshot', () => import('./snapshot')],
]);

const STATUS_NOT_DONE = 2;

async function answer(text: string): Promise<number> {
  await print([text]);
  return 0;
}

async function dispatch([name, ...args]: string[]): Promise<number> {
  if (name === undefined) {
    process.stderr.write(HELP);
    return STATUS_NOT_DONE;
  }
  if (['--version', '-v', 'version'].includes(name)) return answer(`${version}\n`);
  if (name === 'help' || [name, ...args].some((arg) => arg === '--help' || arg === '-h')) return answer(HELP);
  const load = COMMANDS.get(name);
  if (!load)
    throw new UsageError(
      `There is no ${name.startsWith('-') ? 'flag' : 'command'} \`${name}\`. See \`drydock --help\`.`,
    );
  return (await load()).main(args);
}

dispatch(process.argv.slice(2)).then(
  (status) => (process.exitCode = status),
  (error: unknown) => {
    const isExpected = error instanceof UsageError || error instanceof WorkspaceError;
    printError(isExpected ? error.message : `This is a fault in Drydock, not in your files: ${String(error)}`);
    if (process.env.DRYDOCK_DEBUG) console.error(error);
    process.exitCode = STATUS_NOT_DONE;
  },
);
