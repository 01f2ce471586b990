import { code, deepEqual, formatPath, isJsonObject, type JsonObject, list } from '../../../base';
import { ANNOTATION_BYTES_MAX, LAST_APPLIED, type Refusal, type Shape, textAt, toGoJson } from '../../../kube';
import { annotated, parseAnnotation } from '../decode/annotations';
import { refuse } from '../refusals';
import { changedFields, claimedFields, type FieldId, type Fields, fieldsOf, withNamedAncestors } from './field-set';
import { fieldsOwnedBy, idOf, isSameManager, type Manager, reassigned } from './managers';
import { validateForApply } from './typed-validation';
import type { Attempt } from './patch-error';
import { mergeObjects, withoutFields } from './typed-merge';

// Models sigs.k8s.io/structured-merge-diff/merge/update.go, and lastappliedmanager.go and lastappliedupdater.go in
// k8s.io/apimachinery/pkg/util/managedfields/internal.

/** An object, and who owns which of its fields. */
export interface Managed {
  readonly object: JsonObject;
  readonly managers: readonly Manager[];
}

export interface Application {
  readonly manifest: JsonObject;
  readonly shape: Shape;
  readonly manager: string;
  readonly time: string;
  readonly force: boolean;
}

/** The manager that may take over from client-side apply, and that keeps its annotation up to date. */
const KUBECTL = 'kubectl';
const CONFLICTS_SHOWN_MAX = 5;
const LAST_APPLIED_ID = idOf('metadata', 'annotations', LAST_APPLIED);

/** Merges a manifest into the live object, and removes what its manager alone set before and now leaves out. */
export function serverSideApply(live: Managed, application: Application): Attempt<Managed> {
  const { manifest, shape, manager, time, force } = application;
  const writer = { manager, operation: 'Apply', time } as const;
  const others = live.managers.filter((other) => !isSameManager(other, writer));
  const wanted = fieldsOf(manifest, shape);
  const claimed = claimedFields(wanted);

  const merged = mergeObjects(live.object, manifest, shape);
  const mergedFields = fieldsOf(merged, shape);
  const owned = withNamedAncestors([...claimed, ...others.flatMap(({ fields }) => [...fields])], mergedFields);
  const given = withNamedAncestors(fieldsOwnedBy(live.managers, writer), mergedFields);
  const object = withoutFields(merged, shape, new Set([...given].filter((id) => !owned.has(id))));

  const [before, after] = [fieldsOf(live.object, shape), object === merged ? mergedFields : fieldsOf(object, shape)];
  const changed = changedFields(before, after);
  const isClientSide = manager === KUBECTL && hasLastApplied(live.object);
  const clientSideOwned = isClientSide ? lastAppliedFields(live.object, before, shape) : new Set();
  const refusal = force
    ? undefined
    : conflict(
        changed.filter((id) => !clientSideOwned.has(id)),
        others,
        wanted,
      );
  if (refusal) return { refusal };

  const taken = new Set([...changed, ...[...before.keys()].filter((id) => !after.has(id))]);
  const managers = reassigned(live.managers, writer, claimed, taken);
  return { value: { object: isClientSide ? withLastApplied(object, manifest) : object, managers } };
}

function isClientSideApplier({ operation, fields }: Manager): boolean {
  return operation === 'Update' && fields.has(LAST_APPLIED_ID);
}

export function isClientSideManaged({ managers }: Managed): boolean {
  return managers.some(isClientSideApplier);
}

/** Moves the fields that client-side apply owned to the server-side manager, so that its next apply can remove them. */
export function migrateToServerSide({ object, managers }: Managed, { manager, time }: Application): Managed {
  const former = managers.filter(isClientSideApplier);
  const writer = { manager, operation: 'Apply', time } as const;
  const owned = [...fieldsOwnedBy(managers, writer), ...former.flatMap(({ fields }) => [...fields])];
  const rest = managers.filter((other) => !former.includes(other));
  if (manager === KUBECTL)
    rest.push({ ...writer, manager: 'kubectl-last-applied', fields: new Set([LAST_APPLIED_ID]) });
  return { object, managers: reassigned(rest, writer, owned, new Set()) };
}

/** Moves the fields that a manager has created or patched to its server-side apply. */
export function withUpdatesApplied({ object, managers }: Managed, { manager, time }: Application): Managed {
  const own = managers.filter((each) => each.manager === manager && each.subresource === undefined);
  const [rest, owned] = [managers.filter((each) => !own.includes(each)), own.flatMap(({ fields }) => [...fields])];
  return { object, managers: reassigned(rest, { manager, operation: 'Apply', time }, owned, new Set()) };
}

function conflict(changed: readonly FieldId[], others: readonly Manager[], wanted: Fields): Refusal | undefined {
  const conflicts = changed.flatMap((id) => {
    const owners = others.filter(({ fields }) => fields.has(id)).map(({ manager }) => code(manager));
    const path = wanted.get(id)?.path ?? [];
    return owners.length > 0 ? { path, text: `${code(formatPath(path))} (set by ${list(owners)})` } : [];
  });
  const [first] = conflicts;
  if (!first) return undefined;
  const fields = list(
    conflicts.map(({ text }) => text),
    'and',
    CONFLICTS_SHOWN_MAX,
  );
  const message = `The apply conflicts with another field manager over ${fields}. Leave the field out, match its value, or use \`--force-conflicts\`.`;
  return refuse('conflict', message, first.path);
}

function hasLastApplied(object: JsonObject): boolean {
  return textAt(object, 'metadata', 'annotations', LAST_APPLIED) !== '';
}

/** The fields that still have the value that client-side apply last gave them. */
function lastAppliedFields(object: JsonObject, live: Fields, shape: Shape): Set<FieldId> {
  const applied = parseAnnotation(object, LAST_APPLIED);
  const isUsable = isJsonObject(applied) && validateForApply(applied, shape).length === 0;
  const fields = isUsable ? [...fieldsOf(applied, shape)] : [];
  return new Set(fields.flatMap(([id, { value }]) => (deepEqual(value, live.get(id)?.value) ? id : [])));
}

function withLastApplied(object: JsonObject, manifest: JsonObject): JsonObject {
  const applied = annotated(manifest, { [LAST_APPLIED]: undefined });
  if (deepEqual(parseAnnotation(object, LAST_APPLIED), applied)) return object;
  const text = `${toGoJson(applied)}\n`;
  return annotated(object, { [LAST_APPLIED]: text.length < ANNOTATION_BYTES_MAX ? text : undefined });
}
