import { code, nearest } from '../../kube/wording';
import { servicePrefixOf, unexpandedIn } from '../facts/environments';
import { rule } from './rule';

/** In lower case it is more likely a shell's `$(command)`, which is meant to stay. */
const VARIABLE_NAME = /^[A-Z][A-Z0-9_]+$/;

export const variableNotExpanded = rule('variable-not-expanded', 'install', function* (trial) {
  for (const { launch, name, path, definedLater, environment } of unexpandedIn(trial)) {
    if (!definedLater && (!VARIABLE_NAME.test(name) || servicePrefixOf(name))) continue;
    // An optional source that is missing here may be there in the cluster.
    if (!definedLater && launch.container.env?.some((entry) => entry.name === name && entry.valueFrom)) continue;
    const meant = nearest(
      name,
      environment.variables.map((variable) => variable.name),
    );
    const cause = definedLater
      ? `${code(name)} is set further down, and an entry sees only those above it.`
      : `Kubernetes expands only what \`env\` and \`envFrom\` set, and they set no ${code(name)}.${meant ? ` They set ${code(meant)}.` : ''}`;
    yield {
      at: trial.at(launch.pod, ...path),
      impact: 'harms',
      message: `${code(`$(${name})`)} stays as text: ${cause}`,
    };
  }
});
