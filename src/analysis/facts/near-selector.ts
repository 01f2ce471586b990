import { selecting } from '../../cluster/store/indexes';
import { own, type FieldPath } from '../../kube/json';
import type { ManifestEdit } from '../../kube/manifest';
import { isKind } from '../../kube/object';
import { within } from '../../kube/origin';
import { hasLabels } from '../../kube/selector';
import type { KubeObject, Labels } from '../../kube/types';
import { code, count, list, named } from '../../kube/wording';
import type { Fix, Place } from '../finding';
import type { PodSource } from './pod-sources';
import type { Trial } from './trial';
import { isTypoOf } from './typos';

/** The pods that a selector which captures nothing was most likely meant for. */
export interface NearMiss {
  readonly source: PodSource;
  /** The selector's key that is at fault, if it is one key. */
  readonly key?: string;
  /** What the other party has instead, as a sentence. */
  readonly text: string;
  /** The other party's field. */
  readonly path: FieldPath;
  /** The labels that would capture it. */
  readonly corrected?: Labels;
}

export const POD_NAME_LABEL = 'statefulset.kubernetes.io/pod-name';
const IDENTITY_KEYS = ['app', 'app.kubernetes.io/name', 'name', 'k8s-app', 'run'];
/** Databases and leader election put such labels on their own pods at run time. */
const RUNTIME_LABEL = /role|leader|master|primary|active|standby|replica/;

export const pair = (key: string, value: string | undefined): string => code(`${key}: ${value ?? ''}`);
export const pairs = (labels: Labels): string => list(Object.entries(labels).map(([key, value]) => pair(key, value)));

export function nearMissOf(trial: Trial, selector: KubeObject, wanted: Labels): NearMiss | undefined {
  const { namespace } = selector.metadata;
  const local = trial.sources.all.filter(({ object }) => object.metadata.namespace === namespace);
  // A namesake is the likeliest target, so it is asked first.
  const candidates = [...local.filter((source) => isNamesake(selector, source)), ...local];
  for (const explain of [ordinalBeyondReplicas, misspelt, ownLabelsMistaken, inAnotherNamespace, nearlyAll]) {
    for (const source of explain === inAnotherNamespace
      ? trial.sources.matching({ matchLabels: wanted })
      : candidates) {
      const miss = explain({ trial, selector, wanted, source });
      if (miss) return { source, path: [...source.path, 'metadata', 'labels'], ...miss };
    }
  }
  return undefined;
}

interface Comparison {
  readonly trial: Trial;
  readonly selector: KubeObject;
  readonly wanted: Labels;
  readonly source: PodSource;
}

type Explanation = (Omit<NearMiss, 'source' | 'path'> & { path?: FieldPath }) | undefined;

const unmet = ({ wanted, source }: Comparison): string[] =>
  Object.keys(wanted).filter((key) => own(source.labels, key) !== wanted[key]);
const stem = ({ metadata }: KubeObject): string =>
  metadata.name.replace(/-(svc|service|headless|deploy|deployment|pdb|sts|rs|pod)$/, '');
const isNamesake = (selector: KubeObject, { object }: PodSource): boolean => stem(selector) === stem(object);

function isTaken({ trial, selector, source }: Comparison): boolean {
  return (
    selecting(trial.store, selector.kind, { namespace: selector.metadata.namespace, labels: source.labels }).length > 0
  );
}

function ordinalBeyondReplicas(comparison: Comparison): Explanation {
  const {
    wanted,
    source: { object },
  } = comparison;
  const podName = own(wanted, POD_NAME_LABEL);
  if (!podName || !isKind(object, 'StatefulSet') || unmet(comparison).length > 1) return undefined;
  const { name } = object.metadata;
  const stemWanted = podName.replace(/-\d+$/, '');
  if (stemWanted !== name && !isTypoOf(stemWanted, name)) return undefined;
  const { replicas = 1, ordinals: { start = 0 } = {} } = object.spec;
  if (replicas === 0) return undefined;
  const range = list([...new Set([start, start + replicas - 1])].map((ordinal) => code(`${name}-${ordinal}`))).replace(
    ' and ',
    ' to ',
  );
  const corrected =
    stemWanted === name ? undefined : { ...wanted, [POD_NAME_LABEL]: podName.replace(stemWanted, name) };
  return {
    key: POD_NAME_LABEL,
    text: `${named(object)} has ${count(replicas, 'pod')}, ${range}.`,
    path: ['spec', 'replicas'],
    corrected,
  };
}

function misspelt(comparison: Comparison): Explanation {
  const { selector, wanted, source } = comparison;
  const [key, ...others] = unmet(comparison);
  if (key === undefined || others.length > 0) return undefined;
  const value = own(wanted, key) ?? '';
  const meant = Object.entries(source.labels).find(([k, v]) =>
    k === key ? isTypoOf(value, v) : v === value && isTypoOf(key, k),
  );
  // A selector that repeats its own name is no slip, if the look-alike is served already.
  if (!meant || (meant[0] === key && value === stem(selector) && isTaken(comparison))) return undefined;
  const corrected = Object.fromEntries(Object.entries(wanted).map((entry) => (entry[0] === key ? meant : entry)));
  return {
    key,
    text: `${named(source.object)} has ${pair(...meant)}.`,
    path: [...source.path, 'metadata', 'labels', meant[0]],
    corrected,
  };
}

function ownLabelsMistaken(comparison: Comparison): Explanation {
  const {
    wanted,
    source: { object, labels },
  } = comparison;
  if (!hasLabels(wanted, object.metadata.labels)) return undefined;
  const text = `Only ${named(object)} itself is labelled so; its pods get the template's labels, ${pairs(labels) || 'none'}.`;
  return { key: unmet(comparison)[0], text, corrected: identifying(comparison.source) };
}

function inAnotherNamespace({ source: { object } }: Comparison): Explanation {
  const text = `${named(object)} matches, but is in namespace ${code(object.metadata.namespace ?? '')}, and a selector stays within its own.`;
  return { text, path: ['metadata', 'namespace'] };
}

/** No slip of the keyboard, but the name or the main label says which pods were meant, and nothing else serves them. */
function nearlyAll(comparison: Comparison): Explanation {
  const { selector, wanted, source } = comparison;
  const missing = unmet(comparison);
  const sharesIdentity =
    missing.length === 1 && IDENTITY_KEYS.some((key) => Object.hasOwn(wanted, key) && !missing.includes(key));
  const isBatch = isKind(source.object, 'Job') || isKind(source.object, 'CronJob');
  if (isBatch || !(isNamesake(selector, source) || (sharesIdentity && !isTaken(comparison)))) return undefined;
  const isSetAtRunTime = (key: string): boolean =>
    !Object.hasOwn(source.labels, key) &&
    source.spec.serviceAccountName !== undefined &&
    RUNTIME_LABEL.test(`${key} ${own(wanted, key) ?? ''}`);
  if (missing.every(isSetAtRunTime) || missing.includes(POD_NAME_LABEL)) return undefined;
  const [key = ''] = missing;
  const actual = own(source.labels, key);
  const kept = Object.entries(source.labels).filter(([name]) => Object.hasOwn(wanted, name));
  return {
    key: missing.length === 1 ? key : undefined,
    text: `${named(source.object)} has ${missing.length === 1 && actual !== undefined ? pair(key, actual) : pairs(source.labels) || 'no labels'}.`,
    corrected: kept.length > 0 ? Object.fromEntries(kept) : identifying(source),
  };
}

/** The labels by which a workload knows its own pods. */
export function identifying({ object, labels }: PodSource): Labels | undefined {
  const isSelecting = isKind(object, 'Deployment') || isKind(object, 'StatefulSet') || isKind(object, 'DaemonSet');
  const chosen = (isSelecting ? object.spec.selector.matchLabels : undefined) ?? labels;
  return Object.keys(chosen).length > 0 ? chosen : undefined;
}

/** Changes only the labels that differ, so that the others keep their comments. */
export function correctionOf(at: Place | undefined, wanted: Labels, { corrected, source }: NearMiss): Fix[] {
  if (!at || !corrected) return [];
  const stale = Object.keys(wanted).filter((key) => !Object.hasOwn(corrected, key));
  const fresh = Object.entries(corrected).filter(([key, value]) => own(wanted, key) !== value);
  const [[newKey, newValue] = []] = fresh;
  const [oldKey = ''] = stale;
  const edits: ManifestEdit[] =
    stale.length === 1 && fresh.length === 1 && newKey !== undefined && own(wanted, oldKey) === newValue
      ? [{ action: 'rename', at: within(at, oldKey), to: newKey }]
      : stale.length > 0 && fresh.length > 0
        ? [{ action: 'set', at, value: corrected }]
        : [
            ...fresh.map(([key, value]): ManifestEdit => ({ action: 'set', at: within(at, key), value })),
            ...stale.map((key): ManifestEdit => ({ action: 'remove', at: within(at, key) })),
          ];
  return [{ title: `Select the pods of ${source.object.kind} ${source.object.metadata.name}`, edits }];
}
