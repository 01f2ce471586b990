// Why a path of a JSON patch or a replacement leads nowhere in an object.
import { code, count, isJsonArray, isJsonObject, type Json, nearest, own } from '../../base';
import { isStrayKey, labelsAt, listAt, textAt } from '../../kube';

export interface DeadEnd {
  /** How many steps lead somewhere. */
  readonly depth: number;
  /** What is there instead, as a clause. */
  readonly found: string;
  /** The path that was probably meant. */
  readonly meant?: readonly string[];
}

/** `[name=web]`, by which a replacement picks an item of a list. */
const ITEM_FILTER = /^\[([^=]+)=(.*)\]$/;

/** `spec.containers.[name=web].image`. A key with a dot in it is written in brackets, or with a backslash. */
export function parseFieldPath(text: string): string[] {
  const steps = text.match(/\[[^\]]*\]|(?:\\\.|[^.])+/g) ?? [];
  return steps.map((step) => (ITEM_FILTER.test(step) ? step : step.replace(/^\[(.*)\]$/, '$1').replaceAll('\\.', '.')));
}

export function formatFieldPath(steps: readonly string[]): string {
  return steps.map((step) => (step.includes('.') && !ITEM_FILTER.test(step) ? `[${step}]` : step)).join('.');
}

/** Undefined if the whole path leads somewhere. A key that holds `separator` may have been taken for several steps. */
export function deadEndOf(root: Json, steps: readonly string[], separator: '/' | '.'): DeadEnd | undefined {
  let node = root;
  for (const [depth, step] of steps.entries()) {
    const inner = childOf(node, step);
    if (inner !== undefined && (inner !== null || depth === steps.length - 1)) {
      node = inner;
      continue;
    }
    const { found, rest } = isJsonArray(node)
      ? inList(node, steps.slice(depth))
      : inMap(node, steps.slice(depth), separator);
    return { depth, found, meant: rest && [...steps.slice(0, depth), ...rest] };
  }
  return undefined;
}

function childOf(node: Json, step: string): Json | undefined {
  if (!isJsonArray(node)) return isJsonObject(node) ? own(node, step) : undefined;
  const [, key, wanted] = ITEM_FILTER.exec(step) ?? [];
  if (key === undefined) return step === '*' ? node[0] : /^-?\d+$/.test(step) ? node.at(Number(step)) : undefined;
  return node.find((item) => own(labelsAt(item), key) === wanted);
}

interface Instead {
  readonly found: string;
  readonly rest?: readonly string[];
}

function inList(items: readonly Json[], [step = '', ...rest]: readonly string[]): Instead {
  const names = listAt(items).map((item) => textAt(item, 'name'));
  const [, key, wanted = ''] = ITEM_FILTER.exec(step) ?? [];
  if (key !== undefined) {
    const name = key === 'name' ? nearest(wanted, names) : undefined;
    return {
      found: `has no item with that ${code(key)}`,
      rest: name === undefined ? undefined : [`[name=${name}]`, ...rest],
    };
  }
  if (/^-?\d+$/.test(step)) return { found: `has ${count(items.length, 'item')}, counted from 0` };
  const index = names.indexOf(step);
  return { found: 'is a list, whose items go by number', rest: index < 0 ? undefined : [String(index), ...rest] };
}

function inMap(node: Json, steps: readonly string[], separator: string): Instead {
  const [step = '', ...rest] = steps;
  if (!isJsonObject(node)) return { found: 'holds no fields' };
  const keys = Object.keys(node).filter(
    (key) => node[key] !== undefined && !isStrayKey(key.replace('/', ''), node[key]),
  );
  const length =
    steps.findIndex((_, index) => index > 0 && keys.includes(steps.slice(0, index + 1).join(separator))) + 1;
  const [meant, after] =
    length > 0 ? [steps.slice(0, length).join(separator), steps.slice(length)] : [nearest(step, keys), rest];
  return { found: `has no ${code(step)}`, rest: meant === undefined ? undefined : [meant, ...after] };
}
