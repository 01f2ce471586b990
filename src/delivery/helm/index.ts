import { type KubeObject, type Manifest, objectKey, writtenRefOf } from '../../kube';
import type { Step } from '../../kubectl';
import { annotationOf } from '../annotations';
import type { Applier, Schedule, Stage, Destination } from '../applier';
import { isHook } from './hooks';
import { likelyRelease, liveRelease } from './live';
import { Operation, type OperationOptions, type Released } from './operation';
import { releaseOf, RESOURCE_POLICY } from './ownership';

const UNNAMED_RELEASE = { name: 'release', isGuessed: true };

/** `helm upgrade --install` without `--wait`, so it waits only for hooks. */
export const helm: Applier = {
  name: 'Helm',
  user: 'helm',
  invocation: () => ({ command: 'helm upgrade --install', manager: 'helm', fieldValidation: 'Warn' }),

  schedule: (manifests, target) => scheduleOperation(manifests, operationOptionsFor(manifests, target), target),
  isHook,
  // Models update() in pkg/kube/client.go of helm/helm.
  keeps: (live) => annotationOf(live, RESOURCE_POLICY) === 'keep',
};

/** `prepare` is called once the release has passed its check. */
export function scheduleOperation(
  manifests: readonly Manifest[],
  options: OperationOptions,
  { previous }: Destination,
  prepare?: Stage['prepare'],
): Schedule {
  const operation = new Operation(manifests, options);
  // An upgrade on a snapshot skips `crds/`: scheduling them would mark as absent a definition that was merely not taken.
  const hasDefinitions = options.action === 'install' || !!previous || (options.definitions ?? 'skip') !== 'skip';
  const preparation: Stage[] = [
    ...(hasDefinitions ? [operation.definitions()] : []),
    operation.check(),
    { name: 'the creation of its namespace', manifests: [], prepare },
  ];
  const schedule = operation.schedule();
  return { ...schedule, stages: [...preparation, ...schedule.stages] };
}

export function operationOptionsFor(
  manifests: readonly Manifest[],
  { cluster, delivery, previous }: Destination,
): OperationOptions {
  const { namespace, helmMajor: major = 3, helmRelease: { name, isGuessed } = UNNAMED_RELEASE } = delivery;
  const release = (isGuessed && likelyRelease(cluster, manifests, namespace)) || { name, namespace };
  // `default` is where a release goes of which nothing is known, so a chart may well create its own namespace.
  const takesOver = (live: KubeObject): boolean =>
    (isGuessed && releaseOf(live) !== undefined) || (live.kind === 'Namespace' && live.metadata.name === 'default');
  const common = { major, release, takesOver, isServerSide: major === 4 };
  if (previous) return { ...common, action: 'upgrade', current: releasedBy(previous) };
  const { objects, isServerSide } = liveRelease(cluster, release);
  if (objects.length === 0) return { ...common, action: 'install', current: [] };
  // Rendered under its real name, the chart would still have the objects that are named after the release.
  const rendered = new Set(manifests.map(({ body }) => objectKey(writtenRefOf(body, namespace))));
  const isMisnamed = ({ ref }: Released): boolean =>
    release.name !== name && ref.name.includes(release.name) && !rendered.has(objectKey(ref));
  const current = objects.filter((each) => !isMisnamed(each));
  return { ...common, action: 'upgrade', current, isServerSide: major === 4 && isServerSide };
}

/** Hooks and the definitions in `crds/` are sent without the marks. */
function releasedBy({ outcomes }: Step): Released[] {
  return outcomes.flatMap(({ ref, written, before, after = before, refusal }) =>
    written && after && releaseOf(after) && !isHook(written) && refusal?.reason !== 'not-owned'
      ? { ref, body: written }
      : [],
  );
}
