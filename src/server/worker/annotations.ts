// Turns what the analysis says of fields into what the editor shows at ranges of one file.
import type { Range } from 'vscode-languageserver-protocol';
import {
  type Hover,
  hoversOf,
  type Lens,
  lensesOf,
  linksOf,
  type Place,
  type Rewrite,
  type Simulation,
  sleepOffersOf,
  type TerminationOffer,
  terminationOffersOf,
  unplayedIn,
} from '../../analysis';
import { deepEqual, ensure, groupBy, memoize } from '../../base';
import type { SetResult } from '../../workspace';
import type { Converter } from './convert';
import { deployerLenses } from './deployer-lenses';
import { deployerLinks } from './deployer-links';
import type { Annotations, RangeLink } from './messages';
import type { WorkerState } from './state';

interface Explanation {
  readonly hovers: readonly Hover[];
  readonly lenses: readonly Lens[];
  readonly offers: readonly TerminationOffer[];
  readonly rewrites: readonly Rewrite[];
}

/** Hovers simulate rollouts, which is slow, so they are cached for each simulation. */
const explanations = memoize<Simulation, Map<string, Explanation>>(() => new Map());

function explain(simulation: Simulation, source: string): Explanation {
  const unplayed = new Set(unplayedIn(simulation).flatMap(({ at }) => (at.source === source ? at.document : [])));
  return {
    hovers: hoversOf(simulation, source),
    lenses: lensesOf(simulation, source).map((lens) =>
      unplayed.has(lens.at.document) ? { ...lens, text: `${lens.text} · effects not played` } : lens,
    ),
    offers: terminationOffersOf(simulation, source),
    rewrites: sleepOffersOf(simulation, source),
  };
}

/**
 * The sources of a run that a file may have contributed to. A patch or a template may contribute to any in a render.
 */
export function sourcesOf({ set, simulation }: SetResult, file: string): string[] {
  return set.type === 'plain' ? [file] : [...new Set(simulation?.input.manifests.map(({ origin }) => origin.source))];
}

/**
 * The range of a field's key, and of its value if that is a scalar on the same line. Undefined if it is not in this
 * file.
 */
export function rangeIn(result: SetResult, file: string, place: Place): Range | undefined {
  const key = result.locate({ ...place, part: 'key' });
  if (key.file !== file) return undefined;
  // A field that the render generated is located at a nearby one, which must not get its annotations.
  if (result.set.type !== 'plain' && !deepEqual(result.fieldAt(file, key.range.start)?.origin.path, place.path))
    return undefined;
  const value = result.locate({ ...place, part: undefined });
  const isBeside = value.file === file && value.range.start.line === key.range.start.line;
  return isBeside ? { start: key.range.start, end: value.range.end } : key.range;
}

type FieldAnnotations = Omit<Annotations, 'revision' | 'summary'>;

/** `sender` is the result of the set that sends the file's own objects, and `active` the id of its active set. */
export function annotate(
  { workspace, convert }: WorkerState,
  sender: SetResult,
  file: string,
  active?: string,
): FieldAnnotations {
  const { lenses = [], definitions = [], references = [], ...rest } = annotateObjects(sender, file, convert);
  const links = deployerLinks(sender, file, convert);
  // A deployer that is not applied deploys nothing, so its own lens says more.
  const lineOf = ({ range }: { range: Range }): number => range.start.line;
  const unapplied = new Set(lenses.filter(({ text }) => /^(?:refused|never applied)/.test(text)).map(lineOf));
  const ofDeployers = deployerLenses(workspace, sender, file).filter((lens) => !unapplied.has(lineOf(lens)));
  const taken = new Set(ofDeployers.map(lineOf));
  return {
    ...rest,
    lenses: [...lenses.filter((lens) => !taken.has(lineOf(lens))), ...ofDeployers]
      .map(({ set = sender.set.id, ...lens }) => (set === active ? lens : { ...lens, set }))
      .sort((a, b) => lineOf(a) - lineOf(b)),
    definitions: [...definitions, ...links.definitions],
    references: [...references, ...links.references],
    paths: links.paths,
  };
}

function annotateObjects(result: SetResult, file: string, convert: Converter): FieldAnnotations {
  const { simulation } = result;
  if (!simulation) return {};
  const sources = sourcesOf(result, file);
  const explained = sources.map((source) =>
    ensure(explanations(simulation), source, () => explain(simulation, source)),
  );
  const placed = <T>(at: Place, item: T): (T & { range: Range })[] => {
    const range = rangeIn(result, file, at);
    return range ? [{ ...item, range }] : [];
  };

  const own = new Set(sources);
  const linked = (pairs: readonly (readonly [here: Place, there: Place])[]): RangeLink[] => {
    const mine = pairs.filter(([here]) => own.has(here.source));
    const groups = groupBy(mine, ([{ source, document, path }]) => JSON.stringify([source, document, path]));
    return [...groups.values()].flatMap((group) => {
      const targets = group.map(([, there]) => convert.location(result.locate(there)));
      return group[0] ? placed(group[0][0], { targets }) : [];
    });
  };
  const pairs = linksOf(simulation).flatMap(({ from, to }) => to.map((target) => [from, target] as const));

  return {
    hovers: explained.flatMap(({ hovers }) => hovers).flatMap(({ at, markdown }) => placed(at, { text: markdown })),
    lenses: explained
      .flatMap(({ lenses }) => lenses)
      .flatMap(({ at, text }) => {
        const top = result.locate({ ...at, path: [...at.path, 'apiVersion'] });
        return top.file === file ? { text, range: top.range } : [];
      }),
    rollouts: explained.flatMap(({ offers }) => offers).flatMap(({ at }) => placed(at, {})),
    rewrites: explained.flatMap(({ rewrites }) => rewrites).flatMap(({ at }) => placed(at, {})),
    definitions: linked(pairs),
    references: linked(pairs.map(([from, to]) => [to, from])),
  };
}
