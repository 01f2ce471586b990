// Models NewIgnoreNormalizer() in util/argo/normalizers/diff_normalizer.go of argoproj/argo-cd.
import { type FieldPath, GOBWAS, isJsonObject, type Json, type JsonObject, matchesGlob, startsWith } from '../../base';
import { EACH, groupOf, objectAt, type ObjectRef, objectsAt, textAt, textsAt } from '../../kube';
import { type Item, requestOf } from '../../kubectl';
import type { SendContext } from '../applier';
import { pointerPath, withLiveFields } from '../ignored-fields';

/** The manager under which an autoscaler scales. */
const AUTOSCALER = 'kube-controller-manager';
const JQ_STEP = /\s*(?:\|\s*)?(?:\.(\w+)|\."([^"\\]*)"|\.?\[(?:"([^"\\]*)"|(\d*))\])\??/gy;

/** What `ignoreDifferences` says of one object. */
export class IgnoredDifferences {
  readonly #paths: FieldPath[];
  /** The jq expressions that are more than a path, each with the path that it starts with. */
  readonly #unread: { readonly text: string; readonly path: FieldPath }[];
  readonly #managers: string[];

  constructor(spec: JsonObject | undefined, body: JsonObject, ref: ObjectRef) {
    const rules = objectsAt(spec, 'ignoreDifferences').filter((rule) => selects(rule, body, ref));
    const all = (key: string): string[] => rules.flatMap((rule) => textsAt(rule, key));
    const expressions = all('jqPathExpressions').map(readJq);
    const read = expressions.flatMap(({ path, isWhole }) => (isWhole ? [path] : []));
    this.#paths = [...all('jsonPointers').map(pointerPath), ...read];
    this.#unread = expressions.filter(({ isWhole }) => !isWhole);
    this.#managers = all('managedFieldsManagers');
  }

  /** For a field that an autoscaler sets. */
  mayHold(path: FieldPath): boolean {
    return (
      this.#paths.some((ignored) => startsWith(path, ignored)) ||
      this.#managers.includes(AUTOSCALER) ||
      this.#unread.some(({ text }) => text.includes(String(path.at(-1))))
    );
  }

  /** Models normalizeTargetResources() in controller/sync.go. */
  respectedIn(item: Item, context: SendContext): Item {
    const { client } = context;
    const respected = withLiveFields(item, [...this.#paths, ...this.#managedPaths(item, context)], client);
    if (this.#unread.length === 0 || !changesImmutableField(respected, context)) return respected;
    // What such an expression selects is not known, so it is taken to be the field that would be refused.
    const starts = this.#unread.map(({ path }) => (path.length > 0 ? path : ['spec']));
    return withLiveFields(respected, starts, client);
  }

  #managedPaths({ ref, resource }: Item, { client: { api } }: SendContext): FieldPath[] {
    const live = this.#managers.length > 0 ? api.get(ref) : undefined;
    return objectsAt(live && api.serve(live, resource, { managedFields: true }), 'metadata', 'managedFields')
      .filter((entry) => this.#managers.includes(textAt(entry, 'manager')))
      .flatMap((entry) => leavesOf(objectAt(entry, 'fieldsV1'), []));
  }
}

function selects(rule: JsonObject, body: JsonObject, { name, namespace }: ObjectRef): boolean {
  return (
    matchesGlob(textAt(rule, 'group'), groupOf(textAt(body, 'apiVersion')), GOBWAS) &&
    matchesGlob(textAt(rule, 'kind'), textAt(body, 'kind'), GOBWAS) &&
    ['', name].includes(textAt(rule, 'name')) &&
    ['', namespace].includes(textAt(rule, 'namespace'))
  );
}

/** Reads as far as the expression is a path, such as `.spec.ports[]?.nodePort`. */
function readJq(expression: string): { text: string; path: FieldPath; isWhole: boolean } {
  const text = expression.trim();
  const steps = [...text.matchAll(JQ_STEP)];
  const path = steps.map(([, word, quoted, key, index]) => word ?? quoted ?? key ?? (index ? Number(index) : EACH));
  return { text, path, isWhole: path.length > 0 && steps.map(([step]) => step).join('') === text };
}

/** The fields of a `fieldsV1` tree that are not in a list. */
function leavesOf(fields: Json | undefined, path: FieldPath): FieldPath[] {
  const steps = Object.entries(isJsonObject(fields) ? fields : {});
  if (steps.length === 0) return [path];
  return steps.flatMap(([step, inner]) => (step.startsWith('f:') ? leavesOf(inner, [...path, step.slice(2)]) : []));
}

function changesImmutableField({ resource, body }: Item, { client, options }: SendContext): boolean {
  const { refusal } = client.api.apply(resource, body, { ...requestOf(options), dryRun: true, force: true });
  return refusal?.errors.some(({ immutable }) => immutable) ?? false;
}
