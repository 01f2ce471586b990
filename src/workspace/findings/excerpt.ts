import { memoize } from '../../base';
import { DEPLOYED_VALUES, holdsSecrets, handsOnValues, mayHoldSecrets, randomTokensIn } from '../../kube';
import type { Source } from '../../manifest';
import { CONFIG_NAME } from '../config/config';
import { nameOf } from '../io/paths';

const HARMLESS = /^(?:(?:apiVersion|kind): *[\w./-]*|(?:metadata|data|stringData):) *$/;
const URL_WITH_CREDENTIALS = /:\/\/(?:[^/\s@]+@|\S*[?&][\w-]*(?:token|key|sig|secret|password)[\w-]*=)/i;

const mayHold = memoize(({ text }: { readonly text: string }) => mayHoldSecrets(text));
const holds = memoize(holdsSecrets);
const hasKind = memoize(({ text }: Source) => /(?:^|[{,] *)["']?(?:kind|apiVersion)["']?\s*:|^\s*"kind":/m.test(text));

/** A line to show beside a finding, unless it may hold a Secret's value. */
export function excerptOf(source: Source, line: number): string | undefined {
  const text = source.lineAt(line);
  return HARMLESS.test(text) || (!URL_WITH_CREDENTIALS.test(text) && isPublic(source, line)) ? text : undefined;
}

function isPublic(source: Source, line: number): boolean {
  const name = nameOf(source.id);
  const sections = source.sectionsAt(source.lines.spanOfLine(line));
  if (sections.length > 0 && sections.every(({ manifests }) => manifests.length > 0)) {
    const bodies = sections.flatMap(({ manifests }) => manifests.map(({ body }) => body));
    if (sections.some(({ document }) => mayHold(document)) || bodies.some(holds)) return false;
    return !bodies.some(handsOnValues) || !isAmongValues(source, line);
  }
  // A broken document may be the tail of the one before it, so the whole file decides.
  if (mayHold(source)) return false;
  if (name === CONFIG_NAME || /^kustomization\b/i.test(name) || hasKind(source)) return true;
  // Of the rest, such as values and what a generator reads, only a chart's helpers are code.
  return name.endsWith('.tpl') && randomTokensIn(source.lineAt(line)).length === 0;
}

/** A deployer's inline values may be on their way into a Secret, as those of a values file may. */
function isAmongValues(source: Source, line: number): boolean {
  const text = source.lineAt(line);
  const above = source.fieldAt({ line, character: Math.max(0, text.search(/[^\s-]/)) })?.origin.path ?? [];
  return [...above, ...(text.match(/\w+(?=["']?: +\S)/g) ?? [])].some((key) => DEPLOYED_VALUES.test(String(key)));
}
