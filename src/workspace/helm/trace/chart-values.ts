// The values of one set, and the files in which they are written.
import {
  code,
  type FieldPath,
  formatPath,
  isJsonArray,
  isJsonObject,
  type Json,
  type JsonObject,
  startsWith,
  valueAt,
} from '../../../base';
import {
  ANY,
  type Chart,
  coalesced,
  type Guard,
  holds,
  isExact,
  originsOf,
  overlaps,
  pathsIn,
  readsOf,
  type ValuePath,
  valuesInAll,
} from '../../../chart';
import { strayKeyShown } from '../../../kube';
import type { Source } from '../../../manifest';
import type { Location } from '../../findings/diagnostic';

/** A key in a values file. */
export interface WrittenValue {
  readonly source: Source;
  readonly document: number;
  /** Within the file. A subchart's own file lacks the subchart's name. */
  readonly path: FieldPath;
  /** The file is one of the set's own, and not a chart's `values.yaml`. */
  readonly isGiven: boolean;
}

interface Layer extends Omit<WrittenValue, 'path'> {
  readonly scope: FieldPath;
  /** The file is in an archive, so nobody can open it. */
  readonly isPacked: boolean;
}

/** How many values one path with wildcards is taken to stand for. */
const EXPANSION_MAX = 2000;

export class ChartValues {
  /** The one that wins comes first. */
  readonly #layers: readonly Layer[];

  /** Of the `given` files, the last wins. `values` are the coalesced ones. */
  constructor(
    readonly chart: Chart,
    readonly given: readonly Source[],
    readonly values: JsonObject = coalesced(chart, valuesInAll(given)),
  ) {
    const own = given.flatMap((source) => layersOf(source, { scope: [], isGiven: true, isPacked: false }));
    this.#layers = [...own.reverse(), ...defaultsOf(chart, [])];
  }

  /** The paths under which a file's keys are among the values. A chart with two aliases has two. */
  scopesOf(file: string): FieldPath[] {
    return [...new Set(this.#layers.filter(({ source }) => source.id === file).map(({ scope }) => scope))];
  }

  /** Each value that a read of this path may see. */
  expand(path: ValuePath): { key: FieldPath; value: Json | undefined }[] {
    const keys = isExact(path) ? [path] : keysLike(this.values, path, []).slice(0, EXPANSION_MAX);
    return keys.map((key) => ({ key, value: valueAt(this.values, key) ?? this.#imported(key) }));
  }

  /** Every place that sets the key, the one that wins first. */
  writings(key: FieldPath): WrittenValue[] {
    return this.#writings(key).filter(({ isPacked }) => !isPacked);
  }

  /** Undefined if no file that the user can open gives the key its value. */
  winner(key: FieldPath): WrittenValue | undefined {
    const [first] = this.#writings(key);
    return first?.isPacked ? undefined : first;
  }

  /** Where to add a key that is not set: under the nearest key that the set's own files have, or else the defaults. */
  nearestWritten(key: FieldPath): WrittenValue | undefined {
    const prefixes = key.map((_, index) => key.slice(0, key.length - index));
    return prefixes
      .flatMap((prefix) => this.writings(prefix))
      .find(({ isGiven }) => isGiven || this.given.length === 0);
  }

  /** The key itself, and those from which Helm fills it. */
  originsOf(key: FieldPath): FieldPath[] {
    return originsOf(this.chart, key).filter(isExact);
  }

  /** False if one of the guards surely fails. */
  mayRun(guards: readonly Guard[]): boolean {
    const { written } = readsOf(this.chart);
    return guards.every(
      ({ condition }) =>
        holds(condition, this.values) !== false ||
        pathsIn(condition).some((path) => written.some((changed) => overlaps(changed, path))),
    );
  }

  #imported(key: FieldPath): Json | undefined {
    return this.originsOf(key)
      .map((origin) => valueAt(this.values, origin))
      .find((value) => value !== undefined);
  }

  /** A parent's `global` wins over a subchart's, whichever files they are in. */
  #writings(key: FieldPath): (WrittenValue & Layer)[] {
    const depthOfGlobal = (path: FieldPath): number => (path.includes('global') ? path.indexOf('global') : key.length);
    return this.originsOf(key)
      .sort((a, b) => depthOfGlobal(a) - depthOfGlobal(b))
      .flatMap((origin) => {
        const layers = this.#layers.filter(({ scope }) => startsWith(origin, scope));
        const has = ({ source, document, scope }: Layer, path: FieldPath): boolean =>
          valueAt(source.sections[document]?.document.value, path.slice(scope.length)) !== undefined;
        // Lists are not merged, so an item comes from the file whose list wins.
        const index = origin.findIndex((step) => typeof step === 'number');
        const sources = index < 0 ? layers : layers.filter((layer) => has(layer, origin.slice(0, index))).slice(0, 1);
        return sources
          .filter((layer) => has(layer, origin))
          .map((layer) => ({ ...layer, path: origin.slice(layer.scope.length) }));
      });
  }
}

function layersOf(source: Source, layer: Omit<Layer, 'source' | 'document'>): Layer[] {
  return source.sections.map((_, document) => ({ ...layer, source, document }));
}

function defaultsOf({ defaults, folder, dependencies }: Chart, scope: FieldPath): Layer[] {
  const own = defaults ? layersOf(defaults, { scope, isGiven: false, isPacked: folder === undefined }) : [];
  return [
    ...own.reverse(),
    ...dependencies.flatMap(({ key, chart }) => (chart ? defaultsOf(chart, [...scope, key]) : [])),
  ];
}

function keysLike(value: Json | undefined, [step, ...rest]: ValuePath, above: FieldPath): FieldPath[] {
  if (step === undefined) return [above];
  const all = isJsonArray(value) ? [...value.keys()] : isJsonObject(value) ? Object.keys(value) : [];
  return (step === ANY ? all : [step]).flatMap((key) => keysLike(valueAt(value, [key]), rest, [...above, key]));
}

/** A value that is an alias is changed at its anchor. */
export function atAnchor(written: WrittenValue): WrittenValue {
  const { source } = written;
  const { start, end } = source.rangeOf({ ...written, part: 'value' });
  const name = /^\*([\w.-]+)$/.exec(source.lineAt(start.line).slice(start.character, end.character))?.[1];
  if (name === undefined) return written;
  const before = source.text.slice(0, source.lines.offsetAt(start));
  const anchor = [...before.matchAll(/^[^#\n]*?[\s[,]&([\w.-]+) +(?=[^\s#])/gm)].findLast((match) => match[1] === name);
  const offset = anchor && anchor.index + anchor[0].length;
  const field =
    offset === undefined ? undefined : source.fieldAt(source.lines.rangeOf({ start: offset, end: offset }).start);
  return field ? { ...written, document: field.origin.document, path: field.origin.path } : written;
}

export function locationOf(written: WrittenValue, part?: 'key' | 'value'): Location {
  return { file: written.source.id, range: written.source.rangeOf({ ...written, part }) };
}

/** A secret may have slipped into a key, as in `{password:abc}`. */
export function formatKey(key: FieldPath): string {
  return formatPath(
    key.map((step) => (typeof step === 'number' || /^[\w./-]+$/.test(step) ? step : strayKeyShown(step))),
  );
}

export function nameOfKey(key: FieldPath): string {
  return code(`.Values.${formatKey(key)}`);
}
