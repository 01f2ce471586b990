// An object of that name is there, but of another kind.
import { type FieldPath, named, own, shortKind, valueAt } from '../../../base';
import { isNamedClusterWide, type ManifestEdit, type Reference, SCALABLE_KINDS, textAt, within } from '../../../kube';
import { isOutside } from '../../elsewhere';
import type { Fix } from '../../finding';
import { type Provided, providedAmong, providedIn } from '../../relations/provided';
import { isUnused } from '../../relations/usage';
import { type Evidence, hasKeysFor, partyOf, type Sought } from './evidence';

const COUNTERPARTS = { ConfigMap: 'Secret', Secret: 'ConfigMap' };
/** The fields by which a pod names a ConfigMap, each with that for a Secret. */
const FIELDS = [
  ['configMapRef', 'secretRef'],
  ['configMapKeyRef', 'secretKeyRef'],
  ['configMap', 'secret'],
];

export function ofOtherKind(sought: Sought): Evidence | undefined {
  const { trial, holder, references } = sought;
  const [reference] = references;
  const { ref, use, path } = reference;
  const isOfPod = use === 'env' || use === 'volume';
  const other = isOfPod ? counterpartOf(sought) : alternativeTo(sought);
  if (!other) return undefined;
  const parent = path.slice(0, -1);
  const kindPath = [...parent, 'kind'];
  return {
    cause: `the workspace has ${named(other.ref)}, but no ${named(ref)}`,
    isUnmistakable: ref.kind.includes('.'),
    at: valueAt(holder, kindPath) === undefined ? undefined : trial.at(holder, ...kindPath),
    other: other.maker
      ? partyOf(other)
      : { at: other.origin && within(other.origin, 'kind'), message: named(other.ref) },
    proposals: isOfPod ? readingInstead(sought, other) : namingInstead(sought, parent, other),
  };
}

/** A ConfigMap and a Secret often come as a pair of which only the first is in the files, so it must be unused. */
function counterpartOf(sought: Sought): Provided | undefined {
  const { trial, references } = sought;
  const [{ ref }] = references;
  const [other] = providedIn(trial).under({ ...ref, kind: own(COUNTERPARTS, ref.kind) ?? '' });
  return other && hasKeysFor(sought, other) && isUnused(trial, other) ? other : undefined;
}

/** A custom target, such as a Rollout, often shares its name with a Deployment, so it is not taken for a wrong kind. */
function kindsFor({ ref, use, kinds }: Reference): readonly string[] {
  if (use !== 'scale-target') return kinds ?? [];
  return ref.kind.includes('.') ? [] : (kinds ?? SCALABLE_KINDS);
}

function alternativeTo({ trial, holder, references: [reference] }: Sought): Provided | undefined {
  const { input } = trial;
  const refs = kindsFor(reference).map((kind) => ({
    kind,
    name: reference.ref.name,
    namespace: reference.ref.namespace ?? holder.metadata.namespace,
  }));
  const [inSet] = refs.flatMap((ref) => providedIn(trial).under(ref));
  // What serves the whole cluster is seldom in the set of its user.
  const shared = refs.filter(({ kind }) => isNamedClusterWide(kind));
  return (
    inSet ??
    shared
      .flatMap((ref) => providedAmong(input.elsewhere()).under(ref))
      .find(({ body, origin }) => origin && isOutside(input, { body, origin }))
  );
}

function namingInstead({ trial, holder }: Sought, parent: FieldPath, { ref, body }: Provided): Fix[] {
  const kind = shortKind(ref.kind);
  const [at, apiVersion] = [trial.at(holder, ...parent), textAt(body, 'apiVersion')];
  if (!at) return [];
  const edits: ManifestEdit[] = [{ action: 'set', at: within(at, 'kind'), value: kind }];
  const written = textAt(holder, ...parent, 'apiVersion');
  // A custom workload is in another group, so both fields must change.
  if (written === '' ? !SCALABLE_KINDS.includes(ref.kind) || kind === ref.kind : written === apiVersion)
    return [{ title: `Change to ${kind}`, edits }];
  edits.unshift({ action: 'set', at: within(at, 'apiVersion'), value: apiVersion });
  return [{ title: `Scale ${kind} ${ref.name}`, edits }];
}

function readingInstead({ trial, holder, references }: Sought, { ref }: Provided): Fix[] {
  const edits = references.flatMap(({ path }): ManifestEdit[] => {
    const field = path.at(-2);
    const to = FIELDS.find((pair) => pair.some((each) => each === field))?.find((each) => each !== field);
    const [name, source] = [trial.at(holder, ...path), trial.at(holder, ...path.slice(0, -1))];
    if (to === undefined || !name || !source) return [];
    const renamed: ManifestEdit = { action: 'rename', at: source, to };
    // Only a Secret's own volume calls the field `secretName`.
    if (path.at(-4) !== 'volumes') return [renamed];
    return [{ action: 'rename', at: name, to: to === 'secret' ? 'secretName' : 'name' }, renamed];
  });
  return [{ title: `Read ${ref.kind} ${ref.name}`, edits }];
}
