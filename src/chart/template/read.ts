// What the analysis of a chart's templates finds.
import type { Span } from '../../manifest';
import type { ChartFile } from '../chart';
import type { ValuePath } from '../value-path';
import type { Condition } from './condition';
import type { Branch, Control, Key } from './syntax';

/** Offsets into the file's text. */
export interface Site extends Span {
  readonly file: ChartFile;
}

export function textOf({ file, start, end }: Site): string {
  return file.text.slice(start, end);
}

/** Equal sites of one chart have equal keys. */
export function siteKey({ file, start }: Site): string {
  return `${start} ${file.path ?? file.name}`;
}

export function isInBranch({ file, start, end }: Site, { action, branch }: Guard): boolean {
  return file === action.file && branch.start <= start && end <= branch.end;
}

/** Whether the branch prints a whole object, and not only some of its fields. */
export function holdsObject({ action: { file }, branch: { start, end } }: Guard): boolean {
  return /^kind:/m.test(textOf({ file, start, end }));
}

/** A file under `templates/`, as Helm renders it for one chart. A chart with two aliases has each file twice. */
export interface Entry {
  readonly file: ChartFile;
  /** The keys of the dependencies that lead to its chart, which are also the path of that chart's values. */
  readonly scope: readonly string[];
  /** As `# Source:` names it: `shop/charts/db/templates/service.yaml`. */
  readonly name: string;
}

/** A branch of an `if`, a `with` or a `range`. */
export interface Guard {
  readonly keyword: Control['type'] | 'else';
  /** What must hold for the branch to run. That of an `else` is already negated. */
  readonly condition: Condition;
  /** The action that opens the control. */
  readonly action: Site;
  readonly branch: Branch;
}

/** Where an action runs. A helper's actions run once for each `include` of it. */
export interface Context {
  readonly entry: Entry;
  /** The actions with `include`, `template` or `tpl` that lead here, from the entry inwards. */
  readonly includes: readonly Site[];
  /** From the outermost inwards, also those around the `includes`. */
  readonly guards: readonly Guard[];
}

/**
 * What an action does with a value, from least to most:
 * - `passed`: hands it to a variable, a helper or the dot. What is done with it there is another read.
 * - `tested`: decides by it, or goes through its keys.
 * - `whole`: computes something from it or loses track of it, so any key under it may count.
 * - `printed`: writes it out whole, or something that is computed from it.
 */
export type Use = 'passed' | 'tested' | 'whole' | 'printed';

export interface Read extends Context {
  readonly path: ValuePath;
  readonly use: Use;
  /** From `{{` to `}}`. */
  readonly action: Site;
  /** The field chain that names it. If it arrived in a variable or as the dot, this is the action. */
  readonly at: Site;
  /** The keys of that chain that spell the end of `path`: `image` and `tag` in `$.Values.image.tag`. */
  readonly keys: readonly Key[];
}
