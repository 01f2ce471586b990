// A controller whose write a policy denies tries again later, whichever controller it is.

import type { KubeObject } from '../kube';
import { Api, waits } from './api/controller-api';
import { earliest, retryAfter, type Wake } from './clock/wake';
import type { State } from './state';
import { Slot } from './store/memory';

/** By uid, and then by controller: how many reconciles in a row had a write denied. */
const denials = new Slot<Readonly<Record<string, number>>>();

export function deniedInARow(api: Api, { metadata: { uid } }: KubeObject, controller: string): number {
  return api.memory(denials).get(uid)?.[controller] ?? 0;
}

/** Ends a reconcile. Says what holds its subject up, and returns when the controller next wakes. */
export function retryingDenial(
  state: State,
  api: Api,
  subject: KubeObject,
  controller: string,
  wake: Wake | undefined,
): Wake | undefined {
  const { denial } = api;
  const { uid } = subject.metadata;
  const failed = deniedInARow(api, subject, controller);
  if ((!denial && failed === 0) || !api.current(subject)) return wake;
  api.memory(denials).set(uid, { ...api.memory(denials).get(uid), [controller]: denial ? failed + 1 : 0 });
  const isTold = api.memory(waits).get(uid)?.[controller]?.reason === 'create-refused';
  // The wait is noted under another actor, so that the controller's own stays as it is.
  new Api(state, { actor: 'admission' }, subject).waitsFor(
    denial && !isTold ? { reason: 'denied', text: denial.message } : undefined,
  );
  return denial ? earliest(wake, retryAfter(failed, state.nowMs)) : wake;
}
