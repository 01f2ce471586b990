// The set has the object under another name: the one that a tool gave it, or a like one.
import { code, firstOfEach, groupBy, memoize, named, onlyOf, shortKind } from '../../../base';
import { isCustom, labelsAt, objectKey, type ObjectRef, textAt, type Use } from '../../../kube';
import type { Fix } from '../../finding';
import { makingsOf } from '../../relations/made';
import { mayShareNamespace, type Provided, providedBySet, providedIn } from '../../relations/provided';
import { referencesIn } from '../../relations/references';
import { isUnused } from '../../relations/usage';
import type { Trial } from '../../trial';
import { type Affix, affixed, affixesOf, hasAffix, subjectOf, unaffixed, unhashed } from '../likeness';
import { SpellingIndex } from '../typos';
import { didYouMean, type Evidence, hasKeysFor, mayBeOperated, partyOf, renaming, type Sought } from './evidence';
import { isCopiedIn } from './other-namespace';

const indexBy = (keysOf: (provided: Provided) => readonly string[]) =>
  memoize((trial: Trial) =>
    groupBy(
      providedIn(trial).all.flatMap((provided) => [...new Set(keysOf(provided))].map((key) => ({ key, provided }))),
      ({ key, provided }) => `${provided.ref.kind} ${key}`,
    ),
  );

const byGivenName = indexBy(({ ref }) => [unhashed(ref.name)]);
/** What an operator makes is also known by the name of its maker. */
const bySubject = indexBy(({ ref, maker }) => {
  const names = maker ? [ref.name, maker.name] : [ref.name];
  if (maker?.kind.startsWith('Certificate.')) names.push(`${maker.name}-tls`);
  return names.map((name) => subjectOf({ ...ref, name }));
});

function lookUp(index: ReturnType<typeof byGivenName>, { kind }: ObjectRef, key: string): Provided[] {
  return index.get(`${kind} ${key}`)?.map(({ provided }) => provided) ?? [];
}

const isHashed = ({ ref }: Provided): boolean => unhashed(ref.name) !== ref.name;
const NO_AFFIX: Affix = { prefix: '', suffix: '' };
const isEmpty = ({ prefix, suffix }: Affix): boolean => prefix === '' && suffix === '';

const isKustomized = memoize(({ input }: Trial) => input.files?.some((file) => /kustomization(\.ya?ml)?$/i.test(file)));

/** Kustomize or Helm changed the object's name, and not the field. */
export function notRewritten(sought: Sought): Evidence | undefined {
  const { trial, holder, references } = sought;
  const [{ ref }] = references;
  for (const affix of affixesOf(holder.metadata.name)) {
    const all = lookUp(byGivenName(trial), ref, affixed(ref.name, affix)).filter((each) => each.ref.name !== ref.name);
    const other = all.find((each) => mayShareNamespace(each.ref, ref)) ?? all.find(isHashed);
    if (!other || !hasKeysFor(sought, other)) continue;
    const isBeside = mayShareNamespace(other.ref, ref);
    const isSurelyRenamed = isHashed(other) && isEmpty(affix);
    const isSkipped = isCustom(holder) && isKustomized(trial) === true && isOnEveryName(trial, affix);
    if (!isSurelyRenamed && !isSkipped && (!isUnused(trial, other) || mayBeOperated(sought))) continue;
    const told = { other: partyOf(other), isSlip: true, isUnmistakable: isSurelyRenamed };
    if (!isHashed(other) && !isSkipped)
      return { ...told, hint: didYouMean(other.ref.name), proposals: renamingTo(sought, other, affix) };
    const why = !isBeside
      ? `that is in namespace ${code(other.ref.namespace ?? '')}, and this in ${code(ref.namespace ?? '')}. Give both the same namespace.`
      : isCustom(holder)
        ? `it does not know this field of a ${shortKind(holder.kind)}. List it under \`nameReference\` in \`configurations\`.`
        : 'no one kustomization holds both under that name.';
    return { ...told, hint: `Kustomize names it ${code(other.ref.name)}, but does not rewrite this name: ${why}` };
  }
  return undefined;
}

/** Kustomize renames neither a Namespace nor a definition. */
function isOnEveryName({ objects }: Trial, affix: Affix): boolean {
  return objects.every(({ metadata }) => !metadata.namespace || hasAffix(metadata.name, affix));
}

const spellingsIn = memoize((trial: Trial) => {
  const groups = groupBy(providedIn(trial).all, ({ ref }) => ref.kind);
  const spellingsOf = memoize(
    (all: Provided[]) => new SpellingIndex(new Set(all.map(({ ref }) => unhashed(ref.name)))),
  );
  return (kind: string): SpellingIndex => spellingsOf(groups.get(kind) ?? []);
});

/** A typo of a name that is not written as it stands: an operator makes the object, or a tool adds to its name. */
export function misspeltBeforeRenaming(sought: Sought): Evidence | undefined {
  const { trial, holder, references } = sought;
  const [{ ref }] = references;
  for (const affix of affixesOf(holder.metadata.name).filter((each) => isOnEveryName(trial, each))) {
    const [name = ''] = spellingsIn(trial)(ref.kind).meantBy(affixed(ref.name, affix));
    const other = lookUp(byGivenName(trial), ref, name).find((each) => mayShareNamespace(each.ref, ref));
    if (!other) continue;
    const hint = didYouMean(isKustomized(trial) ? unaffixed(name, affix) : name);
    return {
      hint,
      isSlip: true,
      isUnmistakable: true,
      other: partyOf(other),
      proposals: renamingTo(sought, other, affix),
    };
  }
  return undefined;
}

const GUESSED_FOR: readonly Use[] = ['env', 'volume', 'account', 'certificate', 'credentials'];

/** The set holds one object that nothing uses, and whose name says the same in other words. */
export function unusedAndAlike(sought: Sought): Evidence | undefined {
  const { trial, holder, references } = sought;
  const [{ ref, use }] = references;
  if (!GUESSED_FOR.includes(use) || subjectOf(ref) === '') return undefined;
  for (const affix of affixesOf(holder.metadata.name).filter((each) => isOnEveryName(trial, each))) {
    const alike = lookUp(bySubject(trial), ref, subjectOf({ ...ref, name: affixed(ref.name, affix) }));
    const other = onlyOf(alike.filter((each) => isSpare(sought, each)));
    if (other) return unusedEvidence(sought, other, affix);
  }
  return undefined;
}

/** A deployer's set lacks one object whose name starts with some word, and holds one that nothing uses: `shop-files`, `shop-config`. */
export function unusedAndAlone(sought: Sought): Evidence | undefined {
  const { trial, holder, references } = sought;
  const [{ ref, use }] = references;
  // A store's credentials are the one Secret that no store can bring.
  if (!trial.input.delivery.deployer || holder.kind.endsWith('SecretStore')) return undefined;
  if (!GUESSED_FOR.includes(use) && !(use === 'provider' && ref.kind.includes('.') && ref.namespace)) return undefined;
  const kin = familiesIn(trial).get(familyOf(ref)) ?? [];
  const other = kin.length <= FAMILY_MAX ? onlyOf(kin.filter((each) => isSpare(sought, each))) : undefined;
  const isAlone = other && !isNumbered(ref) && lackingIn(trial).get(familyOf(ref))?.length === 1;
  return isAlone ? unusedEvidence(sought, other, NO_AFFIX) : undefined;
}

/** Among more, an object that nothing names is no rarity. */
const FAMILY_MAX = 10;

/** An operator also makes objects that nobody asked for, under names of its own. */
const isNamedInFull = ({ ref, body, path }: Provided): boolean => textAt(body, ...path) === ref.name;
const isNumbered = ({ name }: ObjectRef): boolean => /\d$/.test(name);
const familyOf = ({ kind, name }: ObjectRef): string => `${kind} ${name.replace(/-.*/, '')}`;
const familiesIn = memoize((trial: Trial) =>
  groupBy(providedBySet(trial).all.filter(isNamedInFull), ({ ref }) => familyOf(ref)),
);

/** By family, the objects that the set names and nothing provides. Several are likely made by other means. */
const lackingIn = memoize((trial: Trial) => {
  const refs = firstOfEach(
    referencesIn(trial).map(({ reference }) => reference.ref),
    objectKey,
  );
  return groupBy(
    refs.filter((ref) => !trial.find(ref) && makingsOf(trial, ref).length === 0),
    familyOf,
  );
});

/** Keys of one word, such as `password`, and those of a certificate are in many objects. */
const TELLING_KEY = /^[A-Za-z\d]+(?:_[A-Za-z\d]+){2,}$/;

const byKey = indexBy(({ keys = [] }) => keys.filter((key) => TELLING_KEY.test(key)));

/** One object has every key that is asked for, and one of these is too particular for that to be chance. */
export function withTheKeys(sought: Sought): Evidence | undefined {
  const { trial, references } = sought;
  const [{ ref }] = references;
  const telling = references.flatMap(({ keys }) => keys).find(({ key }) => TELLING_KEY.test(key));
  const holders = telling ? lookUp(byKey(trial), ref, telling.key) : [];
  const other = onlyOf(holders.filter((each) => mayShareNamespace(each.ref, ref) && hasKeysFor(sought, each)));
  if (!telling || !other) return undefined;
  const hint = `${didYouMean(unhashed(other.ref.name))} That has the key ${code(telling.key)}.`;
  return { hint, other: partyOf(other), proposals: renamingTo(sought, other, NO_AFFIX) };
}

/** It could serve, and serves nothing else. */
function isSpare(sought: Sought, other: Provided): boolean {
  const { trial, references } = sought;
  return (
    mayShareNamespace(other.ref, references[0].ref) &&
    hasKeysFor(sought, other) &&
    !isReadUnnamed(other) &&
    isUnused(trial, other) &&
    !isCopiedIn(trial, other)
  );
}

function unusedEvidence(sought: Sought, other: Provided, affix: Affix): Evidence {
  const name = unhashed(other.ref.name);
  return {
    hint: other.maker
      ? `${named(other.maker)} makes ${code(name)}, which nothing uses.`
      : `${didYouMean(name)} Nothing uses that.`,
    other: partyOf(other),
    proposals: renamingTo(sought, other, affix),
  };
}

/** The labels by which a sidecar or a controller finds what it reads. */
const FOUND_BY_LABEL = /dashboard|datasource|secret-type|_rule|_alert|watch|inject|credentials/i;

/** It has a purpose although nothing names it, or it is a placeholder. */
function isReadUnnamed({ body, maker, keys }: Provided): boolean {
  if (Object.keys(labelsAt(body, 'metadata', 'labels')).some((key) => FOUND_BY_LABEL.test(key))) return true;
  return !maker && (keys?.length === 0 || /token|dockerc/.test(textAt(body, 'type')));
}

/** There is none where it is not known what the files must say for a tool to arrive at that name. */
function renamingTo(sought: Sought, other: Provided, affix: Affix): Fix[] {
  const { trial, holder } = sought;
  const isRendered = isKustomized(trial) === true || trial.input.delivery.method === 'helm';
  if ((isRendered && !isEmpty(affix)) || (isHashed(other) && isCustom(holder))) return [];
  return renaming(sought, other.ref.name, unhashed(other.ref.name));
}
