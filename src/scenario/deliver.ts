// The `deliver` line, which applies a file as a tool applies a set.

import { code, isJsonObject, list, parseJson, shellWord } from '../base';
import {
  APPLY_MEANINGS,
  APPLY_VALUES,
  type ApplyValue,
  applyValueOf,
  type Delivery,
  type DeployerSettings,
  syncMethodOf,
} from '../delivery';
import { SyntaxFault, type Word } from '../kubectl';

export const PLAIN_DELIVERY: Delivery = { method: 'client-side', prune: false, namespace: 'default' };

/** Each setting holds the `spec` of such an object, and goes with one value of `apply`. */
const DEPLOYERS = [
  { key: 'kustomization', kind: 'Kustomization', apply: 'flux' },
  { key: 'helmrelease', kind: 'HelmRelease', apply: 'helm' },
  { key: 'application', kind: 'Application', apply: 'argocd' },
] as const;

/** The settings of a `deliver` line, as `.drydockrc` names them. */
export const DELIVERY_SETTINGS = [
  ...APPLY_VALUES.map((value) => `apply=${value}`),
  'prune=true',
  'prune=false',
  'namespace=',
  'release=',
  'helm=3',
  'helm=4',
  ...DEPLOYERS.map(({ key }) => `${key}=`),
  'removed=true',
  'tracked=',
];

export function parseDeliver(
  keyword: Word,
  [file, ...settings]: readonly Word[],
): { path: string; delivery: Delivery } {
  if (!file) throw new SyntaxFault(keyword, '`deliver` takes a file, as in `deliver shop.yaml apply=helm`.');
  let { namespace } = PLAIN_DELIVERY;
  let apply: ApplyValue | undefined;
  let prune: boolean | undefined;
  let helm: Pick<Delivery, 'helmRelease' | 'helmMajor'> = {};
  let deployed: Pick<Delivery, 'deployer' | 'isRemoved' | 'trackedBy'> = {};
  for (const word of settings) {
    const [, key, value = ''] = /^(\w+)=(.+)$/.exec(word.text) ?? [];
    const named = APPLY_VALUES.find((each) => each === value);
    const deployer = DEPLOYERS.find((each) => each.key === key);
    if (key === 'apply' && named) apply = named;
    else if (key === 'prune' && /^(true|false)$/.test(value)) prune = value === 'true';
    else if (key === 'namespace') namespace = value;
    else if (key === 'release') helm = { ...helm, helmRelease: { name: value, isGuessed: false } };
    else if (key === 'helm' && /^[34]$/.test(value)) helm = { ...helm, helmMajor: value === '3' ? 3 : 4 };
    else if (key === 'removed' && value === 'true') deployed = { ...deployed, isRemoved: true };
    else if (key === 'tracked') deployed = { ...deployed, trackedBy: parseTracker(word, value) };
    else if (deployer) deployed = { ...deployed, deployer: parseDeployer(word, value, deployer, settings) };
    else
      throw new SyntaxFault(
        word,
        `\`deliver\` has no setting ${code(word.text)}. It has ${list(DELIVERY_SETTINGS.map(code))}.`,
      );
  }
  const delivery = {
    ...PLAIN_DELIVERY,
    ...(apply && APPLY_MEANINGS[apply]),
    ...helm,
    ...deployed,
    ...(deployed.deployer?.kind === 'Application' && { method: syncMethodOf(deployed.deployer.spec) }),
    namespace,
    prune: prune ?? apply === 'helm',
  };
  return { path: file.text, delivery };
}

function parseTracker(word: Word, value: string): Delivery['trackedBy'] {
  const [, kind, namespace, name] = /^(\w+)\/([^/]+)\/([^/]+)$/.exec(value) ?? [];
  if (kind && namespace && name) return { kind, namespace, name };
  throw new SyntaxFault(word, '`tracked=` takes a deployer, such as `Kustomization/flux-system/apps`.');
}

function parseDeployer(
  word: Word,
  value: string,
  { key, kind, apply }: (typeof DEPLOYERS)[number],
  settings: readonly Word[],
): DeployerSettings {
  if (settings.findLast(({ text }) => text.startsWith('apply='))?.text !== `apply=${apply}`)
    throw new SyntaxFault(word, `${code(`${key}=`)} needs ${code(`apply=${apply}`)}.`);
  const spec = parseJson(value);
  if (isJsonObject(spec)) return { kind, spec };
  throw new SyntaxFault(
    word,
    `${code(`${key}=`)} takes the ${kind}'s \`spec\` as JSON in single quotes, such as \`'{}'\`.`,
  );
}

export function deliverLine(path: string, delivery: Delivery): string {
  const { prune, namespace, helmRelease, helmMajor, deployer, isRemoved, trackedBy } = delivery;
  const apply = applyValueOf(delivery);
  const words = [
    path,
    ...(apply ? [`apply=${apply}`] : []),
    ...(prune === (apply === 'helm') ? [] : [`prune=${prune}`]),
    ...(namespace === PLAIN_DELIVERY.namespace ? [] : [`namespace=${namespace}`]),
    ...(helmRelease?.isGuessed === false ? [`release=${helmRelease.name}`] : []),
    ...(helmMajor === 4 ? ['helm=4'] : []),
    ...DEPLOYERS.flatMap(({ key, kind }) => (kind === deployer?.kind ? `${key}=${JSON.stringify(deployer.spec)}` : [])),
    ...(isRemoved ? ['removed=true'] : []),
    ...(trackedBy ? [`tracked=${trackedBy.kind}/${trackedBy.namespace}/${trackedBy.name}`] : []),
  ];
  return ['deliver', ...words.map(shellWord)].join(' ');
}
