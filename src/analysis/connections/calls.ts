// Who means to call whom, from the addresses in a pod's variables, arguments and ConfigMaps. Secrets are not read.

import { ensure, type FieldPath, memoize, own } from '../../base';
import { containersOf, type KubeObject, labelsAt, type PlacedContainer, textAt } from '../../kube';
import { namespaceOf, type Pods } from '../../network';
import { referencesOf } from '../relations/references';
import { type Address, addressesIn } from './addresses';

/** A text that holds settings, and where it is written. */
interface Setting {
  /** The workload itself, or a ConfigMap. */
  readonly holder: KubeObject;
  readonly path: FieldPath;
  readonly name: string;
  readonly text: string;
  /** The pod takes the whole ConfigMap, and may well use only a part. */
  readonly isInBulk: boolean;
}

export interface Call extends Address {
  readonly from: Pods;
  readonly setting: Setting;
}

export type FindConfigMap = (namespace: string, name: string) => KubeObject | undefined;

/** A larger file is data, and no program's settings. */
export const FILE_LENGTH_MAX = 100_000;
const CALLS_MAX = 100;
const OWN_ADDRESS = /^(?:localhost|true|false|null|none)$/;

const configMapsOf = memoize(({ object }: Pods) => referencesOf(object).filter(({ ref }) => ref.kind === 'ConfigMap'));

/** The trials on one snapshot share most of their pods. Their calls hold for as long as the ConfigMaps are the same. */
const lastCalls = new WeakMap<Pods, { holders: readonly (KubeObject | undefined)[]; calls: readonly Call[] }>();

export function callsBy(from: Pods, find: FindConfigMap): readonly Call[] {
  const holders = configMapsOf(from).map(({ ref }) => find(namespaceOf(from), ref.name));
  const last = lastCalls.get(from);
  if (last?.holders.every((holder, i) => holder === holders[i])) return last.calls;
  const calls = callsWith(from, holders);
  lastCalls.set(from, { holders, calls });
  return calls;
}

/** `holders` has what was found for each of `configMapsOf(from)`. */
function callsWith(from: Pods, holders: readonly (KubeObject | undefined)[]): Call[] {
  const variables = new Map<string, string>();
  const settings = [
    ...inConfigMaps(from, holders),
    ...containersOf(from.spec).flatMap((placed) => inContainer(from, placed, variables)),
  ];
  for (const { name, text } of settings) if (!variables.has(name)) variables.set(name, text);
  const calls = settings.flatMap((setting) =>
    addressesOf(setting, variables)
      .filter(({ host }) => !OWN_ADDRESS.test(host))
      .map((address) => ({
        ...address,
        impliedPort: portBeside(setting, variables) ?? address.impliedPort,
        from,
        setting,
      })),
  );
  return calls.slice(0, CALLS_MAX);
}

const addressesInEntry = memoize<KubeObject, Map<string, readonly Address[]>>(() => new Map());

function addressesOf(
  { holder, name, text, path }: Setting,
  variables: ReadonlyMap<string, string>,
): readonly Address[] {
  if (holder.kind !== 'ConfigMap')
    return addressesIn(
      text.replace(/\$\((\w+)\)/g, (written, variable: string) => shortValue(variables.get(variable)) ?? written),
      name,
    );
  return ensure(addressesInEntry(holder), `${String(path[1])} ${name}`, () =>
    text.length > FILE_LENGTH_MAX ? [] : addressesIn(text, name),
  );
}

const shortValue = (value = ''): string | undefined => (/^[\w.:-]{1,253}$/.test(value) ? value : undefined);

/** `DB_PORT` beside `DB_HOST`. */
function portBeside({ name }: Setting, variables: ReadonlyMap<string, string>): number | undefined {
  const sibling = name.replace(/(?:HOST(?:NAME)?|ADDR(?:ESS)?|SERVER|ENDPOINT|UR[IL])$/, 'PORT');
  const port = sibling === name ? '' : (variables.get(sibling) ?? '');
  return /^\d{1,5}$/.test(port) ? Number(port) : undefined;
}

function inContainer(from: Pods, { container, path }: PlacedContainer, variables: Map<string, string>): Setting[] {
  const { env = [], command = [], args = [] } = container;
  const settings: Setting[] = [];
  const add = (name: string, text: string, ...at: FieldPath): void =>
    void settings.push({
      holder: from.object,
      path: [...from.path, 'spec', ...path, ...at],
      name,
      text,
      isInBulk: false,
    });
  for (const [i, { name, value, valueFrom }] of env.entries()) {
    if (value) add(name, value, 'env', i, 'value');
    if (valueFrom?.fieldRef?.fieldPath === 'metadata.namespace') variables.set(name, namespaceOf(from));
  }
  for (const [field, words] of [
    ['command', command],
    ['args', args],
  ] as const) {
    for (const [i, word] of words.entries()) {
      const flag = /^-[\w.-]+$/.exec(words[i - 1] ?? '')?.[0] ?? '';
      add(flag === '-h' ? '--host' : word.startsWith('-') ? '' : flag, word, field, i);
    }
  }
  return settings;
}

function inConfigMaps(from: Pods, holders: readonly (KubeObject | undefined)[]): Setting[] {
  return configMapsOf(from).flatMap(({ keys, path, use }, i) => {
    const holder = holders[i];
    if (!holder) return [];
    const data = labelsAt(holder, 'data');
    // A variable's own name says more than its key does.
    const variable = use === 'env' && keys.length > 0 ? textAt(from.object, ...path.slice(0, -3), 'name') : '';
    return (keys.length > 0 ? keys.map(({ key }) => key) : Object.keys(data)).map((key) => ({
      ...{ holder, path: ['data', key], name: variable || key },
      ...{ text: own(data, key) ?? '', isInBulk: variable === '' },
    }));
  });
}
