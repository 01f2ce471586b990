// The rule `project-forbids`. Models ValidatePermissions() in util/argo/argo.go of argoproj/argo-cd.
import { code, GOBWAS, type Json, list, matchesGlob, named } from '../../../base';
import { labelsAt, listAt, textAt, textsIn } from '../../../kube';
import { type Diagnostic, type Location, notice } from '../../findings/diagnostic';
import { aspectOf, textOf as textOfFile } from '../../io/view';
import type { SentObject } from '../deployer';
import { SOURCE, sourcesIn, textOf } from './source';

const DESTINATION = ['spec', 'destination'];
const NAMESPACES_NAMED_MAX = 5;

/** What a file that sets Argo CD up, as its ConfigMap or with its chart, says of global projects. */
export const ARGO_SETTINGS = aspectOf((view, file) => {
  const text = textOfFile(view, file);
  if (text.includes('globalProjects')) return 'with global projects';
  return /name: argocd-cm\b|argoproj(?:\.github\.io)?\/argo-helm/.test(text) ? 'without' : undefined;
});

/** They are warnings, since a repository or a cluster can join a project through a Secret that is in no file. */
export function forbiddenBy(project: SentObject, application: SentObject): Diagnostic[] {
  const refusal = (field: string, cause: string, at: Location): Diagnostic =>
    refusalOf(project, application, field, cause, at);
  const repositories = textsIn(listAt(project.body, 'spec', 'sourceRepos')).map(normalized);
  const sources = sourcesIn(application)
    .filter((source) => !permits(repositories, normalized(textOf(source, 'repoURL'))))
    .map((source) =>
      refusal('sourceRepos', 'does not list this repository in `sourceRepos`', source.locate([...SOURCE, 'repoURL'])),
    );
  const [key, cause] = forbiddenDestination(project, application) ?? [];
  return key && cause
    ? [...sources, refusal('destinations', cause, application.locate([...DESTINATION, key]))]
    : sources;
}

/** Models the permission validator in controller/sync.go, which holds each object against the destinations. */
export function forbiddenNamespaces(
  project: SentObject,
  application: SentObject,
  namespaces: readonly string[],
): Diagnostic[] {
  if (forbiddenDestination(project, application)) return [];
  const [, cause] = namespaces.map((each) => forbiddenDestination(project, application, each)).find(Boolean) ?? [];
  const at = application.locate(['spec', 'project']);
  return cause
    ? [refusalOf(project, application, 'destinations', `${cause}. The Application has objects there`, at)]
    : [];
}

/**
 * Models IsAppNamespacePermitted() in pkg/apis/application/v1alpha1/app_project_types.go. A project lies in Argo CD's own
 * namespace. `homes` are those of all projects, since there may be several installations.
 */
export function unwatched(project: SentObject, application: SentObject, homes: readonly string[]): Diagnostic[] {
  const [{ namespace }, home] = [application.ref, project.ref.namespace];
  // Whoever applies the files may give these another.
  if ([namespace, home].some((each) => each === 'default' || each.includes('${')) || homes.includes(namespace))
    return [];
  const others = textsIn(listAt(project.body, 'spec', 'sourceNamespaces'));
  if (others.some((each) => each.startsWith('/')) || (others.length > 0 && permits(others, namespace))) return [];
  const cause = `takes Applications from ${code(home)}, and does not list ${code(namespace)} in \`sourceNamespaces\``;
  return [refusalOf(project, application, 'sourceNamespaces', cause, application.locate(['metadata', 'namespace']))];
}

/** A global project lends its permissions to the projects that it selects by their labels. */
export function mayInherit({ body }: SentObject): boolean {
  return Object.keys(labelsAt(body, 'metadata', 'labels')).length > 0;
}

function refusalOf(project: SentObject, { ref }: SentObject, field: string, cause: string, at: Location): Diagnostic {
  const message = `Argo CD cannot sync ${named(ref)}: ${named(project.ref)} ${cause}.`;
  const related = [{ ...project.locate(['spec', field], 'key'), message: 'What the project permits' }];
  return { ...notice('project-forbids', 'warning', message, at), related };
}

function forbiddenDestination(
  project: SentObject,
  { body }: SentObject,
  namespace = textAt(body, ...DESTINATION, 'namespace'),
): [key: string, cause: string] | undefined {
  const written = (key: string): string => textAt(body, ...DESTINATION, key);
  const [key, otherKey] = written('name') === '' ? ['server', 'name'] : ['name', 'server'];
  // Which name goes with which server is not in the files.
  const mayBeItsCluster = (entry: Json): boolean =>
    textAt(entry, otherKey) !== '' || permits([textAt(entry, key)], written(key));
  const entries = listAt(project.body, 'spec', 'destinations');
  const namespaces = entries.filter(mayBeItsCluster).map((entry) => textAt(entry, 'namespace'));
  if (entries.length > 0 && namespaces.length === 0) return [key, 'does not list this cluster in `destinations`'];
  if (permits(namespaces, namespace)) return undefined;
  const permitted = [...new Set(namespaces)].filter(Boolean).map(code);
  const cause =
    permitted.length > 0
      ? `does not permit the namespace ${code(namespace)}, only ${list(permitted, 'and', NAMESPACES_NAMED_MAX)}`
      : `gives no \`namespace\` under \`destinations\`, so it does not permit ${code(namespace)}`;
  return ['namespace', cause];
}

/** It says yes where it cannot tell: for an empty list, a pattern that denies, and a text that is yet to be filled in. */
function permits(patterns: readonly string[], text: string): boolean {
  if (text === '' || patterns.length === 0 || [text, ...patterns].some((each) => /^!|\$\{/.test(each))) return true;
  return patterns.some((pattern) => matchesGlob(pattern, text, GOBWAS));
}

/** Models NormalizeGitURL() in util/git/git.go. */
function normalized(url: string): string {
  return url
    .trim()
    .toLowerCase()
    .replace(/^([^/:@]+@[^/:]+):/, '$1/')
    .replace(/^ssh:\/\/|(?:\.git)?\/?$/g, '');
}
