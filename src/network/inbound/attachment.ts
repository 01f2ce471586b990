// Which listeners of a parent take a route. The Gateway API and Istio differ only in what a listener checks.

import { hasPlaceholder, type KubeObject, type Reference } from '../../kube';
import { all, type Answer, any, versionsOf, type World } from '../world';
import type { Attachment, Listener, Obstacle } from './way';

/** What one listener says to each question, in order. */
export interface ListenerChecks {
  readonly listener: Listener;
  readonly checks: readonly (readonly [Obstacle, Answer])[];
}

const DOUBTS: Record<Obstacle, string> = {
  section: "the listener's name is filled in later",
  port: "the listener's port is filled in later",
  kind: 'it is up to the implementation whether that protocol carries this kind of route',
  namespace: "the labels of the route's namespace are not at hand",
  hostname: 'a host name is filled in later',
};

export function attachmentTo(
  world: World,
  reference: Reference,
  judge: (parent: KubeObject) => readonly ListenerChecks[],
): Attachment {
  const { versions, isPresumed } = versionsOf(world, reference.ref);
  const each = versions.map((parent): Attachment => ({ reference, parent, isPresumed, ...verdictOf(judge(parent)) }));
  return each.find(({ answer }) => answer !== 'no') ?? each[0] ?? { reference, answer: 'unknown', listeners: [] };
}

export function verdictOf(judgements: readonly ListenerChecks[]): Omit<Attachment, 'reference'> {
  const answerOf = ({ checks }: ListenerChecks): Answer => all(checks.map(([, answer]) => answer));
  const answer = judgements.length > 0 ? any(judgements.map(answerOf)) : 'unknown';
  const stopOf = ({ checks }: ListenerChecks): number => checks.findIndex(([, each]) => each === answer);
  const alike = judgements.filter((each) => answerOf(each) === answer);
  if (answer === 'yes') return { answer, listeners: alike.map(({ listener }) => listener) };
  const furthest = Math.max(...alike.map(stopOf));
  const closest = alike.filter((each) => stopOf(each) === furthest);
  const obstacle = closest[0]?.checks[furthest]?.[0];
  const listeners = closest.map(({ listener }) => listener);
  return answer === 'no' ? { answer, listeners, obstacle } : { answer, listeners, doubt: obstacle && DOUBTS[obstacle] };
}

export const yesIf = (holds: boolean): Answer => (holds ? 'yes' : 'no');

/** A wildcard stands for one label or more, on either side. A side with no names takes any host. */
export function hostnamesMeet(some: readonly string[], others: readonly string[]): Answer {
  if (some.length === 0 || others.length === 0) return 'yes';
  const covers = (a: string, b: string): boolean => a === b || (a.startsWith('*') && b.endsWith(a.slice(1)));
  if (some.some((a) => others.some((b) => covers(a, b) || covers(b, a)))) return 'yes';
  return [...some, ...others].some(hasPlaceholder) ? 'unknown' : 'no';
}
