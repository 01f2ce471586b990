// Which roles, bindings and workloads of other sets take part in what a set's change does to permissions.

import { deepEqual } from '../../base';
import { ROLE_BINDING_KINDS, ROLE_KINDS } from '../../kube';
import { writtenAccountOf, writtenAccountsBoundBy } from '../access/written';
import { type Catalog, entriesOf, type Entry, MATCHES_MAX, TOPICS } from './catalog';
import type { Standpoint } from './standpoint';

/** The workloads whose permissions may change, and all the bindings of their accounts. */
export function partiesToAccess(catalog: Catalog, { own, before }: Standpoint): Entry[] {
  if (!before) return [];
  const current = new Map(entriesOf(own).map((entry) => [entry.key, entry.manifest.body]));
  const changed = entriesOf(before).filter(({ key, manifest }) => !deepEqual(manifest.body, current.get(key)));
  const moves = changed.flatMap(({ key, manifest }) => {
    const [from, to] = [manifest.body, current.get(key) ?? {}].map(writtenAccountOf);
    return from && to && from.name !== to.name ? [from, to] : [];
  });
  const ofRoles = changed.flatMap(({ ref }) =>
    ROLE_KINDS.includes(ref.kind) ? catalog.under(TOPICS.bindingsOf(ref)) : [],
  );
  const bindings = [
    ...changed.filter(({ ref }) => ROLE_BINDING_KINDS.includes(ref.kind)),
    ...ofRoles.slice(0, MATCHES_MAX),
  ];
  const bound = bindings.flatMap(({ manifest }) => writtenAccountsBoundBy(manifest.body));
  return [
    ...bound.flatMap((account) => catalog.under(TOPICS.runningAs(account)).slice(0, MATCHES_MAX)),
    ...[...bound, ...moves].flatMap((account) => catalog.under(TOPICS.bindingsOf(account))),
  ];
}
