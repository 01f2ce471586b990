// What RBAC needs to know of a manifest, read without decoding it.

import type { JsonObject } from '../../base';
import {
  accountNamedBy,
  accountRef,
  type AccountRef,
  listAt,
  type ObjectRef,
  type RbacSubject,
  textAt,
  traitsOf,
  writtenRefOf,
} from '../../kube';

export function writtenSubjectsOf(binding: JsonObject): RbacSubject[] {
  return listAt(binding, 'subjects').map((subject) => ({
    kind: textAt(subject, 'kind'),
    name: textAt(subject, 'name'),
    namespace: textAt(subject, 'namespace'),
  }));
}

export function writtenAccountsBoundBy(binding: JsonObject): AccountRef[] {
  const home = textAt(binding, 'metadata', 'namespace');
  return writtenSubjectsOf(binding).flatMap((subject) => accountNamedBy(subject, home) ?? []);
}

export function writtenRoleRefOf(binding: JsonObject): ObjectRef {
  const kind = textAt(binding, 'roleRef', 'kind');
  const namespace = kind === 'Role' ? textAt(binding, 'metadata', 'namespace') : undefined;
  return { kind, namespace, name: textAt(binding, 'roleRef', 'name') };
}

/** The account that its pods run as, if it describes any. The namespace is empty if none is written. */
export function writtenAccountOf(body: JsonObject): AccountRef | undefined {
  const { kind, namespace } = writtenRefOf(body);
  const template = traitsOf(kind).podTemplate;
  const field = (name: string): string => textAt(body, ...(template ?? []), 'spec', name);
  return template && accountRef(namespace, field('serviceAccountName') || field('serviceAccount') || 'default');
}
