import { isJsonObject, type JsonObject, memoize } from '../../../base';
import { asJson, type KubeObject, LAST_APPLIED, textAt } from '../../../kube';
import type { State } from '../../state';
import { Slot } from '../../store/memory';
import type { Codec } from '../decode/codec';
import { annotated, parseAnnotation } from '../decode/annotations';
import { read, served } from '../decode/read';
import { applyDefaults } from '../kinds';
import { changedFields, fieldsOf, formatFieldsV1, parseFieldsV1, type FieldId, type Fields } from './field-set';
import { fieldsOwnedBy, idOf, reassigned, type Manager } from './managers';

// Who owns each field after writes other than server-side apply.
// Models k8s.io/apimachinery/pkg/util/managedfields/internal/fieldmanager.go.

/** A write other than a server-side apply. */
export interface Update {
  readonly manager: string;
  readonly subresource?: string;
  readonly time?: string;
  readonly before: KubeObject | undefined;
  readonly after: KubeObject;
  /** The request's body. A field that admission or allocation added to it has no owner. */
  readonly sent?: JsonObject;
}

/** Few objects' managers are ever read, so updates are only logged, newest first, and replayed on demand. */
type UpdateLog =
  | { readonly update: Update; readonly earlier: UpdateLog | undefined }
  | { readonly managers: readonly Manager[]; readonly object: KubeObject };

const updateLogs = new Slot<UpdateLog>();

const CONTROLLERS = 'kube-controller-manager';

export function noteUpdate({ memory }: State, update: Update): void {
  const { uid } = update.after.metadata;
  updateLogs.in(memory).set(uid, { update, earlier: updateLogs.in(memory).get(uid) });
}

export function noteManagers({ memory }: State, object: KubeObject, managers: readonly Manager[]): void {
  updateLogs.in(memory).set(object.metadata.uid, { managers, object });
}

/** Who owns which field of a stored object. Changes between logged requests go to the controller manager. */
export function managersOf(state: State, object: KubeObject, codec: Codec): readonly Manager[] {
  const updates: Update[] = [];
  let log = updateLogs.in(state.memory).get(object.metadata.uid);
  for (; log && 'update' in log; log = log.earlier) updates.push(log.update);
  updates.reverse();

  let last = log?.object ?? (updates[0] ? updates[0].before : object);
  let managers = log?.managers ?? (last ? inheritedManagers(last, codec) : []);
  const catchUpWith = (after: KubeObject | undefined): void => {
    if (after && after !== last) managers = afterUpdate(managers, { manager: CONTROLLERS, before: last, after }, codec);
  };
  for (const update of updates) {
    catchUpWith(update.before);
    managers = afterUpdate(managers, update, codec);
    last = update.after;
  }
  // Replace the log with its result, so that the next call does not replay it.
  if (last && updates.length > 0) noteManagers(state, last, managers);
  catchUpWith(object);
  return managers;
}

/** The managers as entries of `metadata.managedFields`. */
export function managedFields(managers: readonly Manager[], { resource }: Codec): JsonObject[] {
  const { apiVersion } = resource;
  return managers.map(({ fields, ...writer }) => ({
    ...writer,
    apiVersion,
    fieldsType: 'FieldsV1',
    fieldsV1: formatFieldsV1(fields),
  }));
}

/** The managers of an object that no request made: from its `managedFields`, or else its last-applied annotation. */
function inheritedManagers(object: KubeObject, codec: Codec): readonly Manager[] {
  const entries = object.metadata.managedFields;
  if (Array.isArray(entries) && entries.length > 0) {
    return entries.filter(isJsonObject).map((entry) => ({
      manager: textAt(entry, 'manager'),
      operation: entry.operation === 'Apply' ? 'Apply' : 'Update',
      subresource: textAt(entry, 'subresource') || undefined,
      time: textAt(entry, 'time') || undefined,
      fields: new Set(parseFieldsV1(asJson(entry).fieldsV1)),
    }));
  }
  const applied = parseAnnotation(asJson(object), LAST_APPLIED);
  if (!isJsonObject(applied)) return [];
  const sent = annotated(applied, { [LAST_APPLIED]: '{}' });
  return afterUpdate([], { manager: 'kubectl-client-side-apply', before: undefined, after: object, sent }, codec);
}

function afterUpdate(managers: readonly Manager[], { before, after, sent, ...who }: Update, codec: Codec): Manager[] {
  const fieldsIn = (object: KubeObject): Fields => {
    const { status, ...rest } = served(codec, object);
    return fieldsOf(codec.hasStatus && who.subresource !== 'status' ? rest : { ...rest, status }, codec.shape);
  };
  const old = before ? fieldsIn(before) : blankFieldsOf(codec);
  const current = fieldsIn(after);
  const changed = changedFields(old, current).filter(isSentField(sent, codec));
  const taken = new Set([...changed, ...[...old.keys()].filter((id) => !current.has(id))]);
  const writer = { ...who, operation: 'Update' } as const;
  const kept = fieldsOwnedBy(managers, writer).filter((id) => !taken.has(id));
  // A Scale leaves out zero replicas, so scaling to zero frees the field instead of taking it.
  const gained = who.subresource === 'scale' ? changed.filter((id) => current.get(id)?.value !== 0) : changed;
  return taken.size === 0 ? [...managers] : reassigned(managers, writer, [...kept, ...gained], taken);
}

/** A new object is compared with one of Go's zero values, so an empty field that is always served has no owner. */
const blankFieldsOf = memoize((codec: Codec): Fields => {
  const { apiVersion, kind, source } = codec.resource;
  if (source !== 'built-in') return new Map();
  const { object } = codec.decode({ apiVersion, kind, spec: {} }, { live: undefined, release: undefined });
  return new Map([...fieldsOf(object, codec.shape)].filter(([, { value }]) => value === '' || value === 0));
});

/** A writer owns its defaults too, and the `data` that its `stringData` becomes. */
function isSentField(sent: JsonObject | undefined, codec: Codec): (id: FieldId) => boolean {
  const reading =
    sent?.apiVersion === codec.resource.apiVersion &&
    read(codec, sent, { live: undefined, release: undefined }, 'Ignore');
  if (!reading || reading.refusal) return () => true;
  applyDefaults({ ...reading.object, metadata: { name: '', uid: '', ...reading.object.metadata } });
  const fields = fieldsOf(codec.serve(asJson(reading.object)), codec.shape);
  return (id) => fields.has(id) || id.startsWith(idOf('data'));
}
