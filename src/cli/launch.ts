#!/usr/bin/env node
// Starts the commands from the bytecode that the build left, which saves each run about 80 ms of compiling.
// Where there is none, or another V8 made it, they are compiled as usual.
import 'node:child_process';
import 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import 'node:os';
import { join } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { Script } from 'node:vm';

/** A command ends before V8's best code would pay for itself, and keeps most of what it allocates. */
const SHORT_RUN_FLAGS = [
  '--no-turbo-inlining',
  '--no-baseline-batch-compilation',
  '--semi-space-growth-factor=16',
  // Later versions lack this one, and would say so on stderr.
  ...(process.versions.v8.startsWith('11.3.') ? ['--interrupt-budget=400000'] : []),
];

// Bytecode is bound to the flags that it was made under: Node's own is read before they change, and ours after.
if (process.argv[2] !== 'lsp') setFlagsFromString(SHORT_RUN_FLAGS.join(' '));

const filename = join(__dirname, 'commands.js');
export const bytecodeFile = join(__dirname, 'commands.bytecode');

export const script = new Script(readFileSync(filename, 'utf8'), {
  filename,
  cachedData: existsSync(bytecodeFile) ? readFileSync(bytecodeFile) : undefined,
});

const start: unknown = script.runInThisContext();
if (typeof start === 'function') Reflect.apply(start, undefined, [require, __dirname, filename]);
