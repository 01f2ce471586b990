import { code } from '../../base';
import { textErrorOf, type TextRule } from '../../cluster';
import { CommandError } from '../send/client';
import type { Command } from './command';

/** Ends the command before anything is sent, unless the text follows one of the API's rules. */
export function checkArgument(rule: TextRule, text: string): void {
  const objection = textErrorOf(text, rule);
  if (objection !== undefined) throw new CommandError(objection);
}

export function required({ flags }: Command, name: string): string {
  const value = flags.text(name);
  if (value === undefined) throw new CommandError(`${code(`--${name}`)} is required.`);
  return value;
}

export function intOrString(text: string): number | string {
  return /^-?\d{1,9}$/.test(text) ? Number(text) : text;
}

/** `key=value`, where the value may hold more `=`. */
export function parsePair(text: string): [string, string] {
  const sign = text.indexOf('=');
  if (sign <= 0) throw new CommandError(`${code(text)} is not of the form \`key=value\`.`);
  return [text.slice(0, sign), text.slice(sign + 1)];
}

export function parsePairs(texts: readonly string[]): Record<string, string> | undefined {
  return texts.length > 0 ? Object.fromEntries(texts.map(parsePair)) : undefined;
}

/** Splits `deploy web a=1 b-` into what names objects and what changes them. */
export function splitChanges({ args, trailing }: Command): { names: string[]; changes: string[] } {
  const all = [...args, ...trailing];
  const first = all.findIndex((arg) => arg.includes('=') || (arg.length > 1 && arg.endsWith('-')));
  return first < 0 ? { names: all, changes: [] } : { names: all.slice(0, first), changes: all.slice(first) };
}

export interface KeyChanges {
  readonly added: readonly [string, string][];
  readonly removed: readonly string[];
}

/** `key=value` sets, and `key-` removes. */
export function parseChanges(words: readonly string[]): KeyChanges {
  const isRemoval = (word: string): boolean => !word.includes('=') && word.endsWith('-');
  const added = words.filter((word) => !isRemoval(word)).map(parsePair);
  const removed = words.filter(isRemoval).map((word) => word.slice(0, -1));
  const both = added.find(([key]) => removed.includes(key));
  if (both) throw new CommandError(`${code(both[0])} cannot be both set and removed.`);
  return { added, removed };
}

/** kubectl takes fewer names than the API server does. */
export function checkVariableName(name: string): void {
  if (!/^(?!\.$|\.\.)[-._a-z][-.\w]*$/i.test(name))
    throw new CommandError(
      `${code(name)} cannot name a variable here: use letters, digits, \`-\`, \`_\` and \`.\`, and no digit first.`,
    );
}
