import { code, groupBy, memoize, named } from '../../../base';
import { type KubeObject, objectKey, type ObjectRef, type Origin, type Reference } from '../../../kube';
import type { Fix, Place } from '../../finding';
import { operatedNamesakesOf } from '../../relations/made';
import { placeOfName, type Provided } from '../../relations/provided';
import { type Mention, referencesIn } from '../../relations/references';
import type { Trial } from '../../trial';

/** A name that leads to nothing in the files. */
export interface Sought {
  readonly trial: Trial;
  readonly holder: KubeObject;
  /** Each field of the holder that has the name. */
  readonly references: readonly [Reference, ...Reference[]];
}

/** What overturns the assumption that the cluster has an object. */
export interface Evidence {
  /** A clause on what is wrong, if there is more to say than that the object is not there. */
  readonly cause?: string;
  /** A sentence on what was likely meant. */
  readonly hint?: string;
  /** It fails only on a cluster that has not had the files before. */
  readonly isLatent?: boolean;
  /** It shows that another object was meant, so it counts even where a missing one would do no harm. */
  readonly isSlip?: boolean;
  /** It counts even if a remote base or chart, which may hold any object, is not at hand. */
  readonly isUnmistakable?: boolean;
  /** The field to change, if not the name. */
  readonly at?: Place;
  readonly other?: { readonly at: Origin | undefined; readonly message: string };
  readonly proposals?: readonly Fix[];
}

export function partyOf(provided: Provided): Evidence['other'] {
  const { ref, maker } = provided;
  return { at: placeOfName(provided), message: maker ? `${named(maker)} makes ${named(ref)}` : named(ref) };
}

export const didYouMean = (name: string): string => `Did you mean ${code(name)}?`;

/** No fix changes more fields than this at once. */
const FIELDS_MAX = 100;

const mentionsByTarget = memoize((trial: Trial) =>
  groupBy(referencesIn(trial), ({ reference }) => objectKey(reference.ref)),
);

/**
 * Puts a name into the holder's fields, or into all of the set's that have the same mistake. `written` is what the files
 * must say, where Kustomize turns that into `name`.
 */
export function renaming({ trial, holder, references }: Sought, name: string, written = name): Fix[] {
  const fixOf = (title: string, mentions: readonly Mention[]): Fix[] => {
    const edits = mentions.flatMap((mention) => {
      const at = trial.at(mention.holder, ...mention.reference.path);
      return at ? [{ action: 'set', at, value: name, ...(written !== name && { written }) } as const] : [];
    });
    return edits.length > 0 ? [{ title, edits }] : [];
  };
  const all = mentionsByTarget(trial).get(objectKey(references[0].ref)) ?? [];
  const hasOthers = all.length > references.length && all.length <= FIELDS_MAX;
  return [
    ...fixOf(
      `Change to ${written}`,
      references.map((reference) => ({ holder, reference })),
    ),
    ...(hasOthers ? fixOf(`Change all ${all.length} to ${written}`, all) : []),
  ];
}

/** Whether it may have each key that is asked of it. */
export function hasKeysFor({ references }: Sought, { keys: held }: Provided): boolean {
  return !held || references.every(({ keys }) => keys.every(({ key }) => held.includes(key)));
}

/**
 * Whether an operator, or a chart that was not rendered, may make it. A Kustomization makes only what its files hold, and
 * an Application that is named after `otherNamespace` is taken to deploy there.
 */
export function mayBeOperated({ trial, references: [{ ref }] }: Sought, otherNamespace?: string): boolean {
  const mayMake = ({ kind, name }: ObjectRef): boolean =>
    !kind.startsWith('Kustomization.') && !(kind.startsWith('Application.') && name === otherNamespace);
  return !ref.kind.includes('.') && operatedNamesakesOf(trial, ref).some(mayMake);
}
