import { code, nearest } from '../../kube/wording';
import { serviceNameIn, unexpandedIn, type Unexpanded } from '../facts/environments';
import { rule } from './rule';

/** In lower case it is more likely a shell's `$(command)`, which is meant to stay. */
const VARIABLE_NAME = /^[A-Z][A-Z0-9_]+$/;

export const variableNotExpanded = rule('variable-not-expanded', 'install', function* (trial) {
  for (const use of unexpandedIn(trial)) {
    const cause = causeOf(use);
    if (cause) yield { at: use.at, impact: 'harms', message: `${code(`$(${use.name})`)} stays as text: ${cause}` };
  }
});

function causeOf({ name, definedLater, environment }: Unexpanded): string | undefined {
  if (definedLater) return `${code(name)} is set further down, and an entry sees only those above it.`;
  if (!VARIABLE_NAME.test(name) || serviceNameIn(name)) return undefined;
  const names = environment.variables.map((variable) => variable.name);
  if (names.includes(name)) return 'an entry cannot read itself, nor a variable that the image sets.';
  const meant = nearest(name, names);
  return `Kubernetes expands only what \`env\` and \`envFrom\` set, and they set no ${code(name)}.${meant ? ` Did you mean ${code(meant)}?` : ''}`;
}
