import type { FieldPath } from '../../base';
import {
  ARGO_ROLLOUT,
  controllerOf,
  isKind,
  isWorkload,
  JOB_TEMPLATE_PATH,
  kindOf,
  type KubeObject,
  type PersistentVolumeClaim,
  TEMPLATE_PATH,
} from '../../kube';
import { claimKey, claimsOf } from '../store/claims';
import type { Objects } from '../store/store';
import type { Derivation, Origins } from './origins';

/** Infers the origins of a snapshot's objects from their owners and names, since their creation was not simulated. */
export function traceLineage(store: Objects, origins: Origins): void {
  const claimTemplates = claimTemplatesIn(store);
  for (const object of store.all()) {
    const derivation =
      fromController(store, object) ??
      (isKind(object, 'PersistentVolumeClaim') ? claimTemplates.get(stemOf(object)) : undefined);
    if (derivation) origins.set(object.metadata.uid, derivation);
  }
}

function fromController(store: Objects, object: KubeObject): Derivation | undefined {
  const parent = store.byUid(controllerOf(object)?.uid ?? '');
  const path = parent && fieldFor(object, parent);
  return path && { parentUid: parent.metadata.uid, path };
}

/** The field of the parent that describes the object. What an operator makes of a custom object is unknown. */
function fieldFor(object: KubeObject, parent: KubeObject): FieldPath | undefined {
  switch (kindOf(object)) {
    case 'Pod':
    case 'ControllerRevision':
      return isWorkload(parent) ? TEMPLATE_PATH : undefined;
    case 'ReplicaSet':
      return isKind(parent, 'Deployment') || isKind(parent, ARGO_ROLLOUT) ? [] : undefined;
    case 'Job':
      return isKind(parent, 'CronJob') ? JOB_TEMPLATE_PATH : undefined;
    case 'EndpointSlice':
      return isKind(parent, 'Service') || isKind(parent, 'Endpoints') ? [] : undefined;
    case 'PersistentVolumeClaim': {
      const uses = isKind(parent, 'Pod') ? claimsOf(parent) : [];
      const use = uses.find(({ name, ephemeral }) => ephemeral && name === object.metadata.name);
      return use && [...use.path, 'volumeClaimTemplate'];
    }
    default:
      return undefined;
  }
}

/** A StatefulSet seldom owns its claims. It knows them by their names: `TEMPLATE-SET-ORDINAL`. */
function claimTemplatesIn(store: Objects): ReadonlyMap<string | undefined, Derivation> {
  return new Map(
    store
      .list('StatefulSet')
      .flatMap(({ metadata: { uid, name, namespace }, spec }) =>
        (spec.volumeClaimTemplates ?? []).map((template, i): [string, Derivation] => [
          claimKey(namespace, `${template.metadata?.name ?? ''}-${name}`),
          { parentUid: uid, path: ['spec', 'volumeClaimTemplates', i] },
        ]),
      ),
  );
}

function stemOf({ metadata: { name, namespace } }: PersistentVolumeClaim): string | undefined {
  return /^(.+)-\d+$/.exec(claimKey(namespace, name))?.[1];
}
