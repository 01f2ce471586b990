import { code, named } from '../../../base';
import { type Draft, isKind, type Pod, type PriorityClass } from '../../../kube';
import type { Objects } from '../../store/store';
import { refuse } from '../refusals';
import type { Plugin } from './plugin';

// Models Priority admission, in plugin/pkg/admission/priority.

const PATH = ['spec', 'priorityClassName'];

export const resolvePriority: Plugin = ({ object, old, store, knowledge, lookUp }) => {
  const spec: Draft<Pod['spec']> | undefined = isKind(object, 'Pod') ? object.spec : undefined;
  if (!spec) return undefined;
  if (isKind(old, 'Pod')) {
    spec.priority ??= old.spec.priority;
    spec.preemptionPolicy ??= old.spec.preemptionPolicy;
    return undefined;
  }
  const ref =
    spec.priorityClassName === undefined
      ? undefined
      : ({ kind: 'PriorityClass', name: spec.priorityClassName } as const);
  const found = ref && lookUp(ref, PATH);
  if (ref && found?.state === 'absent') return refuse('class-missing', `${named(ref)} does not exist.`, PATH, ref);
  const priorityClass = ref ? found?.object : defaultClassIn(store);
  const resolved = {
    priority: priorityClass?.value ?? 0,
    preemptionPolicy: priorityClass?.preemptionPolicy ?? 'PreemptLowerPriority',
  };
  if (priorityClass ?? knowledge.knowsAll('PriorityClass')) {
    for (const field of ['priority', 'preemptionPolicy'] as const) {
      if (spec[field] === undefined || spec[field] === resolved[field]) continue;
      return refuse(
        'forbidden',
        `A pod takes ${code(field)} from its PriorityClass, which makes it ${code(resolved[field])}.`,
        ['spec', field],
      );
    }
  }
  if (priorityClass) spec.priorityClassName = priorityClass.metadata.name;
  spec.priority ??= resolved.priority;
  spec.preemptionPolicy ??= resolved.preemptionPolicy;
  return undefined;
};

export const checkDefaultPriority: Plugin = ({ object, store }) => {
  const existing = isKind(object, 'PriorityClass') && object.globalDefault ? defaultClassIn(store) : undefined;
  if (!existing || existing.metadata.name === object.metadata.name) return undefined;
  const party = { kind: existing.kind, name: existing.metadata.name };
  return refuse(
    'forbidden',
    `${named(existing)} is already the default, and there can be only one.`,
    ['globalDefault'],
    party,
  );
};

function defaultClassIn(store: Objects): PriorityClass | undefined {
  return store.list('PriorityClass').find(({ globalDefault }) => globalDefault);
}
