// The accounts and roles whose names come close to one that is missing.

import { ensure, groupBy, memoize } from '../../base';
import { bootstrapObjectsOf } from '../../cluster';
import { type Manifest, objectKey, type ObjectRef, refOf, ROLE_KINDS, writtenRefOf } from '../../kube';
import { isOutside } from '../elsewhere';
import { type Affix, hasAffix } from '../near-miss/likeness';
import { SpellingIndex } from '../near-miss/typos';
import type { Trial } from '../trial';
import { accountOf } from './accounts';
import { writtenAccountOf } from './written';

export interface Candidate<Ref = ObjectRef> {
  readonly ref: Ref;
  /** `cluster`: it is built in, in the snapshot, or sent by another set of the same cluster. */
  readonly from: 'set' | 'cluster' | 'workspace';
}

/** A word that more names share tells nothing, and would make the search quadratic. */
const NAMES_PER_WORD_MAX = 50;
const wordsOf = (name: string): string[] => name.split(/[-.:]/);

class NameIndex<T extends { readonly ref: ObjectRef }> {
  readonly #byName: Map<string, T[]>;
  readonly #byWord = new Map<string, string[]>();
  readonly #spellings: SpellingIndex;

  constructor(items: readonly T[]) {
    this.#byName = groupBy(items, ({ ref }) => ref.name);
    this.#spellings = new SpellingIndex(this.#byName.keys());
    for (const name of this.#byName.keys())
      for (const word of new Set(wordsOf(name))) ensure(this.#byWord, word, () => []).push(name);
  }

  /** Those with this name, a like spelling, or a word in common. */
  near(name: string): T[] {
    const sharing = wordsOf(name).map((word) => this.#byWord.get(word) ?? []);
    const names = [
      name,
      ...this.#spellings.meantBy(name),
      ...sharing.filter(({ length }) => length <= NAMES_PER_WORD_MAX).flat(),
    ];
    return [...new Set(names)].flatMap((each) => this.#byName.get(each)?.slice(0, NAMES_PER_WORD_MAX) ?? []);
  }
}

const KINDS = ['ServiceAccount', ...ROLE_KINDS];

const namesInTrial = memoize((trial: Trial) => {
  const { objects, sources, store, cluster } = trial;
  const own = [...sources.written.map(accountOf), ...objects.map(refOf)];
  const others = [...KINDS.flatMap((kind) => store.list(kind)), ...bootstrapObjectsOf(cluster.release)].map(refOf);
  const candidates = [
    ...others.map((ref): Candidate => ({ ref, from: 'cluster' })),
    ...own.map((ref): Candidate => ({ ref, from: 'set' })),
  ].filter(({ ref }) => KINDS.includes(ref.kind));
  return new NameIndex([...new Map(candidates.map((each) => [objectKey(each.ref), each])).values()]);
});

const namesAmong = memoize((manifests: readonly Manifest[]) => {
  const written = manifests.filter(({ body }) => typeof body.kind === 'string' && KINDS.includes(body.kind));
  return new NameIndex(written.map((manifest) => ({ manifest, ref: writtenRefOf(manifest.body) })));
});

/** Accounts for a missing account, and roles of both kinds for a missing role. Those of the set come first. */
export function candidatesFor(trial: Trial, missing: ObjectRef): Candidate[] {
  const { input } = trial;
  const outside = trial.cluster.knowledge.knows(missing) ? [] : namesAmong(input.elsewhere()).near(missing.name);
  const inWorkspace = outside
    .filter(({ manifest }) => isOutside(input, manifest))
    .map(({ ref: { kind, name, namespace } }): Candidate => ({
      ref: { kind, name, namespace: kind === 'ClusterRole' ? undefined : namespace || missing.namespace },
      from: input.delivery.deployer ? 'cluster' : 'workspace',
    }));
  return [...namesInTrial(trial).near(missing.name), ...inWorkspace]
    .filter(({ ref }) => ROLE_KINDS.includes(ref.kind) === ROLE_KINDS.includes(missing.kind))
    .sort((a, b) => Number(b.from === 'set') - Number(a.from === 'set'));
}

const accountsInUse = memoize((manifests: readonly Manifest[]) =>
  groupBy(manifests, ({ body }) => {
    const account = writtenAccountOf(body);
    return account && objectKey(account);
  }),
);

/** Whether pods of another set run as the account, which is then taken to exist. */
export function isUsedElsewhere({ input }: Trial, account: ObjectRef): boolean {
  const users = accountsInUse(input.elsewhere());
  const refs = account.name === 'default' ? [account] : [account, { ...account, namespace: '' }];
  return refs.some((ref) => users.get(objectKey(ref))?.some((manifest) => isOutside(input, manifest)));
}

/** What `longer` has before and after `shorter`, if it holds that as whole words. */
function surplusOf(longer: string, shorter: string): Affix | undefined {
  const at = `-${longer}-`.lastIndexOf(`-${shorter}-`);
  return at < 0 || longer === shorter
    ? undefined
    : { prefix: longer.slice(0, at), suffix: longer.slice(at + shorter.length) };
}

/** Whether a name is the missing one with the prefix and suffix that the binding's own name got, as from Kustomize or a Helm release. */
export function isAffixedLike(binding: string, name: string, missing: string): boolean {
  const affixes = surplusOf(name, missing);
  return !!affixes && hasAffix(binding, affixes);
}

/** Whether one name holds the other, or they differ in their first words, which in `name` are those of the binding. */
export function isVariantOf(binding: string, name: string, missing: string): boolean {
  const sharesEnd = ({ index }: RegExpExecArray): boolean =>
    binding.startsWith(name.slice(0, index + 1)) && missing.endsWith(name.slice(index));
  return !!(surplusOf(name, missing) ?? surplusOf(missing, name)) || [...name.matchAll(/-/g)].some(sharesEnd);
}
