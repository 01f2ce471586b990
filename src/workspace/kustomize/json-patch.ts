import { code, formatPointer, type Json, type JsonObject, list, nearest, parsePointer } from '../../base';
import { objectAt, textAt } from '../../kube';
import { editsSetting, fieldBelow, type SourceField } from './transformers';
import { changeTo, type Mistake } from './mistake';
import { deadEndOf } from './paths';
import { nameOfResource, type Resource } from './selector';
import { afterOperation } from './steps';

const OPERATIONS = ['add', 'remove', 'replace', 'move', 'copy', 'test'];

/** A mistake, and a text that Kustomize's error holds if this is what it failed on. */
export type Suspect = Mistake & { readonly evidence: string };

/** The operations of the JSON patch `at` that fail on an object. */
export function* failingOperations(
  at: SourceField,
  operations: readonly Json[],
  resource: Resource,
): Generator<Suspect> {
  let { body } = resource;
  for (const [index, operation] of operations.entries()) {
    const next = afterOperation(body, operation);
    if (next) body = next;
    else yield failureOf(fieldBelow(at, index), objectAt(operation), { ...resource, body });
  }
}

function failureOf(at: SourceField, operation: JsonObject, resource: Resource): Suspect {
  const op = textAt(operation, 'op');
  if (!OPERATIONS.includes(op)) {
    const [field, meant] = [fieldBelow(at, 'op'), nearest(op, OPERATIONS)];
    const message = `The \`op\` of a JSON patch must be ${list(OPERATIONS.map(code), 'or')}.`;
    return { at: field, message, fix: meant ? changeTo(field, meant) : undefined, evidence: 'Unexpected kind' };
  }
  const reads =
    (op === 'move' || op === 'copy') && deadEndOf(resource.body, parsePointer(textAt(operation, 'from')), '/');
  const key = reads ? 'from' : 'path';
  const [field, written] = [fieldBelow(at, key), textAt(operation, key)];
  if (!written.includes('/')) {
    const message = `This operation needs a ${code(key)} with slashes, such as \`/spec/replicas\`.`;
    const fix = /^[\w.-]+$/.test(written) ? changeTo(field, formatPointer(written.split('.'))) : undefined;
    return { at: field, message, fix, evidence: written || 'failed to decode' };
  }
  const steps = parsePointer(written);
  const evidence = op === 'move' ? (steps.at(-1) ?? '') : written;
  const deadEnd = deadEndOf(resource.body, steps, '/');
  const failure = `This \`${op}\` fails on ${nameOfResource(resource)}`;
  if (!deadEnd)
    return {
      at: fieldBelow(at, 'value'),
      message: `${failure}, which has another value at ${code(written)}.`,
      resource,
      evidence,
    };
  const { depth, found } = deadEnd;
  const meant = deadEnd.meant ?? escapedKey(steps);
  const cause = `${failure}: ${depth === 0 ? 'it' : code(formatPointer(steps.slice(0, depth)))} ${found}.`;
  if (meant) {
    const path = formatPointer(meant);
    const hint = meant.length < steps.length ? 'A `/` in a key is written `~1`.' : `Did you mean ${code(path)}?`;
    return { at: field, message: `${cause} ${hint}`, resource, fix: changeTo(field, path), evidence };
  }
  const lacksParent =
    op === 'add' && found.startsWith('has no') && !steps.slice(depth).some((step) => /^[1-9]\d*$/.test(step));
  if (!lacksParent) return { at: field, message: cause, resource, evidence };
  const message = `${cause} An \`add\` makes only the last step of its path.`;
  return { at: field, message, resource, fix: addingParent(at, operation, steps, depth), evidence };
}

/** Labels and annotations are flat, so any further steps are parts of one key. */
function escapedKey(steps: readonly string[]): string[] | undefined {
  const start = steps.findIndex((step) => ['labels', 'annotations', 'matchLabels', 'nodeSelector'].includes(step)) + 1;
  return start > 0 && steps.length > start + 1 ? [...steps.slice(0, start), steps.slice(start).join('/')] : undefined;
}

/** Adds the missing field itself, with the value inside it. */
function addingParent(at: SourceField, operation: JsonObject, steps: readonly string[], depth: number): Mistake['fix'] {
  const path = formatPointer(steps.slice(0, depth + 1));
  const value = steps
    .slice(depth + 1)
    .reduceRight<Json>(
      (inner, step) => (step === '-' || step === '0' ? [inner] : { [step]: inner }),
      operation.value ?? null,
    );
  const [ofPath, ofValue] = [editsSetting(fieldBelow(at, 'path'), path), editsSetting(fieldBelow(at, 'value'), value)];
  return ofPath && ofValue && { title: `Add ${code(path)} as a whole`, edits: [...ofPath, ...ofValue] };
}
