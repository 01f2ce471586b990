// The files that source-controller hands to a Kustomization or a HelmRelease.
import { code, type FieldPath, type JsonObject, named } from '../../../base';
import { objectAt, type ObjectRef, sourceKind, textAt } from '../../../kube';
import { publicPartOf } from '../../remote/remote';
import type { Workdir } from '../../render/workdir';
import type { SentObject } from '../deployer';
import { type Expansion, type ExpansionContext, unplayed } from '../expansion';
import { inRepository, isPresent, type RepositoryQuery } from '../repositories';
import { ignoreRules } from './source-ignore';

export const OWN_SOURCE = 'flux-system';

export interface Artifact {
  /** The folder at which its paths start. */
  readonly top: string;
  /** For one that is put together from copies. */
  readonly workdir?: Workdir;
  /** For such a one: the user's files that make up each path. Each is merged over those before it. */
  readonly layers?: ReadonlyMap<string, readonly string[]>;
  readonly isIgnored: (file: string) => boolean;
  /** The files that say what it holds. */
  readonly settingFiles?: readonly string[];
}

/** The artifact, or what is to be said instead. */
export type Sought =
  | { readonly artifact: Artifact }
  | {
      readonly artifact?: undefined;
      readonly instead: Expansion;
      /** Set if it is a git repository that could be fetched. */
      readonly elsewhere?: RepositoryQuery;
    };

/** The source that a field such as `sourceRef` names. */
export function sourceRefAt({ body, ref }: SentObject, field: FieldPath): ObjectRef {
  return {
    kind: sourceKind(textAt(body, ...field, 'kind')),
    namespace: textAt(body, ...field, 'namespace') || ref.namespace,
    name: textAt(body, ...field, 'name'),
  };
}

/** A repository, a bucket or an OCI artifact, of which `path` is wanted. `user` holds the reference at `field`. */
export function repositoryArtifact(
  user: SentObject,
  field: FieldPath,
  path: string,
  context: ExpansionContext,
): Sought {
  const ref = sourceRefAt(user, field);
  const isOwn = ref.name === OWN_SOURCE;
  const source = isOwn ? ownSource(ref, context) : context.find(ref);
  const said = (reason: string, advice: string): Sought => ({ instead: unplayed(user, { reason, advice }, field) });
  if (!source && !isOwn) return said(`Its source, ${named(ref)}, is not in the cluster's files.`, 'Add it to them.');
  const isGit = ref.kind.startsWith('GitRepository.');
  const spec = objectAt(source?.body, 'spec');
  const query = { url: textAt(spec, 'url'), revision: isGit ? revisionOf(spec) : '', isOwn, path };
  const repository = isGit || isOwn ? context.repositoryOf(query) : undefined;
  // Any folder may have been pushed to a registry or a bucket, so a path that is not here proves nothing.
  const isPushed =
    !isGit && (repository?.type !== 'here' || !isPresent(context.view, inRepository(repository.top, path)));
  if (!repository || isPushed) {
    const advice = 'Declare the folder that is pushed there under `sets` in `.drydockrc`.';
    return said(
      `It deploys from ${code(publicPartOf(query.url) || textAt(spec, 'bucketName') || ref.name)}, which is no git repository.`,
      advice,
    );
  }
  if (repository.type === 'here')
    return {
      artifact: { top: repository.top, isIgnored: ignoreRules(context, repository.top, textAt(spec, 'ignore')) },
    };
  const pinned = repository.type === 'pinned' ? [inRepository(repository.top, path)] : [];
  // git cannot be asked for a range of tags.
  const isFetchable = repository.type === 'remote' && textAt(spec, 'ref', 'semver') === '';
  return {
    instead: { ...unplayed(user, repository.omission, field), pinned },
    elsewhere: isFetchable ? query : undefined,
  };
}

function ownSource({ kind, namespace }: ObjectRef, context: ExpansionContext): SentObject | undefined {
  const all = context.met(kind).filter(({ ref }) => ref.name === OWN_SOURCE);
  return all.find(({ ref }) => ref.namespace === namespace) ?? all[0];
}

/** Models the order of GitRepositoryRef in api/v1/gitrepository_types.go of fluxcd/source-controller. */
function revisionOf(spec: JsonObject): string {
  return ['commit', 'name', 'semver', 'tag', 'branch'].map((key) => textAt(spec, 'ref', key)).find(Boolean) ?? '';
}

/** The cluster that `kubeConfig` leads to, by the name of the object that holds it. */
export function destinationOf({ body }: SentObject): string | undefined {
  return ['secretRef', 'configMapRef'].map((key) => textAt(body, 'spec', 'kubeConfig', key, 'name')).find(Boolean);
}
