import { memoize } from '../../kube/collections';
import { isCustom, isKind, refOf, type ObjectRef } from '../../kube/object';
import type { KubeObject } from '../../kube/types';
import { textAt } from '../../kube/written';
import type { Trial } from './trial';
import { nameKeyOf } from './written';

// What the set asks of programs that the simulation does not run.

const ISSUER_ANNOTATION = /^(cert-manager\.io\/(cluster-)?issuer|kubernetes\.io\/tls-acme)$/;

/** Sealed and external Secrets, certificates and their like name the Secret that their operator will make or add to. */
export function isWrittenByOperator(trial: Trial, ref: ObjectRef): boolean {
  return secretsAskedIn(trial).has(nameKeyOf(ref));
}

const secretsAskedIn = memoize(({ objects }: Trial) => keysOf(objects, secretsAskedBy));

function secretsAskedBy(object: KubeObject): ObjectRef[] {
  const secret = (name = ''): ObjectRef => ({ kind: 'Secret', name });
  if (isCustom(object))
    return [object.metadata.name, textAt(object, 'spec', 'secretName'), textAt(object, 'spec', 'target', 'name')].map(
      secret,
    );
  if (!isKind(object, 'Ingress')) return [];
  const hasIssuer = Object.keys(object.metadata.annotations ?? {}).some((key) => ISSUER_ANNOTATION.test(key));
  return hasIssuer ? (object.spec.tls ?? []).map(({ secretName }) => secret(secretName)) : [];
}

/** Whether a custom autoscaler, such as KEDA's, decides how many pods a workload has. */
export function isScaledByOperator(trial: Trial, workload: KubeObject): boolean {
  return scaleTargetsIn(trial).has(nameKeyOf(refOf(workload)));
}

const scaleTargetsIn = memoize(({ objects }: Trial) =>
  keysOf(objects.filter(isCustom), (object) => {
    const field = (name: string): string => textAt(object, 'spec', 'scaleTargetRef', name);
    return [{ kind: field('kind') || 'Deployment', name: field('name') }];
  }),
);

/** An object names others within its own namespace. */
function keysOf(objects: readonly KubeObject[], namedBy: (object: KubeObject) => ObjectRef[]): Set<string> {
  return new Set(
    objects.flatMap((object) =>
      namedBy(object).map((ref) => nameKeyOf({ ...ref, namespace: object.metadata.namespace })),
    ),
  );
}

/** Whether a role of the set lets a program write endpoints, as Patroni does for the Service of its leader. */
export const grantsEndpoints: (trial: Trial) => boolean = memoize((trial) =>
  [...trial.all('Role'), ...trial.all('ClusterRole')]
    .flatMap(({ rules = [] }) => rules)
    .some(
      ({ resources = [], verbs }) =>
        resources.some((resource) => /^endpoints(lices)?$/.test(resource)) &&
        verbs.some((verb) => verb === 'create' || verb === '*'),
    ),
);
