import type { Baseline } from '../../analysis';
import { code, type JsonObject, list, memoize } from '../../base';
import type { Scope } from '../../cluster';
import { type Manifest, writtenNameOf, writtenRefOf } from '../../kube';
import { WorkspaceError } from '../errors';
import { isNamespaced } from '../identity';

/** What a baseline lacks, so that an upgrade could not be played. */
export interface BaselineGap {
  readonly message: string;
  /**
   * What is missing: the whole `baseline`, this `set` in it, or a `part` of the set. `broken` means that the set does
   * not render at the baseline, which must not fail the change that repairs it.
   */
  readonly extent: 'baseline' | 'set' | 'part' | 'broken';
}

/** The baseline exists, but one set cannot be read or rendered from it. */
export class SetBaselineError extends WorkspaceError {
  constructor(
    message: string,
    readonly extent: 'set' | 'broken' = 'set',
  ) {
    super(message);
  }
}

export function gapOf(error: WorkspaceError): BaselineGap {
  return {
    message: `Only a first install was checked. ${error.message}`,
    extent: error instanceof SetBaselineError ? error.extent : 'baseline',
  };
}

/** The namespaces that a snapshot has read, and the kinds that it has read in all. */
const extentOf = memoize((closed: readonly Scope[]) => ({
  held: new Set(closed.flatMap(({ namespace }) => namespace ?? [])),
  everywhere: new Set(closed.flatMap(({ kind, namespace }) => (namespace === undefined ? kind : []))),
}));

const namespacesAmong = memoize(
  (objects: readonly JsonObject[]) => new Set(objects.filter(({ kind }) => kind === 'Namespace').map(writtenNameOf)),
);

/** The gap that a snapshot leaves for namespaces that it did not read, except those that it shows not to exist yet. */
export function namespaceGapOf(
  baseline: Baseline,
  manifests: readonly Manifest[],
  defaultNamespace: string,
): BaselineGap | undefined {
  if (baseline.type !== 'snapshot') return undefined;
  const { label, objects, closed } = baseline;
  const refs = manifests.map(({ body }) => writtenRefOf(body, defaultNamespace));
  const written = refs.filter(({ kind }) => isNamespaced(kind));
  const { held, everywhere } = extentOf(closed);
  const existing = namespacesAmong(objects);
  const created = new Set(refs.filter(({ kind }) => kind === 'Namespace').map(({ name }) => name));
  const isNew = (name: string): boolean => everywhere.has('Namespace') && created.has(name) && !existing.has(name);
  if (held.size === 0 || everywhere.has('Pod')) return undefined;
  const unread = written.filter(
    ({ kind, namespace }) => !held.has(namespace) && !everywhere.has(kind) && !isNew(namespace),
  );
  if (unread.length === 0) return undefined;
  const names = (namespaces: Iterable<string>): string => list([...new Set(namespaces)].map(code), 'and', 3);
  return {
    message:
      `Only a first install was checked for what goes to ${names(unread.map(({ namespace }) => namespace))}: ` +
      `the snapshot ${code(label)} holds only ${names(held)}. ` +
      'Take it with `-n` for each namespace, or give the set its `namespace` in `.drydockrc`.',
    extent: unread.length === written.length ? 'set' : 'part',
  };
}
