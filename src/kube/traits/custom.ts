// The traits of the custom kinds of no known add-on, guessed from what operators commonly do.

import type { FieldPath } from '../../base';
import type { ObjectRef } from '../object';
import type { KubeObject } from '../types';
import { EACH, type Named, pathsLike, textAt } from '../written';
import { guessedReferencesIn } from './conventions';
import { refFrom } from './reference-fields';
import { SCALE_TARGET_PATH } from './scale-target';
import type { Traits } from './traits';

/** Where operators are told which Secret to write. */
const SECRET_NAME_PATHS: readonly FieldPath[] = [
  ['spec', 'secretName'],
  ['spec', 'target', 'name'],
  ['spec', 'destination', 'name'],
  ['spec', 'managedSecret', 'name'],
  ['spec', 'writeConnectionSecretToRef', 'name'],
  ['spec', 'secretObjects', EACH, 'secretName'],
  ['spec', 'secretTemplates', EACH, 'name'],
];

/** The groups whose objects write only the Secret that they name, if they name one. */
const NAMES_ITS_SECRET = /^(secrets\.hashicorp\.com|secrets-store\.csi\.x-k8s\.io)$/;

/** Kinds that watch, route, scale, restrict or deploy a workload. They often share its name, and write no Secret of it. */
const SECRETLESS_KIND =
  /(Monitor|Scrape|Probe|Rule|Dashboard|Route(TCP|UDP)?|Gateway|Policy|Autoscaler|Issuer)$|^((Backend|Frontend)Config|ManagedCertificate|PodMonitoring|HTTPProxy)$/;
const SECRETLESS_GROUP = /(^|\.)(linkerd\.io|cilium\.io|traefik\.io|traefik\.containo\.us|networking\.k8s\.io)$/;

export function customTraitsOf(kind: string, group: string): Traits {
  const isSecretless = SECRETLESS_KIND.test(kind) || SECRETLESS_GROUP.test(group);
  return {
    scaleTarget: guessScaleTarget,
    references: (object) => guessedReferencesIn(object, ['spec']),
    mayMake: isSecretless ? undefined : (object) => guessSecrets(object, group),
  };
}

/** Custom autoscalers borrow the field of a HorizontalPodAutoscaler. Without it the name is empty. */
function guessScaleTarget(object: KubeObject): ObjectRef {
  const field = (name: string): string => textAt(object, ...SCALE_TARGET_PATH, name);
  return refFrom(object, field('kind') || 'Deployment', field('name'));
}

/** An unknown operator may also write a Secret with its object's name, as many do. */
function guessSecrets(object: Named, group: string): ObjectRef[] {
  const paths = SECRET_NAME_PATHS.flatMap((pattern) => pathsLike(object, pattern));
  const written = paths.map((path) => textAt(object, ...path)).filter((name) => name !== '');
  const names = written.length > 0 && NAMES_ITS_SECRET.test(group) ? written : [object.metadata.name, ...written];
  return names.map((name) => refFrom(object, 'Secret', name));
}
