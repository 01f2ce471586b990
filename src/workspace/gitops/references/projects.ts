// The Applications that a set sends, and the one that deploys it, each against its project.
import { firstOfEach, memoize } from '../../../base';
import { ADD_ON_KINDS, APP_PROJECT, APPLICATION, isCustom, kindOf, type KubeObject } from '../../../kube';
import type { Diagnostic } from '../../findings/diagnostic';
import type { SetResult } from '../../set-result';
import { forbiddenBy, forbiddenNamespaces, mayInherit, unwatched } from '../argocd/project';
import type { SentObject } from '../deployer';
import type { Fleet } from '../fleet';
import type { ReferenceCatalog } from './catalog';
import { referencesOf } from './fields';

export function forbiddenIn({ set, simulation }: SetResult, catalog: ReferenceCatalog, fleet: Fleet): Diagnostic[] {
  const permitsAlone = (project: SentObject): boolean => !mayInherit(project) || !fleet.mayHaveGlobalProjects;
  const projectOf = (holder: SentObject | undefined): SentObject | undefined => {
    const [reference] = holder?.ref.kind === APPLICATION ? referencesOf(holder) : [];
    return reference && catalog.resolve(reference)?.object;
  };
  const sent = catalog.sentBy(set.id).flatMap(({ holder }) => {
    const project = projectOf(holder);
    return project ? { holder, project } : [];
  });
  // One `namespace` of a kustomization misplaces all of its Applications.
  const misplaced = firstOfEach(
    sent.flatMap(({ holder, project }) =>
      unwatched(project, holder, homesOf(catalog)).map((diagnostic) => ({ diagnostic, ref: holder.ref })),
    ),
    ({ ref }) => ref.namespace,
  );
  const own = projectOf(set.deployer);
  const namespaces = own ? new Set(simulation?.current.objects.flatMap(namespaceOf)) : [];
  return [
    ...sent.flatMap(({ holder, project }) => (permitsAlone(project) ? forbiddenBy(project, holder) : [])),
    ...misplaced.map(({ diagnostic }) => diagnostic),
    ...(own && set.deployer && permitsAlone(own) ? forbiddenNamespaces(own, set.deployer, [...namespaces]) : []),
  ];
}

const homesOf = memoize((catalog: ReferenceCatalog) => [
  ...new Set(
    catalog
      .referents(APP_PROJECT)
      .in('')
      .map(({ object }) => object.ref.namespace),
  ),
]);

/** A kind that is not known may have no namespace, whatever its object says. */
function namespaceOf(object: KubeObject): string[] {
  const { namespace } = object.metadata;
  return namespace && (!isCustom(object) || ADD_ON_KINDS.has(kindOf(object))) ? [namespace] : [];
}
