import { kindOf, type KubeObject } from '../kube';
import { Api } from './api/controller-api';
import type { DueTask } from './clock/agenda';
import type { Controller, Watch } from './controller';
import { retryingDenial } from './denials';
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
  /** A controller of a kind that the cluster has never had has nothing to wake, and is left out. */
  readonly #kindsSeen: Set<string>;
  readonly #subscribers = new Map<string, readonly Subscriber[]>();
  #runningId = -1;
  #runningApi: Api | undefined;

  constructor(
    private readonly state: State,
    private readonly controllers: readonly Controller[],
  ) {
    this.#kindsSeen = new Set([ANY_KIND, ...state.store.kinds()]);
    state.onChange = (change) => this.#notify(change);
  }

  /** Has every controller look at an object that came from outside, as after its restart. */
  introduce(object: KubeObject): void {
    for (const { id, controller, reconciles } of this.#subscribersOf(kindOf(object))) {
      if (reconciles && controller.cares(object, undefined))
        this.state.agenda.enqueue(id, object.metadata.uid, undefined);
    }
  }

  run(task: DueTask): void {
    const { state } = this;
    const controller = this.controllers[task.controller];
    const subject = state.store.byUid(task.uid);
    if (!controller || !subject) return;
    const api = new Api(state, { actor: controller.name, subjectUid: task.uid, trigger: task.trigger }, subject);
    this.#runningId = task.controller;
    this.#runningApi = api;
    const wake = retryingDenial(state, api, subject, controller.name, controller.reconcile(subject, api));
    this.#runningApi = undefined;
    if (!wake || state.store.byUid(task.uid)) state.agenda.book(task, wake, state.revision);
  }

  #notify({ type, object, before, revision }: Change): void {
    const { store, agenda } = this.state;
    const after = type === 'DELETED' ? undefined : object;
    const transition = { object, before, after };
    const quietId = this.#runningApi?.quietRevision === revision ? this.#runningId : -1;
    for (const { id, controller, reconciles, watches } of this.#subscribersOf(kindOf(object))) {
      if (reconciles && after && id !== quietId && controller.cares(after, before))
        agenda.enqueue(id, after.metadata.uid, revision);
      for (const watch of watches) {
        const targets = watch.affected(transition, store);
        if (!targets) continue;
        for (const target of targets)
          if (isOfKind(target, controller.kind)) agenda.enqueue(id, target.metadata.uid, revision);
      }
    }
  }

  #subscribersOf(kind: string): readonly Subscriber[] {
    const known = this.#subscribers.get(kind);
    if (known) return known;
    if (!this.#kindsSeen.has(kind)) {
      this.#kindsSeen.add(kind);
      this.#subscribers.clear();
    }
    const covers = (other: { kind: string }): boolean => other.kind === kind || other.kind === ANY_KIND;
    const subscribers = this.controllers
      .map((controller, id) => ({
        id,
        controller,
        reconciles: covers(controller),
        watches: controller.watches.filter(covers),
      }))
      .filter(
        ({ controller, reconciles, watches }) =>
          this.#kindsSeen.has(controller.kind) && (reconciles || watches.length > 0),
      );
    this.#subscribers.set(kind, subscribers);
    return subscribers;
  }
}
