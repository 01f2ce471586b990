import { type FieldPath, type JsonObject, valueAt } from '../../base';
import { type AddOnShape, addOnShapeAt, addOnShapeOf, textAt } from '../../kube';
import type { Trial } from '../trial';

export interface Completion {
  /** The text to insert. */
  readonly label: string;
  /** Where it comes from, as plain text. */
  readonly detail: string;
}

const TYPE_NAMES: Partial<Record<AddOnShape['type'], string>> = {
  struct: 'mapping',
  map: 'mapping',
  double: 'number',
  intOrString: 'number or string',
  any: 'any value',
};

/** The fields that a custom object may still be given at `path`, or the choices of the field there. A definition wins. */
export function shapeCompletionsAt(
  { cluster }: Trial,
  body: JsonObject,
  path: FieldPath,
  isNewEntry: boolean,
): Completion[] {
  const builtIn = addOnShapeOf(body);
  if (!builtIn || path[0] === 'metadata') return [];
  const server = cluster.connect();
  const { resource } = server.resolve(textAt(body, 'apiVersion'), textAt(body, 'kind'));
  const shape = addOnShapeAt(resource?.source === 'custom' ? server.shapeOf(resource) : builtIn, path);
  const startsItem = typeof path.at(-1) === 'number';
  if (!isNewEntry && !(startsItem && shape?.fields))
    return (shape?.choices ?? []).map((label) => ({ label, detail: 'choice' }));
  return [...(shape?.fields?.() ?? [])]
    .filter(([name]) => name !== 'status' && valueAt(body, [...path, name]) === undefined)
    .map(([name, { type, isRequired }]) => ({
      label: `${name}:`,
      detail: (TYPE_NAMES[type] ?? type) + (isRequired ? ', required' : ''),
    }));
}
