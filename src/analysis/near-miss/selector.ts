import { code, count, type FieldPath, groupBy, memoize, named, own, withoutKeys } from '../../base';
import { selecting } from '../../cluster';
import {
  isKind,
  isRolling,
  type KubeObject,
  type Labels,
  type Origin,
  POD_INDEX_LABEL,
  POD_NAME_LABEL,
  podShapeOf,
  within,
  writtenRefOf,
} from '../../kube';
import type { Place } from '../finding';
import { LabelIndex } from '../relations/label-index';
import { isBatch, templatesIn, type PodSource } from '../relations/pod-sources';
import { listensFor } from '../relations/services';
import { pair, pairs } from '../reports/phrases';
import type { Trial } from '../trial';
import { respellingsOf, type Respelling } from './labels';
import { SpellingIndex, stemOf } from './typos';

/** The pods that a selector which captures nothing was most likely meant for. */
export interface NearMiss {
  readonly source: PodSource;
  /** The selector's key that is at fault, if it is one key. */
  readonly key?: string;
  /** The labels that the source has instead, as a sentence. */
  readonly text: string;
  /** The source's field, as a related location. */
  readonly party: { readonly at: Place | undefined; readonly message: string };
  /** It is in the selector's own namespace. */
  readonly isLocal: boolean;
  /** The labels that would capture it. */
  readonly corrected?: Labels;
}

interface Guess extends Omit<NearMiss, 'party' | 'isLocal'> {
  readonly path: FieldPath;
  /** Where the source is written, if it is not part of this apply. */
  readonly origin?: Origin;
}

const EXPLANATIONS = [
  ordinalBeyondReplicas,
  misspelt,
  ownLabelsMistaken,
  inAnotherNamespace,
  nearlyAll,
  misspeltElsewhere,
];

const IDENTITY_KEYS = ['app', 'app.kubernetes.io/name', 'name', 'k8s-app', 'run'];
/** Databases and leader election put such labels on their own pods at run time. */
const RUNTIME_LABEL = /role|leader|master|primary|active|standby|replica/;
const PART_KEY = /component|tier|role|name|service/;
/** Bounds the search: if more sources than this fit equally well, any guess is arbitrary. */
const CANDIDATES_MAX = 10;

interface Search {
  readonly trial: Trial;
  /** The object that holds the selector. */
  readonly holder: KubeObject;
  readonly wanted: Labels;
  /** The pod sources of its namespace. */
  readonly local: LabelIndex<PodSource>;
}

export function nearMissOf(trial: Trial, holder: KubeObject, wanted: Labels): NearMiss | undefined {
  const search = { trial, holder, wanted, local: trial.sources.in(holder.metadata.namespace) };
  for (const explain of EXPLANATIONS) {
    const misses = [...explain(search)];
    const best = misses.find(({ source }) => isNamesake(holder, source)) ?? misses[0];
    if (!best) continue;
    const { path, origin = trial.at(best.source.object), ...miss } = best;
    const party = { at: origin && within(origin, ...path), message: named(miss.source.object) };
    return { ...miss, party, isLocal: explain !== inAnotherNamespace };
  }
  return undefined;
}

const indexesOf = memoize((local: LabelIndex<PodSource>) => ({
  byStem: groupBy(local.all, ({ object }) => stemOf(object.metadata.name)),
  byOwnLabels: new LabelIndex(local.all.map((source) => ({ source, labels: source.object.metadata.labels ?? {} }))),
  names: new SpellingIndex(local.all.map(({ object }) => object.metadata.name)),
}));

const isNamesake = (holder: KubeObject, { object }: PodSource): boolean =>
  stemOf(holder.metadata.name) === stemOf(object.metadata.name);
const unmetBy = ({ labels }: PodSource, wanted: Labels): string[] =>
  Object.keys(wanted).filter((key) => own(labels, key) !== wanted[key]);
const labelsPathOf = ({ path }: PodSource): FieldPath => [...path, 'metadata', 'labels'];

/** Whether another of the holder's kind selects these pods already. */
function isTaken({ trial, holder }: Search, { labels }: PodSource): boolean {
  return selecting(trial.store, holder.kind, { namespace: holder.metadata.namespace, labels }).length > 0;
}

function* ordinalBeyondReplicas(search: Search): Iterable<Guess> {
  const { wanted } = search;
  const key = [POD_NAME_LABEL, POD_INDEX_LABEL].find((each) => Object.hasOwn(wanted, each));
  if (key === undefined) return;
  const setName = own(wanted, POD_NAME_LABEL)?.replace(/-\d+$/, '');
  for (const source of setsMeantBy(search, setName)) {
    const { object } = source;
    if (!isKind(object, 'StatefulSet') || object.spec.replicas === 0 || unmetBy(source, wanted).length > 1) continue;
    const { name } = object.metadata;
    const { replicas = 1, ordinals: { start = 0 } = {} } = object.spec;
    const range = [...new Set([start, start + replicas - 1])].map((ordinal) => code(`${name}-${ordinal}`));
    const isMisspelt = setName !== undefined && setName !== name;
    yield {
      source,
      key,
      text: `${named(object)} has ${count(replicas, 'pod')}, ${range.join(' to ')}.`,
      path: ['spec', 'replicas'],
      corrected: isMisspelt ? { ...wanted, [key]: own(wanted, key)?.replace(setName, name) ?? '' } : undefined,
    };
  }
}

function setsMeantBy({ local, wanted }: Search, setName: string | undefined): PodSource[] {
  if (setName === undefined)
    return local.matching({ matchLabels: withoutKeys(wanted, POD_INDEX_LABEL) }, CANDIDATES_MAX);
  const { byStem, names } = indexesOf(local);
  return [setName, ...names.meantBy(setName)].flatMap((name) => byStem.get(stemOf(name)) ?? []);
}

function* misspelt(search: Search): Iterable<Guess> {
  const { wanted, local } = search;
  for (const respelling of respellingsOf(wanted, local)) {
    for (const source of local.matching({ matchLabels: respelling.corrected }, CANDIDATES_MAX)) {
      // A value that equals the holder's name is no typo if another object already selects the similar pods.
      if (!repeatsOwnName(search, respelling) || !isTaken(search, source)) yield respelt(source, respelling);
    }
  }
}

/** Seeks pods in the rest of the workspace, where only a typo is evidence enough. */
function* misspeltElsewhere(search: Search): Iterable<Guess> {
  const { trial, holder, wanted } = search;
  const { namespace = '' } = holder.metadata;
  if (trial.knowsAll('Pod', namespace)) return;
  const templates = templatesIn(trial.input.elsewhere());
  for (const respelling of respellingsOf(wanted, templates).filter((each) => !repeatsOwnName(search, each))) {
    for (const { body } of templates.matching({ matchLabels: respelling.corrected }, CANDIDATES_MAX)) {
      const ref = writtenRefOf(body, namespace);
      const found = ref.namespace === namespace ? trial.find(ref) : undefined;
      const shape = found?.isElsewhere && podShapeOf(found.object);
      if (shape) yield { ...respelt({ ...shape, object: found.object }, respelling), origin: found.at };
    }
  }
}

function repeatsOwnName({ holder, wanted }: Search, { key, meant }: Respelling): boolean {
  return meant[0] === key && own(wanted, key) === stemOf(holder.metadata.name);
}

function respelt(source: PodSource, { key, meant, corrected }: Respelling): Guess {
  const text = `${named(source.object)} has ${pair(...meant)}.`;
  return { source, key, text, path: [...labelsPathOf(source), meant[0]], corrected };
}

function ownLabelsMistaken({ wanted, local }: Search): Guess[] {
  return indexesOf(local)
    .byOwnLabels.matching({ matchLabels: wanted }, CANDIDATES_MAX)
    .map(({ source }) => ({
      source,
      key: unmetBy(source, wanted)[0],
      text: `Only ${named(source.object)} itself is labelled so. Its pods get the template's labels: ${pairs(source.labels) || 'none'}.`,
      path: labelsPathOf(source),
      corrected: identifyingLabelsOf(source),
    }));
}

function inAnotherNamespace({ trial, wanted }: Search): Guess[] {
  return trial.sources.everywhere.matching({ matchLabels: wanted }, CANDIDATES_MAX).map((source) => ({
    source,
    text: `${named(source.object)} matches, but is in namespace ${code(source.object.metadata.namespace ?? '')}, and a selector stays within its own.`,
    path: ['metadata', 'namespace'],
  }));
}

/** Finds the pods that were meant by their workload's name or their main label, where there is no typo. */
function* nearlyAll(search: Search): Iterable<Guess> {
  const { holder, wanted, local } = search;
  const namesakes = indexesOf(local).byStem.get(stemOf(holder.metadata.name)) ?? [];
  for (const source of [...namesakes, ...unservedRelatives(search), ...underAnotherKey(search)]) {
    const unmet = unmetBy(source, wanted);
    const isSetAtRunTime = (key: string): boolean =>
      !Object.hasOwn(source.labels, key) &&
      source.spec.serviceAccountName !== undefined &&
      RUNTIME_LABEL.test(`${key} ${own(wanted, key) ?? ''}`);
    if (isBatch(source) || unmet.every(isSetAtRunTime) || unmet.includes(POD_NAME_LABEL)) continue;
    const key = unmet.length === 1 ? unmet[0] : undefined;
    const has = key !== undefined && Object.hasOwn(source.labels, key) ? pair(key, own(source.labels, key)) : undefined;
    const kept = Object.entries(source.labels).filter(([name]) => Object.hasOwn(wanted, name));
    yield {
      source,
      key,
      text: `${named(source.object)} has ${has ?? (pairs(source.labels) || 'no labels')}.`,
      path: labelsPathOf(source),
      corrected: kept.length > 0 ? Object.fromEntries(kept) : identifyingLabelsOf(source),
    };
  }
}

/** Pods of the same application that lack one wanted label, and that nothing else selects. */
function unservedRelatives(search: Search): PodSource[] {
  const { holder, wanted, local } = search;
  return Object.entries(wanted).flatMap(([key, value]) => {
    const rest = withoutKeys(wanted, key);
    if (!IDENTITY_KEYS.some((identity) => Object.hasOwn(rest, identity))) return [];
    // `shop-db` with `component: db` is for another part of the application, unless these pods have its port.
    const isForAnother = (source: PodSource): boolean =>
      Object.hasOwn(source.labels, key) &&
      (PART_KEY.test(key) || holder.metadata.name.includes(value)) &&
      !(isKind(holder, 'Service') && listensFor(holder, source));
    return local
      .matching({ matchLabels: rest }, CANDIDATES_MAX)
      .filter((source) => !isTaken(search, source) && !isForAnother(source));
  });
}

/** Pods that nothing else selects, and that have as `app.kubernetes.io/name` what is wanted as `app`, or the like. */
function underAnotherKey(search: Search): PodSource[] {
  const { wanted, local } = search;
  const key = IDENTITY_KEYS.find((each) => Object.hasOwn(wanted, each));
  if (key === undefined) return [];
  return IDENTITY_KEYS.map((other) => ({ ...withoutKeys(wanted, key), [other]: own(wanted, key) ?? '' }))
    .flatMap((matchLabels) => local.matching({ matchLabels }, CANDIDATES_MAX))
    .filter((source) => !isTaken(search, source));
}

/** The labels by which a workload selects its own pods or, failing that, all their labels. */
export function identifyingLabelsOf({ object, labels }: PodSource): Labels | undefined {
  const chosen = (isRolling(object) ? object.spec.selector?.matchLabels : undefined) ?? labels;
  return Object.keys(chosen).length > 0 ? chosen : undefined;
}
