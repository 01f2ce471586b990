import { code, firstOfEach, named, shortKind } from '../../base';
import { type KubeObject, objectKey, type ObjectRef, type Reference, textAt } from '../../kube';
import {
  GATEWAY_GROUP,
  grantEntriesFor,
  grantFor,
  mismatchesOf,
  needsGrant,
  PARENT_KINDS,
  REFERENCE_GRANT,
} from '../../network';
import { sceneBefore, sceneOf } from '../connections/worlds';
import type { Fix } from '../finding';
import { changeTo } from '../fixes/proposals';
import { isReleaseGuessedIn, ownWaysIn } from '../inbound/ways';
import { isTypoOf } from '../near-miss/typos';
import { makingsOf } from '../relations/made';
import { referencesOf } from '../relations/references';
import { pair } from '../reports/phrases';
import type { Simulation } from '../simulate';
import type { Trial } from '../trial';
import { type Report, rule } from './rule';

export const referenceNotGranted = rule('reference-not-granted', 'install', function* (trial, simulation) {
  const routes = ownWaysIn(trial, 'route').map(({ holder }) => holder);
  for (const holder of new Set([...routes, ...PARENT_KINDS.flatMap((kind) => trial.all(kind))])) {
    const guarded = referencesOf(holder).filter((reference) => needsGrant(holder, reference));
    for (const reference of firstOfEach(guarded, ({ ref }) => objectKey(ref)))
      if (!grantFor(sceneOf(trial), holder, reference)) yield* reportOn(trial, simulation, holder, reference);
  }
});

function consequenceOf({ use }: Reference): string {
  if (use === 'certificate') return 'The listener gets no certificate';
  return use === 'backend' ? 'Requests on this route fail' : 'Requests are not mirrored';
}

/** A grant belongs beside its target, so the lack of one tells only where the target is at hand. */
function reportOn(trial: Trial, { upgrade }: Simulation, holder: KubeObject, reference: Reference): Report[] {
  const { ref, path } = reference;
  if (isReleaseGuessedIn(trial, holder.metadata.namespace, ref.namespace)) return [];
  const attempt = attemptAt(trial, holder, reference);
  const hadGrant = upgrade && grantFor(sceneBefore(upgrade), holder, reference);
  if (!attempt && !hadGrant && !isInFiles(trial, ref) && !trial.knowsAll(REFERENCE_GRANT, ref.namespace)) return [];
  if (trial.refused.some((outcome) => outcome.ref.kind === REFERENCE_GRANT)) return [];
  const lack = `${named(ref)} is in namespace ${code(ref.namespace ?? '')}, where no ReferenceGrant ${hadGrant ? 'any longer ' : ''}lets in ${holder.kind}s of ${code(holder.metadata.namespace ?? '')}.`;
  return [
    {
      at: trial.at(holder, ...path.slice(0, -1), 'namespace'),
      effect: 'harms',
      message: `${consequenceOf(reference)}: ${lack}${attempt ? ` ${attempt.text}` : ''}`,
      restsOn: [trial.at(holder, 'metadata', 'namespace') ?? []].flat(),
      related: attempt && [attempt.party],
      proposals: attempt?.proposals ?? addGrant(trial, holder, reference),
    },
  ];
}

/** A snapshot may hold the target and leave the grants out. */
function isInFiles(trial: Trial, ref: ObjectRef): boolean {
  const found = trial.find(ref);
  if (!found) return makingsOf(trial, ref).length > 0;
  return found.isElsewhere || !!trial.outcomeOf(found.object) || trial.earlier.includes(found.object);
}

interface Attempt {
  readonly text: string;
  readonly party: ReturnType<Trial['party']>;
  readonly proposals?: readonly Fix[];
}

/** A grant that would do but for a slip in one field, or but for its own namespace. */
function attemptAt(trial: Trial, holder: KubeObject, reference: Reference): Attempt | undefined {
  for (const grant of trial.store.list(REFERENCE_GRANT, reference.ref.namespace)) {
    const [mismatch, another] = mismatchesOf(grant, holder, reference);
    if (!mismatch || another) continue;
    const { path, wanted } = mismatch;
    const written = textAt(grant, ...path);
    const party = trial.party(grant, ...path);
    // Any other value may serve another route.
    const isSlip = path.at(-1) === 'group' || isTypoOf(written, wanted);
    return {
      text: `${named(grant)} has ${pair(`${String(path[1])}.${String(path.at(-1))}`, written)}.`,
      party,
      proposals: isSlip ? changeTo(wanted, party.at) : undefined,
    };
  }
  const misplaced = trial.store
    .list(REFERENCE_GRANT, holder.metadata.namespace)
    .find((grant) => mismatchesOf(grant, holder, reference).length === 0);
  return (
    misplaced && {
      text: `${named(misplaced)} would, but it is beside the ${holder.kind}, and not beside the ${shortKind(reference.ref.kind)}.`,
      party: trial.party(misplaced, 'metadata', 'namespace'),
    }
  );
}

/** It goes right after its target, so that a tool gives both the same namespace. */
function addGrant(trial: Trial, holder: KubeObject, reference: Reference): Fix[] {
  const { name, namespace } = reference.ref;
  const target = trial.store.find(reference.ref);
  const at = target && trial.outcomeOf(target) && trial.at(target);
  const { from, to } = grantEntriesFor(holder, reference);
  const body = {
    apiVersion: `${GATEWAY_GROUP}/v1beta1`,
    kind: 'ReferenceGrant',
    metadata: { name: `${name}-from-${holder.metadata.namespace ?? ''}`, namespace },
    spec: { from: [from], to: [to] },
  };
  return at ? [{ title: 'Add a ReferenceGrant', edits: [{ action: 'insert-after', at, body }] }] : [];
}
