import { deepEqual } from '../../../kube/json';
import { containersOf } from '../../../kube/pod';
import type { Container, KubeObject, PodSpec } from '../../../kube/types';
import { code, named } from '../../../kube/wording';
import { podShapeOf } from '../../../kube/workload';
import type { Command } from '../../command/command';
import { ALL, INPUT, RECORD, SELECTOR, WRITING } from '../../command/common-flags';
import { editEach, unfit } from '../../command/edit';
import { text, type Flag } from '../../command/flags';
import { findTargets } from '../../command/targets';

export const SET_FLAGS: readonly Flag[] = [...INPUT, ...WRITING, SELECTOR, ALL, RECORD];
export const CONTAINERS = text('containers,c', 'The container to change, or `*` for all.');

/** Edits the pods that each object describes. An object that ends up as it was is not mentioned. */
export function editPods(
  command: Command,
  names: readonly string[],
  operation: string,
  change: (spec: PodSpec, object: KubeObject) => void,
): void {
  editEach(command, findTargets(command, names), (draft, live) => {
    const spec = podShapeOf(draft)?.spec;
    if (!spec) throw unfit(draft, 'set', 'pods and workloads');
    change(spec, live);
    return deepEqual(draft, live) ? undefined : operation;
  });
}

/** Init containers included. Finding none fails the command, which goes on. */
export function containersNamed({ client }: Command, spec: PodSpec, object: KubeObject, pattern = '*'): Container[] {
  const found = containersOf(spec)
    .map(({ container }) => container)
    .filter(({ name }) => pattern === '*' || pattern === name);
  if (found.length === 0) client.fail(`${named(object)} has no container ${code(pattern)}.`);
  return found;
}
