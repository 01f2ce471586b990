// The set has the object under another name: the one that a tool gave it, or a like one.
import { code, groupBy, memoize, named, onlyOf, shortKind } from '../../../base';
import { isCustom, labelsAt, type ObjectRef, textAt, type Use } from '../../../kube';
import type { Fix } from '../../finding';
import { mayShareNamespace, type Provided, providedIn } from '../../relations/provided';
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
    const told = { other: partyOf(other), isSlip: true };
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
    return { hint, isSlip: true, other: partyOf(other), proposals: renamingTo(sought, other, affix) };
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
    const other = onlyOf(
      alike.filter(
        (each) =>
          mayShareNamespace(each.ref, ref) &&
          hasKeysFor(sought, each) &&
          !isReadUnnamed(each) &&
          isUnused(trial, each) &&
          !isCopiedIn(trial, each),
      ),
    );
    if (!other) continue;
    const name = unhashed(other.ref.name);
    return {
      hint: other.maker
        ? `${named(other.maker)} makes ${code(name)}, which nothing uses.`
        : `${didYouMean(name)} Nothing uses that.`,
      other: partyOf(other),
      proposals: renamingTo(sought, other, affix),
    };
  }
  return undefined;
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
