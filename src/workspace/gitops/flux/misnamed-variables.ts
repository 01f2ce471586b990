// A variable with a default is never unset, so to set it under a wrong name fails silently.
import { isTypoOf } from '../../../analysis';
import { code } from '../../../base';
import { objectAt } from '../../../kube';
import { type Diagnostic, notice } from '../../findings/diagnostic';
import { aspectOf, textOf, type View } from '../../io/view';
import type { SentObject } from '../deployer';

const SUBSTITUTE = ['spec', 'postBuild', 'substitute'];

function variablesIn(text: string): { name: string; hasDefault: boolean }[] {
  const found = text.includes('${') ? [...text.matchAll(/(?<!\$)\$\{#?(\w+)(:?[-=])?/g)] : [];
  return found.map(([, name = '', operator]) => ({ name, hasDefault: operator !== undefined }));
}

const VARIABLES = aspectOf((view, file) => variablesIn(textOf(view, file)));

/** `files` are all that the Kustomization builds from, and `isSet` tells of the variables that it has. */
export function misnamedVariablesOf(
  { body, locate }: SentObject,
  files: readonly string[],
  isSet: (name: string) => boolean,
  view: View,
): Diagnostic[] {
  const names = Object.keys(objectAt(body, ...SUBSTITUTE));
  if (names.length === 0) return [];
  const read = [...variablesIn(JSON.stringify(body)), ...files.flatMap((file) => view.aspect(file, VARIABLES))];
  const defaulted = read.filter(({ name, hasDefault }) => hasDefault && !isSet(name));
  return names.flatMap((name) => {
    if (read.some((each) => each.name === name)) return [];
    const meant = defaulted.find((each) => isTypoOf(name, each.name) || each.name.endsWith(`_${name}`))?.name;
    if (meant === undefined) return [];
    const message = `Nothing reads ${code(name)}, and ${code(meant)} keeps its default. Did you mean that?`;
    return notice('unset-variable', 'warning', message, locate([...SUBSTITUTE, name], 'key'));
  });
}
