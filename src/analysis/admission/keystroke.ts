// Tries one object on the policies that the last run of its set met, with no run of its own.

import type { JsonObject } from '../../base';
import { BINDING, Cluster, MUTATING_KINDS, POLICY, type Sighting, type Standing } from '../../cluster';
import {
  asJson,
  isSameObject,
  kindOf,
  type KubeObject,
  type Manifest,
  objectKey,
  type ObjectRef,
  refOf,
  type Release,
  WHOLE_SET,
  writtenRefOf,
} from '../../kube';
import { sendAlone } from '../dry-run';
import type { Finding } from '../finding';
import { findingOf } from '../findings';
import { admissionDenied } from '../rules/admission-denied';
import { admissionWarning } from '../rules/admission-warning';
import type { Simulation } from '../simulate';
import { parametersAmong } from './parameters';
import { reportOffences } from './reports';
import { standingFor } from './standing';
import { offencesIn } from './violations';

/** It is plain data, so it can cross threads. */
export interface Enforcement {
  readonly standing: readonly Standing[];
  /** The Namespaces whose labels are known. */
  readonly namespaces: readonly Sighting[];
  /** For an object that names none. */
  readonly namespace: string;
  /** A snapshot's versions of the objects, which are then updated rather than created. */
  readonly running: readonly KubeObject[];
}

/** Long enough for a controller to assume what its pods lack. */
const FIRST_POD_MS = 200;

/** Undefined if the set meets no policy. `bodies` are the objects that will be tried. */
export function enforcementIn(
  { input, install, current }: Simulation,
  bodies: () => readonly JsonObject[],
): Enforcement | undefined {
  const trial = install ?? current;
  if (!trial.cluster.hasPolicies) return undefined;
  const { start } = trial.run;
  const ofKind = (kind: string): KubeObject[] => start.filter((object) => kindOf(object) === kind);
  const policies = [POLICY, BINDING, ...MUTATING_KINDS].flatMap(ofKind);
  const stored = [...policies, ...parametersAmong(policies, ofKind, asJson)];
  const { namespace } = input.delivery;
  const refs = bodies().map((body) => writtenRefOf(body, namespace));
  const keys = new Set(refs.flatMap((ref) => [objectKey(ref), objectKey({ ...ref, namespace: undefined })]));
  return {
    standing: [...stored.map((object) => ({ object, origin: trial.at(object) })), ...standingFor(input)],
    namespaces: [...new Set(refs.map((ref) => ref.namespace))].flatMap((name) => {
      const found = trial.find({ kind: 'Namespace', name });
      return found && (found.at ?? trial.knowsAll('Namespace'))
        ? { object: found.object, origin: found.at ?? WHOLE_SET }
        : [];
    }),
    namespace,
    running: install ? [] : start.filter((object) => keys.has(objectKey(refOf(object)))),
  };
}

export function checkOnPolicies(manifest: Manifest, enforcement: Enforcement, release: Release): Finding[] {
  const { standing, namespaces, namespace, running } = enforcement;
  const ref = writtenRefOf(manifest.body, namespace);
  const objects = running.filter((object) => isSameObject(refOf(object), ref));
  const elsewhere = {
    find: (sought: ObjectRef) => namespaces.find(({ object }) => isSameObject(refOf(object), sought)),
    definitionOf: () => undefined,
  };
  // One pod shows what a policy makes of them all.
  const cluster = Cluster.create({ release, objects, elsewhere, limits: { pods: 1 } });
  cluster.enforce(standing);
  const outcome = sendAlone(cluster, manifest, namespace, objects.length > 0 ? 'patch' : 'create');
  cluster.runFor(FIRST_POD_MS);
  const offences = offencesIn([{ outcomes: [outcome], notes: cluster.endStep().notes }], cluster);
  return (
    [
      [admissionDenied, 'Deny'],
      [admissionWarning, 'Warn'],
    ] as const
  ).flatMap(([rule, action]) =>
    reportOffences(offences, action).flatMap(({ about, ...report }) => findingOf(rule, report, false) ?? []),
  );
}
