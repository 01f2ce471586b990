import { dirname, resolve } from 'node:path';
import { CompletionItemKind, type CompletionItem, type Position } from 'vscode-languageserver-protocol';
import { RELEASES } from '../../kube';
import { type Flag, GLOBAL_FLAGS, VERBS, type VerbSyntax } from '../../kubectl';
import { hasManifestExtension, Lines, lineStart } from '../../manifest';
import {
  ASSUME_KEYS,
  DELIVERY_SETTINGS,
  EXPECT_FORMS,
  FACTS,
  HELM_VERBS,
  MEASURES,
  parseScenario,
} from '../../scenario';
import { nodeHost } from '../../workspace';
import { pathOf } from '../uris';
import type { OpenText } from './messages';

type Suggestion = Pick<CompletionItem, 'label' | 'detail' | 'kind'>;

const KEYWORDS: readonly Suggestion[] = [
  { label: 'kubectl', detail: 'Run a command, and wait until the cluster is at rest.' },
  { label: 'helm', detail: 'Install, upgrade, roll back or uninstall a local chart.' },
  { label: 'assume', detail: 'Say how containers with an image behave.' },
  { label: 'expect', detail: 'Assert on the state, or on a peak.' },
  { label: 'sleep', detail: 'Let some seconds pass.' },
  { label: 'given', detail: 'Say what the cluster starts with.' },
  { label: 'deliver', detail: 'Apply a file as a set is applied, with its hooks and pruning.' },
].map((keyword) => ({ ...keyword, kind: CompletionItemKind.Keyword }));

export function completeScenario({ uri, text }: OpenText, position: Position): CompletionItem[] {
  const offset = new Lines(text).offsetAt(position);
  const heredocs = parseScenario(text).statements.flatMap(({ heredoc }) => heredoc ?? []);
  if (heredocs.some(({ start, text: body }) => start <= offset && offset <= start + body.length)) return [];

  let start = lineStart(text, offset);
  while (/\\\r?\n$/.test(text.slice(Math.max(0, start - 3), start))) start = lineStart(text, start - 1);
  const words = text
    .slice(start, offset)
    .replace(/\\\r?\n/g, ' ')
    .trimStart()
    .split(/\s+/);
  if (words.some((word) => word.startsWith('#'))) return [];

  const typed = words.pop() ?? '';
  const range = { start: { ...position, character: Math.max(0, position.character - typed.length) }, end: position };
  return suggestionsAfter(words, typed, uri).map((suggestion) => ({
    ...suggestion,
    textEdit: { range, newText: suggestion.label },
  }));
}

function suggestionsAfter([keyword, ...words]: readonly string[], typed: string, uri: string): readonly Suggestion[] {
  if (keyword === undefined) return KEYWORDS;
  if (keyword === 'assume') return words.length > 0 ? assumeSettings(typed) : [];
  if (keyword === 'given' && words.length === 0)
    return Object.entries(FACTS).map(([label, detail]) => ({ label, detail, kind: CompletionItemKind.Keyword }));
  if (keyword === 'given' && words.join() === 'kubernetes')
    return RELEASES.map(({ label }) => ({ label, kind: CompletionItemKind.EnumMember }));
  if (keyword === 'deliver' && words.length > 0)
    return DELIVERY_SETTINGS.map((label) => ({ label, kind: CompletionItemKind.Property }));
  if (keyword === 'expect') return expectWords(words);
  if (keyword === 'helm') return commandWords(HELM_VERBS, words, typed, uri);
  return keyword === 'kubectl' ? commandWords(VERBS, words, typed, uri) : [];
}

function assumeSettings(typed: string): Suggestion[] {
  return ASSUME_KEYS.flatMap(({ name, help, examples }) =>
    (typed.startsWith(`${name}=`) ? examples : ['']).map((value) => ({
      label: `${name}=${value}`,
      detail: help,
      kind: CompletionItemKind.Property,
    })),
  );
}

/** The next word of each form of `expect` that matches so far. Capitals in a form stand for any word. */
function expectWords(said: readonly string[]): Suggestion[] {
  const suggestions = EXPECT_FORMS.flatMap(({ form, help }) => {
    const words = form.split(' ');
    const next = words[said.length];
    if (!next || /[A-Z]/.test(next) || !said.every((word, i) => word === words[i] || /[A-Z]/.test(words[i] ?? '')))
      return [];
    const labels = words[said.length - 1] === 'N' ? MEASURES : [next];
    return labels.map((label) => ({ label, detail: `${form}: ${help}`, kind: CompletionItemKind.Keyword }));
  });
  return [...new Map(suggestions.map((suggestion) => [suggestion.label, suggestion])).values()];
}

function commandWords(
  verbs: readonly VerbSyntax[],
  words: readonly string[],
  typed: string,
  uri: string,
): Suggestion[] {
  const said = words.filter((word, i) => !word.startsWith('-') && !/^(-n|--namespace)$/.test(words[i - 1] ?? ''));
  const line = said.map((word) => `${word} `).join('');
  const verb = verbs.filter(({ name }) => line.startsWith(`${name} `)).sort((a, b) => b.name.length - a.name.length)[0];
  const flags = [...(verb?.flags ?? []), ...GLOBAL_FLAGS];

  const awaiting = flags.find(
    ({ name, short, bare }) => bare === undefined && [`--${name}`, `-${short ?? ''}`].includes(words.at(-1) ?? ''),
  );
  if (awaiting) return valuesOf(awaiting, typed, uri);
  const attached = flags.find(({ name }) => typed.startsWith(`--${name}=`));
  if (attached) {
    const head = `--${attached.name}=`;
    return valuesOf(attached, typed.slice(head.length), uri).map((suggestion) => ({
      ...suggestion,
      label: head + suggestion.label,
    }));
  }
  const longer = verbs.filter(({ name }) => name.startsWith(line));
  return [
    ...longer.map(({ name, summary }) => ({
      label: name.slice(line.length),
      detail: summary,
      kind: CompletionItemKind.Function,
    })),
    ...(verb ? flags : []).map(({ name, help }) => ({
      label: `--${name}`,
      detail: help,
      kind: CompletionItemKind.Property,
    })),
  ];
}

function valuesOf({ name, choices = [] }: Flag, typed: string, uri: string): Suggestion[] {
  const takesFile = name === 'filename' || name === 'values';
  if (!takesFile && name !== 'kustomize')
    return choices.map((label) => ({ label, kind: CompletionItemKind.EnumMember }));
  const folder = typed.slice(0, typed.lastIndexOf('/') + 1);
  const entries = uri.startsWith('file:') ? nodeHost.list(resolve(dirname(pathOf(uri)), folder)) : undefined;
  return (entries ?? [])
    .filter(
      (entry) => !entry.name.startsWith('.') && (entry.isFolder || (takesFile && hasManifestExtension(entry.name))),
    )
    .map((entry) => ({
      label: folder + entry.name,
      kind: entry.isFolder ? CompletionItemKind.Folder : CompletionItemKind.File,
    }));
}
