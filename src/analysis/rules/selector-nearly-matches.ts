import { named } from '../../base';
import {
  type LabelSelector,
  matches,
  NAMESPACE_NAME_LABEL,
  type PodSelector,
  podSelectorsOf,
  termsOf,
} from '../../kube';
import { asksForLaterLabel, type PolicyRule, rulesOf } from '../../network';
import { namespaceMissOf, namespacesOfPeer, type Slip, slipIn } from '../connections/peers';
import { sceneOf } from '../connections/worlds';
import type { Fix, Place } from '../finding';
import { changeTo } from '../fixes/proposals';
import { spellingsOf } from '../near-miss/by-name';
import { respellingsOf } from '../near-miss/labels';
import type { PodSource } from '../relations/pod-sources';
import { pair, pairs } from '../reports/phrases';
import type { Trial } from '../trial';
import { untoldAsBlock } from './connection-blocked';
import { cutOffFromDnsIn } from './policy-blocks-dns';
import { type Report, rule } from './rule';

export const selectorNearlyMatches = rule('selector-nearly-matches', 'install', function* (trial, simulation) {
  for (const source of trial.sources.written) {
    const { affinity, topologySpreadConstraints } = source.spec;
    if (!affinity && !topologySpreadConstraints) continue;
    for (const selector of podSelectorsOf(source.object)) yield* inPlacement(trial, source, selector);
  }
  const policies = trial.all('NetworkPolicy');
  if (policies.length === 0) return;
  const isUntold = untoldAsBlock(trial, simulation);
  const rules = policies.flatMap((policy) => [...rulesOf(policy, 'ingress'), ...rulesOf(policy, 'egress')]);
  const forDns = new Set([...cutOffFromDnsIn(trial).values()].map(({ attempt }) => attempt));
  for (const each of rules.filter((other) => !forDns.has(other)))
    for (const i of each.peers.keys()) yield* inPeer(trial, each, i).filter(isUntold);
});

const CONSEQUENCES: Partial<Record<PodSelector['role'], string>> = {
  'anti-affinity': 'Nothing keeps these pods apart',
  spread: 'Nothing spreads these pods',
};

function selectsNothing({ sources }: Trial, namespace: string | undefined, selector: LabelSelector): boolean {
  const isKnowable = termsOf(selector).every(({ key }) => !asksForLaterLabel(key));
  return isKnowable && !sources.capturesAny(namespace, selector) && !sources.capturesUnseen(namespace, selector);
}

/** Such a term is nearly always about the pods that it is written in. */
function* inPlacement(
  trial: Trial,
  { object, labels, path: template }: PodSource,
  field: PodSelector,
): Iterable<Report> {
  const { role, selector, path, namespaces, namespaceSelector } = field;
  const consequence = CONSEQUENCES[role];
  if (!consequence || namespaces?.length || namespaceSelector || matches(selector, labels)) return;
  const slip = slipIn(selector, labels) ?? (role === 'spread' ? otherValueIn(selector, labels) : undefined);
  if (!slip || !selectsNothing(trial, object.metadata.namespace, selector)) return;
  const at = trial.at(object, ...path, ...slip.path);
  yield {
    at,
    effect: 'harms',
    message: `${consequence}: no pod has ${slip.wanted}. They have ${slip.found}.`,
    related: [trial.party(object, ...template, 'metadata', 'labels')],
    proposals: mend(slip, at),
  };
}

/** A spread constraint counts only the pods that it selects, so one that leaves out its own was copied from another workload. */
function otherValueIn({ matchLabels = {} }: LabelSelector, labels: PodSource['labels']): Slip | undefined {
  const [key] = Object.keys(matchLabels).filter((each) => labels[each] !== matchLabels[each]);
  if (key === undefined) return undefined;
  const meant = labels[key];
  return {
    path: ['matchLabels', key],
    wanted: pair(key, matchLabels[key]),
    found: meant ? pair(key, meant) : pairs(labels),
    meant,
  };
}

function mend({ meant, meantKey }: Slip, at: Place | undefined): Fix[] {
  if (!at || meantKey === undefined || at.path.at(-1) === 'key') return changeTo(meant ?? meantKey, at);
  return [{ title: `Change to ${meantKey}`, edits: [{ action: 'rename', at, to: meantKey }] }];
}

function inPeer(trial: Trial, each: PolicyRule, index: number): Report[] {
  const { policy, peers, peersPath } = each;
  const { podSelector, namespaceSelector } = peers[index] ?? {};
  const consequence = `This peer lets no traffic ${peersPath.at(-1) === 'from' ? 'in' : 'out'}`;
  const scene = sceneOf(trial);
  const namespaces = namespaceSelector ? namespacesOfPeer(scene, namespaceSelector) : [policy.metadata.namespace];
  if (namespaceSelector && namespaces.length === 0) {
    const [miss] = namespacesMeantBy(trial, namespaceSelector).flatMap(
      (name) => namespaceMissOf(scene, each, index, name) ?? [],
    );
    const at = miss && trial.at(policy, ...miss.path);
    return miss
      ? [{ at, effect: 'harms', message: `${consequence}: ${miss.text}`, proposals: changeTo(miss.meant, at) }]
      : [];
  }
  if (!podSelector || !namespaces.every((namespace) => selectsNothing(trial, namespace, podSelector))) return [];
  const [source] = namespaces.flatMap((namespace) => misspeltBy(trial, namespace, podSelector));
  const slip = source && slipIn(podSelector, source.labels);
  if (!source || !slip) return [];
  const at = trial.at(policy, ...peersPath, index, 'podSelector', ...slip.path);
  return [
    {
      at,
      effect: 'harms',
      message: `${consequence}: no pod has ${slip.wanted}. ${named(source.object)} has ${slip.found}.`,
      related: [trial.party(source.object, ...source.path, 'metadata', 'labels')],
      proposals: mend(slip, at),
    },
  ];
}

/** A peer often selects pods that are deployed from elsewhere, so only a typo is evidence. */
function misspeltBy({ sources }: Trial, namespace: string | undefined, selector: LabelSelector): PodSource[] {
  const terms = termsOf(selector).filter(({ operator, values }) => operator === 'In' && values?.length === 1);
  const wanted = Object.fromEntries(terms.map(({ key, values = [] }) => [key, values.join()]));
  const local = sources.in(namespace);
  return respellingsOf(wanted, local).flatMap(({ corrected }) => local.matching({ matchLabels: corrected }, 1));
}

/** The known namespaces whose name the selector holds under some key, or misspells. */
function namespacesMeantBy(trial: Trial, selector: LabelSelector): string[] {
  const exists = (name: string): boolean => trial.find({ kind: 'Namespace', name }) !== undefined;
  return termsOf(selector).flatMap(({ key, values = [] }) =>
    values.flatMap((value) => {
      if (key !== NAMESPACE_NAME_LABEL) return trial.cluster.knownNamespace(value) ? value : [];
      return exists(value) ? [] : spellingsOf(trial.store.list('Namespace')).meantBy(value);
    }),
  );
}
