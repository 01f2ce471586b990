import { code, groupBy, groupsOf, memoize, named } from '../../base';
import { applierOf } from '../../delivery';
import {
  ARGO_ROLLOUT,
  asJson,
  kindOf,
  type KubeObject,
  type Manifest,
  objectKey,
  type ObjectRef,
  type Reference,
  within,
  writtenRefOf,
} from '../../kube';
import { isSpread } from '../relations/copies';
import { makingsOf, mayBeMade } from '../relations/made';
import { referencesIn } from '../relations/references';
import { removalOf } from '../relations/removals';
import type { Report } from '../rules/rule';
import type { Trial } from '../trial';
import { namesakesIn, spellingsOf } from './by-name';
import { didYouMean, type Evidence, evidenceFor, providedLater, renaming, type Sought } from './evidence';
import { isTypoOf, SpellingIndex, stemOf } from './typos';

/** A dangling reference: the name of a missing object, with each field of one holder that has it. */
export interface Dangling {
  readonly holder: KubeObject;
  readonly references: readonly [Reference, ...Reference[]];
  /** The object whose name was likely meant. */
  readonly meant: KubeObject | undefined;
}

/** The wanted references whose object is in neither the cluster nor the workspace, and is not made by an operator. */
export function* danglingIn(trial: Trial, isWanted: (reference: Reference) => boolean): Iterable<Dangling> {
  const wanted = unstoredIn(trial).filter(({ reference }) => isWanted(reference));
  for (const mentions of groupsOf(wanted, ({ holder }) => holder)) {
    const [{ holder }] = mentions;
    // A required reference comes first, since it is the one that blocks the pod.
    const dangling = mentions.map(({ reference }) => reference).sort((a, b) => Number(a.optional) - Number(b.optional));
    for (const references of groupsOf(dangling, ({ ref }) => objectKey(ref))) {
      const [{ ref }] = references;
      if (isDangling(trial, holder, ref))
        yield { holder, references, meant: trial.deletedAgain(ref) ? undefined : meantBy(trial, ref) };
    }
  }
}

function isDangling(trial: Trial, holder: KubeObject, ref: ObjectRef): boolean {
  const { input, cluster } = trial;
  if (trial.wasRefused(ref) || cluster.knowledge.isDeclared(ref) || mayBeMade(trial, ref)) return false;
  if (isSpread(ref, input.manifests) || isSpread(ref, input.elsewhere())) return false;
  if (removalOf(trial, ref) ?? providedLater(trial, ref)) return true;
  const isFound = trial.deletedAgain(ref) ? hasRunAsHook(trial, holder) : trial.find(ref);
  return !isFound && makingsOf(trial, ref).length === 0;
}

/** Then it had what it needed, even if that has been deleted since. */
function hasRunAsHook(trial: Trial, holder: KubeObject): boolean {
  return applierOf(trial.input.delivery).isHook(asJson(holder)) && trial.blockedIn(holder).length === 0;
}

/** The references to what the cluster lacks, or holds only from before this change. */
const unstoredIn = memoize((trial: Trial) =>
  referencesIn(trial).filter(({ reference: { ref } }) => {
    const stored = trial.store.find(ref);
    return !stored || (!trial.outcomeOf(stored) && removalOf(trial, ref));
  }),
);

/**
 * What it takes to be reported: that the object is known to be absent or that there is evidence of that, only such
 * evidence, or evidence that another object was meant.
 */
export type Threshold = 'absence' | 'evidence' | 'slip';

export function reportDangling(
  trial: Trial,
  { holder, references, meant }: Dangling,
  consequence: string,
  threshold: Threshold = 'absence',
): Report[] {
  const [{ ref, isGuessed }] = references;
  const sought = { trial, holder, references };
  const isKnown = !isGuessed && trial.cluster.knowledge.knows(ref) && !trial.store.find(ref);
  const evidence = trial.deletedAgain(ref) ? undefined : evidenceFor(sought, meant && misspelling(sought, meant));
  if (!{ absence: isKnown || evidence, evidence, slip: evidence?.isSlip }[threshold]) return [];
  const { cause, hint, other, isLatent, at: field, proposals } = evidence ?? whereabouts(trial, ref);
  const [at, ...repeats] = references.map(({ path }) => trial.at(holder, ...path));
  const when = isLatent ? ' on a new cluster' : '';
  const lack = `${named(ref)} ${isKnown ? 'does not exist' : 'is not in the workspace'}`;
  return [
    {
      at: field ?? at,
      effect: 'fails',
      assumes: !isKnown,
      message: `${consequence}${when}: ${cause ?? lack}.${hint ? ` ${hint}` : ''}`,
      related: [
        ...(other ? [other] : []),
        ...repeats.map((repeat) => ({ at: repeat, message: 'It is named here too' })),
      ],
      proposals,
      restsOnAbsence: evidence !== undefined,
      ...(evidence?.isUnmistakable && { isUnmistakable: true }),
    },
  ];
}

function misspelling(sought: Sought, meant: KubeObject): Evidence {
  const { name } = meant.metadata;
  const other = partyOf(sought.trial, meant, sought.references[0].ref);
  const isUnmistakable = isTypoOf(sought.references[0].ref.name, name);
  return { hint: didYouMean(name), isSlip: true, isUnmistakable, other, proposals: renaming(sought, name) };
}

/** What else is to be said of an object that is known to be absent. */
function whereabouts(trial: Trial, ref: ObjectRef): Evidence {
  const deleted = trial.deletedAgain(ref);
  const other = deleted ?? namesakesIn(trial.store.list(ref.kind)).get(ref.name)?.[0];
  if (!other) return {};
  const hint =
    deleted && applierOf(trial.input.delivery).isHook(asJson(deleted))
      ? 'It is a hook that `hook-succeeded` deletes once the hooks have run.'
      : `There is one in namespace ${code(other.metadata.namespace ?? '')}, but only the same namespace counts.`;
  return { hint, other: partyOf(trial, other, ref) };
}

function partyOf(trial: Trial, object: KubeObject, { namespace }: ObjectRef): Evidence['other'] {
  const at = trial.find({ kind: kindOf(object), namespace, name: nameOf(object) })?.at ?? trial.at(object);
  return { at: at && within(at, 'metadata', 'name'), message: named(object) };
}

/** Kinds whose names people write both with and without a suffix such as `-svc`. */
const SUFFIXED_KINDS = ['Service', 'Deployment', 'StatefulSet', ARGO_ROLLOUT];

const nameOf = ({ metadata }: KubeObject): string => metadata.name;
const stemsIn = memoize((objects: readonly KubeObject[]) => groupBy(objects, (object) => stemOf(nameOf(object))));

/** The object of the same kind and namespace whose name was likely meant. */
export function meantBy(trial: Trial, { kind, namespace, name }: ObjectRef): KubeObject | undefined {
  const siblings = trial.store.list(kind, namespace);
  const [meant] = spellingsOf(siblings).meantBy(name);
  if (meant !== undefined) return trial.store.get(kind, namespace, meant);
  const suffixed = SUFFIXED_KINDS.includes(kind) ? stemsIn(siblings).get(stemOf(name)) : undefined;
  // `web-headless` usually exists in addition to `web`, so neither is a mistake for the other.
  const namesake = suffixed?.find((object) => ![name, nameOf(object)].some((each) => each.endsWith('-headless')));
  return namesake ?? meantElsewhere(trial, { kind, namespace, name });
}

const namesByKind = memoize((manifests: readonly Manifest[]) => {
  const refs = groupBy(manifests.map(refInWorkspace), ({ kind }) => kind);
  return new Map([...refs].map(([kind, group]) => [kind, new SpellingIndex(new Set(group.map(({ name }) => name)))]));
});
const refInWorkspace = memoize(({ body }: Manifest) => writtenRefOf(body));

/** Seeks the name in the rest of the workspace, since an application may be spread over folders. */
function meantElsewhere(trial: Trial, ref: ObjectRef): KubeObject | undefined {
  if (trial.cluster.knowledge.knows(ref)) return undefined;
  const names = namesByKind(trial.input.elsewhere()).get(ref.kind)?.meantBy(ref.name) ?? [];
  return names.map((name) => trial.find({ ...ref, name })?.object).find((object) => object !== undefined);
}
