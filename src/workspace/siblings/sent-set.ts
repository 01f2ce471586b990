// A set's objects as the other sets of its cluster meet them.
import type { Place, SentSet } from '../../analysis';
import { ensure, memoize, withoutKeys } from '../../base';
import { applierOf, type Delivery, isExcluded, isOnlyCreated } from '../../delivery';
import { type Manifest, objectAt, type Release, within, writtenRefOf } from '../../kube';
import { anchorOf, type Content } from '../content';
import { deliveryOf } from '../delivery';
import type { ApplySet } from '../discovery/apply-set';
import type { Location } from '../findings/diagnostic';
import { type Filled, withStandInsFor } from '../findings/placeholders';
import { isNamespaced, withMetadata } from '../identity';
import { isWithin } from '../io/paths';
import { inOwnFiles } from '../render/generated';

const SOURCE_PREFIX = 'set:';
const ARGO_ANNOTATIONS = ['hook', 'hook-delete-policy', 'sync-wave', 'sync-options'].map(
  (name) => `argocd.argoproj.io/${name}`,
);
const HELM_ANNOTATIONS = ['hook', 'hook-delete-policy', 'hook-weight'].map((name) => `helm.sh/${name}`);

export interface Sent {
  readonly all: SentSet;
  /** Those that are sent, and whose every field is known. */
  readonly sure: SentSet;
}

/** Two sets may send one file in different ways, so its origin must tell which set's copy is meant. */
export const sourceOfSet = (id: string): string => SOURCE_PREFIX + id;

/** The id of the set that sends the object at this place, if it is named as a sibling's. */
export function senderAt({ source }: Place): string | undefined {
  return source.startsWith(SOURCE_PREFIX) ? source.slice(SOURCE_PREFIX.length) : undefined;
}

/** Where the user wrote a field of one of `sentBy(set, content.manifests)`. */
export function locateSent(set: ApplySet, { manifests, trace }: Content, place: Place): Location {
  const origin = senderAt(place) === undefined ? undefined : manifests?.[place.document]?.origin;
  const traced = trace.locate(origin ? { ...within(origin, ...place.path), part: place.part } : place);
  const at = traced && inOwnFiles(set.workdir, traced);
  return at && !(set.fetchedFrom && isWithin(at.file, set.folder)) ? at : anchorOf(set);
}

const bySettings = memoize<readonly Manifest[], Map<string, Sent>>(() => new Map());

const settingsOf = memoize((set: ApplySet) => {
  const { id, type, deployer, lacksValues } = set;
  const delivery = deliveryOf(set);
  const isVerbatim = type === 'plain' && !deployer;
  const key = JSON.stringify([id, delivery.tool, delivery.method, delivery.namespace, isVerbatim, lacksValues]);
  return { delivery, isVerbatim, keyOn: memoize((release: Release) => key + JSON.stringify(release)) };
});

/** The same manifests and settings give the same result, which the indexes rely on. */
export function sentBy(set: ApplySet, manifests: readonly Manifest[], release: Release): Sent {
  const { id, lacksValues } = set;
  const { delivery, isVerbatim, keyOn } = settingsOf(set);
  return ensure(bySettings(manifests), keyOn(release), () => {
    const objects = manifests.map((written, document) => {
      const filled = withStandInsFor(release)(written);
      const origin = isVerbatim ? written.origin : { source: sourceOfSet(id), document, path: [] };
      const manifest = asDelivered({ ...written, body: filled.manifest.body, origin }, delivery);
      return {
        manifest,
        isSure: !lacksValues && isKnown(filled) && !(delivery.tool === 'flux' && isExcluded(written.body)),
      };
    });
    const all = { id, release, manifests: objects.map(({ manifest }) => manifest) };
    const sure = objects.flatMap(({ manifest, isSure }) => (isSure ? manifest : []));
    return { all, sure: sure.length === objects.length ? all : { id, release, manifests: sure } };
  });
}

/** Only the keys of a Secret or a ConfigMap matter to others. */
function isKnown({ manifest: { origin }, filled }: Filled): boolean {
  return filled.every((path) => ['data', 'stringData'].includes(String(path[origin.path.length])));
}

/** With its real namespace, and without the annotations that mean nothing to its tool but would to Argo CD. */
function asDelivered(manifest: Manifest, delivery: Delivery): Manifest {
  const { body } = manifest;
  const { tool, method } = delivery;
  const written = writtenRefOf(body);
  const namespace = isNamespaced(written.kind) ? written.namespace || delivery.namespace : '';
  const isInferred = tool === undefined && method !== 'helm';
  const unread =
    tool === 'argocd' || isInferred ? [] : [...ARGO_ANNOTATIONS, ...(method === 'helm' ? [] : HELM_ANNOTATIONS)];
  const annotations = objectAt(body, 'metadata', 'annotations');
  const fields = {
    ...(namespace !== written.namespace && { namespace }),
    ...(unread.some((key) => key in annotations) && { annotations: withoutKeys(annotations, ...unread) }),
  };
  return Object.keys(fields).length === 0 ? manifest : { ...manifest, ...withMetadata(manifest, fields) };
}

/** Whether the set's tool keeps the object as it is written, rather than create it once or for one run. */
export function isMaintained(set: ApplySet, { body, isFromCrdsFolder }: Manifest): boolean {
  const delivery = deliveryOf(set);
  const isCreatedOnce =
    (delivery.method === 'helm' && isFromCrdsFolder) || (delivery.tool === 'flux' && isOnlyCreated(body));
  return !set.isSuspended && !isCreatedOnce && !applierOf(delivery).isHook(body);
}
