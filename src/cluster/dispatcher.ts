import { ensure } from '../kube/collections';
import { kindOf } from '../kube/object';
import type { KubeObject } from '../kube/types';
import { Api } from './api/controller-api';
import type { Task } from './clock/agenda';
import type { Controller, Watch } from './controller';
import type { Change } from './journal/journal';
import type { State } from './state';
import { ANY_KIND, isOfKind } from './store/view';

interface Subscriber {
  readonly id: number;
  readonly controller: Controller;
  readonly reconciles: boolean;
  readonly watches: readonly Watch[];
}

/** Turns changes into tasks, and runs them. */
export class Dispatcher {
  readonly #subscribers = new Map<string, readonly Subscriber[]>();
  #running: { readonly id: number; readonly api: Api } | undefined;

  constructor(
    private readonly state: State,
    private readonly controllers: readonly Controller[],
  ) {
    state.onChange = (change) => this.#notify(change);
  }

  /** Has every controller look at an object that came from outside, as after its restart. */
  introduce(object: KubeObject): void {
    for (const { id, controller, reconciles } of this.#subscribersOf(kindOf(object))) {
      if (reconciles && controller.cares(object, undefined))
        this.state.agenda.enqueue(id, object.metadata.uid, undefined);
    }
  }

  run(task: Task): void {
    const { state } = this;
    const controller = this.controllers[task.controller];
    const subject = state.store.byUid(task.uid);
    if (!controller || !subject) return;
    const api = new Api(state, { actor: controller.name, subjectUid: task.uid, trigger: task.trigger }, subject);
    this.#running = { id: task.controller, api };
    const wake = controller.reconcile(subject, api);
    this.#running = undefined;
    if (state.store.byUid(task.uid)) state.agenda.book(task, wake, state.revision);
  }

  #notify({ type, object, before, revision }: Change): void {
    const { store, agenda } = this.state;
    const after = type === 'DELETED' ? undefined : object;
    const transition = { object, before, after };
    const quietId = this.#running?.api.quietRevision === revision ? this.#running.id : undefined;
    for (const { id, controller, reconciles, watches } of this.#subscribersOf(kindOf(object))) {
      if (reconciles && after && id !== quietId && controller.cares(after, before))
        agenda.enqueue(id, after.metadata.uid, revision);
      for (const { affected } of watches) {
        const targets = affected(transition, store);
        if (!targets) continue;
        for (const target of targets)
          if (isOfKind(target, controller.kind)) agenda.enqueue(id, target.metadata.uid, revision);
      }
    }
  }

  #subscribersOf(kind: string): readonly Subscriber[] {
    return this.#subscribers.get(kind) ?? ensure(this.#subscribers, kind, () => subscribersOf(kind, this.controllers));
  }
}

function subscribersOf(kind: string, controllers: readonly Controller[]): Subscriber[] {
  const covers = (other: { kind: string }): boolean => other.kind === kind || other.kind === ANY_KIND;
  return controllers
    .map((controller, id) => ({
      id,
      controller,
      reconciles: covers(controller),
      watches: controller.watches.filter(covers),
    }))
    .filter(({ reconciles, watches }) => reconciles || watches.length > 0);
}
