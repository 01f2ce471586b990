import { groupBy, memoize } from '../base';
import type { KubeObject, Labels, LabelSelector, ObjectOf, ObjectRef, PodShape } from '../kube';

/** A pod, or all the pods of a workload. Those of one template fare alike, so they are judged once. */
export interface Pods extends PodShape {
  readonly object: KubeObject;
}

export type Answer = 'yes' | 'no' | 'unknown';

export interface Port {
  readonly number: number;
  readonly protocol: string;
}

/** What is known of a cluster at one time. It does not change, so answers are kept with it. */
export interface World {
  list<K extends string>(kind: K, namespace?: string): readonly ObjectOf<K>[];
  /** It may stop after a few, where a selector matches very many. */
  podsMatching(namespace: string, selector: LabelSelector): readonly Pods[];
  /** Undefined if they are unknown. */
  readonly labelsOfNamespace: (name: string) => Labels | undefined;
  /** The policies, Gateways, grants or rules of this kind that are not among its objects, but may be in force. */
  readonly presumed: (kind: string, namespace?: string) => readonly KubeObject[];
}

export const namespaceOf = ({ object }: Pods): string => object.metadata.namespace ?? '';

/** `8080`, `53/UDP`. */
export function formatPort({ number, protocol }: Port): string {
  return protocol === 'TCP' ? String(number) : `${number}/${protocol}`;
}

export function all(answers: readonly Answer[]): Answer {
  return answers.includes('no') ? 'no' : answers.includes('unknown') ? 'unknown' : 'yes';
}

export function any(answers: readonly Answer[]): Answer {
  return answers.includes('yes') ? 'yes' : answers.includes('unknown') ? 'unknown' : 'no';
}

const byName = memoize((objects: readonly KubeObject[]) => groupBy(objects, ({ metadata }) => metadata.name));

export function findIn(world: World, { kind, namespace, name }: ObjectRef): KubeObject | undefined {
  return byName(world.list(kind, namespace)).get(name)?.[0];
}

/** The cluster's object or, failing that, each version of it that may be in force. */
export function versionsOf(world: World, ref: ObjectRef): { versions: readonly KubeObject[]; isPresumed: boolean } {
  const found = findIn(world, ref);
  return found
    ? { versions: [found], isPresumed: false }
    : { versions: byName(world.presumed(ref.kind, ref.namespace)).get(ref.name) ?? [], isPresumed: true };
}

/** The cluster's objects, and those that may be in force. */
export function allIn(world: World, kind: string, namespace?: string): KubeObject[] {
  return [...world.list(kind, namespace), ...world.presumed(kind, namespace)];
}
