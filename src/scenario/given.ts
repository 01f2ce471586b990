// The `given` lines, which say how the cluster starts.
import { code, list, shellWord } from '../base';
import { type ObjectRef, parseRef, PLAYED_VERSIONS, type Release, releaseNamed } from '../kube';
import { SyntaxFault, type Word } from '../kubectl';

/** What a `given` line can say of the cluster, each with its help. */
export const FACTS = {
  nodes: "A file of Nodes, which are all of the cluster's.",
  snapshot: 'A snapshot that the cluster starts from.',
  existing: 'Objects that exist, as `Kind/name` or `Kind/namespace/name`.',
  elsewhere: 'A file in which whatever the cluster lacks is sought.',
  earlier: 'A file of what other sets have applied already.',
  baseline: 'A file of the version that the first `deliver` line upgrades.',
  kubernetes: "The cluster's version, such as `1.31`.",
};

export type FileFact = Exclude<keyof typeof FACTS, 'existing' | 'kubernetes'>;

export type Given =
  | { readonly fact: FileFact; readonly path: string }
  | { readonly fact: 'existing'; readonly refs: readonly ObjectRef[] }
  | { readonly fact: 'kubernetes'; readonly release: Release };

const isFact = (text: string): text is keyof typeof FACTS => Object.hasOwn(FACTS, text);

export function parseGiven(keyword: Word, [fact, ...words]: readonly Word[]): Given {
  if (!fact || !isFact(fact.text))
    throw new SyntaxFault(fact ?? keyword, `\`given\` goes on with ${list(Object.keys(FACTS).map(code), 'or')}.`);
  const [first, second] = words;
  if (fact.text === 'existing') return { fact: 'existing', refs: (first ? words : [fact]).map(parseReference) };
  if (fact.text === 'kubernetes') {
    const release = first && !second ? releaseNamed(first.text) : undefined;
    if (!release) throw new SyntaxFault(second ?? first ?? fact, `\`given kubernetes\` takes ${PLAYED_VERSIONS}.`);
    return { fact: 'kubernetes', release };
  }
  if (!first || second) throw new SyntaxFault(second ?? fact, `${code(`given ${fact.text}`)} takes one file.`);
  return { fact: fact.text, path: first.text };
}

function parseReference(word: Word): ObjectRef {
  const ref = parseRef(word.text);
  if (!ref) throw new SyntaxFault(word, '`given existing` takes `Kind/name` or `Kind/namespace/name`.');
  return ref;
}

export function givenLine(given: Given): string {
  const words =
    given.fact === 'existing'
      ? given.refs.map(({ kind, namespace, name }) => [kind, namespace, name].filter(Boolean).join('/'))
      : [given.fact === 'kubernetes' ? given.release.label : given.path];
  return ['given', given.fact, ...words.map(shellWord)].join(' ');
}
