import { code, groupBy, groupsOf, memoize, named } from '../../base';
import { applierOf } from '../../delivery';
import {
  ARGO_ROLLOUT,
  asJson,
  isSameObject,
  kindOf,
  type KubeObject,
  type Manifest,
  objectKey,
  type ObjectRef,
  type Reference,
  within,
  writtenRefOf,
} from '../../kube';
import type { Place } from '../finding';
import { changeTo } from '../fixes/proposals';
import type { RemovedObject } from '../input';
import { makingsOf, mayBeMade } from '../relations/made';
import { referencesIn } from '../relations/references';
import type { Report } from '../rules/rule';
import type { Trial } from '../trial';
import { SpellingIndex, stemOf } from './typos';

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
      if (trial.wasRefused(ref) || trial.cluster.knowledge.isDeclared(ref)) continue;
      const isFound = trial.deletedAgain(ref) ? hasRunAsHook(trial, holder) : trial.find(ref);
      if (isFound && !removalOf(trial, ref)) continue;
      if (!mayBeMade(trial, ref) && makingsOf(trial, ref).length === 0)
        yield { holder, references, meant: trial.deletedAgain(ref) ? undefined : meantBy(trial, ref) };
    }
  }
}

/** Where the other sets of the cluster are unknown, any file of the workspace may have taken a pruned object over. */
function removalOf(trial: Trial, ref: ObjectRef): RemovedObject | undefined {
  const { removed } = trial.input;
  if (removed) return removed.find((each) => isSameObject(each.ref, ref));
  return prunableIn(trial).has(objectKey(ref)) && !trial.find(ref) ? { ref } : undefined;
}

/** The keys of the baseline's objects that the tool deletes once they leave the files. */
const prunableIn = memoize(({ input: { baseline, delivery, manifests } }: Trial) => {
  const applier = applierOf(delivery);
  const before = baseline.type === 'manifests' && delivery.prune ? baseline.manifests : [];
  const pruned = before.filter(
    ({ body }) => !applier.keeps(body) && !applier.isHook(body) && !applier.pruneObstacle?.(body, manifests),
  );
  return new Set(pruned.map(({ body }) => objectKey(writtenRefOf(body, delivery.namespace))));
});

/** Then it had what it needed, even if that has been deleted since. */
function hasRunAsHook(trial: Trial, holder: KubeObject): boolean {
  return applierOf(trial.input.delivery).isHook(asJson(holder)) && trial.blockedIn(holder).length === 0;
}

const unstoredIn = memoize((trial: Trial) =>
  referencesIn(trial).filter(({ reference }) => !trial.store.find(reference.ref)),
);

/** Reports it only if the object is known to be absent, if the change deletes it, or if the name looks like a typo. */
export function reportDangling(trial: Trial, { holder, references, meant }: Dangling, consequence: string): Report[] {
  const [{ ref }] = references;
  const isKnown = trial.cluster.knowledge.knows(ref);
  const removal = removalOf(trial, ref);
  if (!isKnown && !meant && !removal) return [];
  const lack = removal
    ? `is deleted, as this change takes it out of ${removal.from === undefined ? 'the files' : code(removal.from)}`
    : isKnown
      ? 'does not exist'
      : 'is not in the workspace';
  const deleted = trial.deletedAgain(ref);
  const other = deleted ?? meant ?? namesakesIn(trial.store.list(ref.kind)).get(ref.name)?.[0];
  const hint =
    deleted && applierOf(trial.input.delivery).isHook(asJson(deleted))
      ? ' It is a hook that `hook-succeeded` deletes once the hooks have run.'
      : meant
        ? ` Did you mean ${code(meant.metadata.name)}?`
        : other &&
          ` There is one in namespace ${code(other.metadata.namespace ?? '')}, but only the same namespace counts.`;
  const [at, ...repeats] = references.map(({ path }) => trial.at(holder, ...path));
  return [
    {
      at,
      effect: 'fails',
      assumes: !isKnown,
      message: `${consequence}: ${named(ref)} ${lack}.${hint ?? ''}`,
      related: [
        ...(other ? [{ at: nameIn(trial, other, ref), message: named(other) }] : []),
        ...repeats.map((repeat) => ({ at: repeat, message: 'It is named here too' })),
      ],
      proposals: changeTo(meant?.metadata.name, at, ...repeats),
    },
  ];
}

function nameIn(trial: Trial, object: KubeObject, { namespace }: ObjectRef): Place | undefined {
  const at = trial.find({ kind: kindOf(object), namespace, name: nameOf(object) })?.at ?? trial.at(object);
  return at && within(at, 'metadata', 'name');
}

/** Kinds whose names people write both with and without a suffix such as `-svc`. */
const SUFFIXED_KINDS = ['Service', 'Deployment', 'StatefulSet', ARGO_ROLLOUT];

const nameOf = ({ metadata }: KubeObject): string => metadata.name;
export const namesakesIn: (objects: readonly KubeObject[]) => ReadonlyMap<string, readonly KubeObject[]> = memoize(
  (objects: readonly KubeObject[]) => groupBy(objects, nameOf),
);
const stemsIn = memoize((objects: readonly KubeObject[]) => groupBy(objects, (object) => stemOf(nameOf(object))));
const spellingsOf = memoize((objects: readonly KubeObject[]) => new SpellingIndex(objects.map(nameOf)));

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
