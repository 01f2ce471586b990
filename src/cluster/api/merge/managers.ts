import { STEP, type FieldId } from './field-set';

/** Who wrote, and how. The same name counts as another manager when it writes in another way. */
export interface Writer {
  readonly manager: string;
  readonly operation: 'Apply' | 'Update';
  readonly subresource?: string;
}

export interface Manager extends Writer {
  readonly time?: string;
  readonly fields: ReadonlySet<FieldId>;
}

const UNOWNED = new Set(
  [
    ...['', 'apiVersion', 'kind', 'metadata'],
    ...[
      ...['name', 'namespace', 'uid', 'selfLink', 'generation', 'resourceVersion', 'managedFields'],
      ...['creationTimestamp', 'deletionTimestamp', 'deletionGracePeriodSeconds'],
    ].map((name) => `metadata.${name}`),
  ].map((path) => (path ? idOf(...path.split('.')) : path)),
);

export function idOf(...names: string[]): FieldId {
  return names.map((name) => `${STEP}f:${name}`).join('');
}

export function isSameWriter(a: Writer, b: Writer): boolean {
  return a.manager === b.manager && a.operation === b.operation && a.subresource === b.subresource;
}

export function fieldsOwnedBy(managers: readonly Manager[], writer: Writer): FieldId[] {
  return [...(managers.find((manager) => isSameWriter(manager, writer))?.fields ?? [])];
}

/** The managers once `writer` owns just `owned`, and everybody else has lost `taken`. */
export function reassigned(
  managers: readonly Manager[],
  writer: Omit<Manager, 'fields'>,
  owned: readonly FieldId[],
  taken: ReadonlySet<FieldId>,
): Manager[] {
  const others = managers
    .filter((manager) => !isSameWriter(manager, writer))
    .map((manager) => ({ ...manager, fields: new Set([...manager.fields].filter((id) => !taken.has(id))) }));
  const fields = new Set(owned.filter((id) => !UNOWNED.has(id)));
  return [...others, { ...writer, fields }].filter((manager) => manager.fields.size > 0);
}
