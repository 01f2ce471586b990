import { code, groupsOf, list, named } from '../../base';
import { formatSelector, kindOf, type KubeObject, labelsAt, type Made, traitsOf } from '../../kube';
import { makingsOf } from '../relations/made';
import { referencesOf } from '../relations/references';
import { removalOf } from '../relations/removals';
import type { Trial } from '../trial';
import { paragraphs, type FieldHover } from './text';

const KEYS_SHOWN_MAX = 12;

/** The hover on a reference says where its object was found, who makes it, or that it is assumed to exist. */
export function* referenceHovers(trial: Trial, object: KubeObject): Iterable<FieldHover> {
  for (const { ref, path } of referencesOf(object)) {
    // A finding tells of that.
    if (removalOf(trial, ref)) continue;
    const found = trial.find(ref);
    const [making] = found && !found.isElsewhere ? [] : makingsOf(trial, ref);
    if (making && !(found && making.isElsewhere)) {
      const where = making.isElsewhere ? ', elsewhere in the workspace' : '';
      const verb = making.isMerged ? 'is added to' : 'is made';
      yield {
        path,
        markdown: paragraphs(
          `**${named(ref)}** ${verb} by ${making.by} for ${named(making.maker)}${where}.`,
          contentOf(making),
        ),
      };
      continue;
    }
    if (!found && (trial.cluster.knowledge.knows(ref) || trial.wasRefused(ref))) continue;
    const whereabouts = !found
      ? 'is not in the workspace. Drydock assumes that the cluster has it.'
      : found.isElsewhere
        ? 'is not part of this apply. Drydock found it elsewhere in the workspace, and assumes that it was applied.'
        : trial.outcomeOf(found.object)
          ? 'is part of this apply.'
          : 'is in the cluster.';
    yield {
      path,
      markdown: paragraphs(`**${named(ref)}** ${whereabouts}`, listed(Object.keys(labelsAt(found?.object, 'data')))),
    };
  }
}

/** The hover on the field that names what an operator makes. Where that is a reference too, its hover says the same. */
export function* makerHovers(_: Trial, object: KubeObject): Iterable<FieldHover> {
  const all = traitsOf(kindOf(object)).makes?.(object) ?? [];
  for (const group of groupsOf(all, ({ path }) => path.join())) {
    const [{ path, by }] = group;
    if (referencesOf(object).some((reference) => reference.path.join() === path.join())) continue;
    const lines = group.map((made) => `- **${named(made.ref)}**. ${contentOf(made) || ''}`.trimEnd());
    yield { path, markdown: paragraphs(`For this, ${by} writes:`, lines.join('\n')) };
  }
}

function contentOf({ ref, keys, service }: Made): string | false {
  if (service) {
    const ports = service.ports.map(({ name, port }) => (name ? `${code(name)} (${port})` : String(port)));
    return `Ports: ${list(ports)}. It selects ${code(formatSelector({ matchLabels: service.selector }))}.`;
  }
  if (keys) return listed(keys.map(({ key }) => key));
  return ref.kind === 'Secret' && 'Its keys are known only once it is written.';
}

function listed(keys: readonly string[]): string | false {
  return keys.length > 0 && `Keys: ${list(keys.map(code), 'and', KEYS_SHOWN_MAX)}`;
}
