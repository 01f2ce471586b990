import { memoize } from '../../kube/collections';
import type { Source } from '../../manifest';

const SECRETS = /kind["']?\s*:\s*["']?\w*Secret|secretGenerator|stringData|\bsops:|path["']?:\s*["']?\/data/i;
const HARMLESS = /^[ -]*(?:apiVersion|kind|metadata|type|immutable|data|stringData): *[\w./-]* *$/;

const mentionsSecrets = memoize(({ text }: { readonly text: string }) => SECRETS.test(text));

/** A line to show beside a finding. A broken document cannot tell its values from the rest, so its text decides. */
export function excerptOf(source: Source, line: number): string | undefined {
  const text = source.lineAt(line);
  const sections = source.sectionsAt(source.lines.spanOfLine(line));
  const isSure = sections.length > 0 && sections.every(({ manifests }) => manifests.length > 0);
  const context = isSure ? sections.map(({ document }) => document) : [source];
  const mayBeSecret =
    context.some(mentionsSecrets) || (!isSure && !/^kind:/m.test(source.text) && /secret|passw/i.test(source.text));
  return !mayBeSecret || (HARMLESS.test(text) && !/^[ -]/.test(text)) ? text : undefined;
}
