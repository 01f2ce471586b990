import { type Content, plainContent, sourcesOf } from '../content';
import type { ApplySet } from '../discovery/apply-set';
import type { Programs } from '../io/programs';
import type { View } from '../io/view';
import { deliveryOf } from '../manner';
import { renderChart } from './helm';
import { renderKustomization } from './kustomize';

interface Render {
  readonly inputs: readonly unknown[];
  readonly content: Content;
}

/** Gives the content of the sets of one view, and runs a program only when something that it reads has changed. */
export class Renderer {
  readonly #programs: Programs;
  readonly #view: View;
  readonly #renders = new Map<string, Render>();

  constructor(programs: Programs, view: View) {
    this.#programs = programs;
    this.#view = view;
  }

  contentOf(set: ApplySet): Content {
    const { namespace } = deliveryOf(set);
    const settings = [namespace, set.declared?.release, ...(set.declared?.values ?? [])];
    const inputs = [...settings, ...set.files.flatMap((file) => [file, this.#view.text(file)])];
    const known = this.#renders.get(set.id);
    if (known?.inputs.length === inputs.length && inputs.every((input, i) => input === known.inputs[i]))
      return known.content;
    const content =
      set.type === 'helm'
        ? renderChart(this.#programs, this.#view, set, namespace)
        : set.type === 'kustomize'
          ? renderKustomization(this.#programs, this.#view, set.files[0] ?? '')
          : plainContent(sourcesOf(this.#view, set.files));
    this.#renders.set(set.id, { inputs, content });
    return content;
  }

  /** After this, a program that was missing or slow is tried again. */
  forgetFailures(): void {
    for (const [id, { content }] of this.#renders) if (!content.manifests) this.#renders.delete(id);
  }
}
