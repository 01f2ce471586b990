import { code, deepEqual, type FieldPath, matchesGlob, named, valueAt } from '../../../base';
import {
  type Container,
  CRON_TEMPLATE_PATH,
  isCustom,
  type KubeObject,
  podShapeOf,
  type PodSpec,
  TEMPLATE_PATH,
} from '../../../kube';
import type { Command } from '../../command/command';
import { ALL, INPUT, LOCAL, RECORD, SELECTOR, WRITING } from '../../command/common-flags';
import { editEach, wrongKindError } from '../../command/edit';
import { text, type Flag } from '../../command/flags';
import { findTargets } from '../../command/targets';

export const SET_FLAGS: readonly Flag[] = [...INPUT, ...WRITING, SELECTOR, ALL, LOCAL, RECORD];
export const CONTAINERS = text('containers,c', 'The containers to change, where `*` stands for any text.');

/** Edits the pods that each object describes. An object that ends up as it was is not mentioned. */
export function editPods(
  command: Command,
  names: readonly string[],
  operation: string,
  change: (spec: PodSpec, object: KubeObject) => void,
): void {
  editEach(command, findTargets(command, names), (draft, live) => {
    const spec = hasContainers(draft) && !isCustom(draft) ? podShapeOf(draft)?.spec : undefined;
    if (!spec) throw wrongKindError(draft, 'set', 'pods and workloads');
    change(spec, live);
    return deepEqual(draft, live) ? undefined : operation;
  });
}

const POD_PATHS: readonly FieldPath[] = [[], TEMPLATE_PATH, CRON_TEMPLATE_PATH];

/** With `--local` nothing is validated, so even a workload may lack containers. */
function hasContainers(object: KubeObject): boolean {
  return POD_PATHS.some((path) => valueAt(object, [...path, 'spec', 'containers']) !== undefined);
}

/** The main containers, and then the init containers. */
export function containersLike(spec: PodSpec, glob = '*'): Container[] {
  return [...spec.containers, ...(spec.initContainers ?? [])].filter(({ name }) => matchesGlob(glob, name));
}

export function noContainer(object: KubeObject, name = '*'): string {
  return `${named(object)} has no container ${code(name)}.`;
}
