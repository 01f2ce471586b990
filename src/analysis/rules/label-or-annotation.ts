import { code, type FieldPath } from '../../base';
import { type Manifest, objectAt, traitsOf, within, writtenRefOf } from '../../kube';
import { type Report, rule } from './rule';

type MetadataField = 'labels' | 'annotations';

/** The keys that their reader seeks in one place only. */
const READERS: readonly (readonly [reader: string, field: MetadataField, keys: RegExp])[] = [
  ['Pod Security admission', 'labels', /^pod-security\.kubernetes\.io\/(?:enforce|audit|warn)$/],
  ['Istio', 'labels', /^(?:istio-injection|istio\.io\/(?:dataplane-mode|use-waypoint))$/],
  ['Kueue', 'labels', /^kueue\.x-k8s\.io\/(?:queue-name|priority-class)$/],
  ['Azure Workload Identity', 'labels', /^azure\.workload\.identity\/use$/],
  ['Argo CD', 'labels', /^argocd\.argoproj\.io\/secret-type$/],
  ['Argo CD', 'annotations', /^argocd\.argoproj\.io\/(?:sync-wave|hook|hook-delete-policy)$/],
  ['Helm', 'annotations', /^helm\.sh\/(?:hook|hook-weight|hook-delete-policy|resource-policy)$/],
  ['cert-manager', 'annotations', /^cert-manager\.io\/(?:cluster-)?issuer$/],
  ['Reloader', 'annotations', /^(?:\w+\.)?reloader\.stakater\.com\/(?:auto|reload|search)$/],
  ['Linkerd', 'annotations', /^linkerd\.io\/inject$/],
  ['Kubernetes', 'annotations', /^(?:storageclass|ingressclass)\.kubernetes\.io\/is-default-class$/],
];

export const labelOrAnnotation = rule('label-or-annotation', 'install', function* ({ input }) {
  for (const manifest of input.manifests) {
    const { podTemplate } = traitsOf(writtenRefOf(manifest.body).kind);
    yield* misplacedIn(manifest, ['metadata']);
    if (podTemplate?.length) yield* misplacedIn(manifest, [...podTemplate, 'metadata']);
  }
});

function* misplacedIn({ body, origin }: Manifest, metadata: FieldPath): Iterable<Report> {
  for (const written of ['labels', 'annotations'] as const)
    for (const key of Object.keys(objectAt(body, ...metadata, written))) {
      const [reader, field] = READERS.find(([, each, keys]) => each !== written && keys.test(key)) ?? [];
      if (!reader || !field || key in objectAt(body, ...metadata, field)) continue;
      yield {
        at: { ...within(origin, ...metadata, written, key), part: 'key' },
        effect: 'harms',
        message: `This has no effect: ${reader} reads ${code(key)} only under ${code(field)}.`,
      };
    }
}
