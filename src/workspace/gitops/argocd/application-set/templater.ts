// Fills parameters into the texts of an ApplicationSet. Models Render in applicationset/utils/utils.go of argoproj/argo-cd.
import {
  ensure,
  type FieldPath,
  isJsonArray,
  isJsonObject,
  type Json,
  type JsonObject,
  named,
  own,
  valueAt,
} from '../../../../base';
import { parseTemplate, type Template } from '../../../../chart';
import { textsAt } from '../../../../kube';
import { SOURCE_SIZE_MAX } from '../../../../manifest';
import { type Location, notice } from '../../../findings/diagnostic';
import type { FieldLocator } from '../../../render/generated';
import type { SentObject } from '../../deployer';
import { cutShort, unplayed } from '../../expansion';
import { type Budget, Execution, type MissingKey, STEPS_MAX } from './go-template';
import { Halt, TemplateFailure, Unsupported } from './halt';

const TAG = /\{\{(.*?)\}\}/gs;
/** About what a key or a value takes in a file, besides its text. */
const OVERHEAD = 16;

/** What a generator gives for one Application. */
export interface ParameterSet {
  /** Without `goTemplate`, its keys have dots, and its values are texts. */
  readonly values: JsonObject;
  /** The list elements and files that they come from. */
  readonly origins: readonly ParameterOrigin[];
}

export interface ParameterOrigin {
  readonly written: JsonObject;
  readonly locate: FieldLocator;
  /** The file, or the folder, that a git generator has found. */
  readonly found?: string;
}

export class Templater {
  readonly usesGo: boolean;
  readonly #missingKey: MissingKey;
  readonly #parsed = new Map<string, Template>();
  readonly #budget: Budget = { stepsLeft: STEPS_MAX };
  #sizeLeft = SOURCE_SIZE_MAX;

  constructor(readonly owner: SentObject) {
    const options = textsAt(owner.body, 'spec', 'goTemplateOptions');
    const option = options.findLast((each) => each.startsWith('missingkey='))?.slice('missingkey='.length);
    this.usesGo = valueAt(owner.body, ['spec', 'goTemplate']) === true;
    this.#missingKey = option === 'error' || option === 'zero' ? option : 'default';
  }

  /** Every text in the value, keys too. `fieldOf` gives the ApplicationSet's field for a path in it. */
  filled(value: JsonObject, parameters: ParameterSet, fieldOf: (path: FieldPath) => FieldPath): JsonObject {
    const inMap = (map: JsonObject, path: FieldPath): JsonObject =>
      Object.fromEntries(
        Object.entries(map).map(([key, inner = null]) => [fill(key, [...path, key]), inValue(inner, [...path, key])]),
      );
    const inValue = (each: Json, path: FieldPath): Json => {
      this.#grow(2 * OVERHEAD);
      if (isJsonArray(each)) return each.map((item, i) => inValue(item, [...path, i]));
      return isJsonObject(each) ? inMap(each, path) : typeof each === 'string' ? fill(each, path) : each;
    };
    const fill = (text: string, path: FieldPath): string =>
      text.includes('{{') ? this.text(text, parameters, fieldOf(path)) : this.#counted(text);
    return inMap(value, []);
  }

  /** Without `goTemplate`, a tag that names no parameter stays as it is. */
  text(text: string, parameters: ParameterSet, field: FieldPath): string {
    const { values } = parameters;
    if (!this.usesGo)
      return this.#counted(text).replace(TAG, (tag, name: string) => {
        const value = own(values, name.trim());
        return typeof value === 'string' ? this.#counted(value) : tag;
      });
    try {
      const template = ensure(this.#parsed, text, () => parseTemplate(text));
      return this.#counted(new Execution(values, this.#missingKey, this.#budget).run(text, template));
    } catch (error) {
      if (error instanceof TemplateFailure) throw this.refusal(error.message, this.owner.locate(field), parameters);
      if (!(error instanceof Unsupported)) throw error;
      throw this.omission(`Its template uses ${error.message}, which Drydock cannot evaluate.`, field);
    }
  }

  #counted(text: string): string {
    this.#grow(text.length);
    return text;
  }

  /** All that is generated may be as large as one file. */
  #grow(size: number): void {
    if ((this.#sizeLeft -= size) < 0)
      throw this.pastLimit(`${SOURCE_SIZE_MAX / 1024 / 1024} MB of generated text`, ['spec', 'template']);
  }

  pastLimit(limit: string, field: FieldPath): Halt {
    const message = `This ApplicationSet was not checked: it is over Drydock's limit of ${limit}.`;
    return new Halt(cutShort(this.owner, notice('input-limit', 'warning', message, this.owner.locate(field, 'key'))));
  }

  /** For what only Argo CD itself can generate. */
  omission(reason: string, field: FieldPath): Halt {
    const advice = 'Pipe `argocd appset generate -o yaml` into `drydock check -`.';
    return new Halt(unplayed(this.owner, { reason, advice }, field));
  }

  /** `cause` is a clause. */
  refusal(cause: string, at: Location, parameters?: ParameterSet): Halt {
    const message = `Argo CD cannot generate the Applications of ${named(this.owner.ref)}: ${cause}.`;
    const related = (parameters?.origins ?? [])
      .filter(({ written }) => Object.keys(written).length > 0)
      .map(({ locate }) => ({ ...locate([]), message: 'With these parameters' }));
    return new Halt({ diagnostics: [{ ...notice('render-failed', 'error', message, at), related }] });
  }
}
