// Models reconcile() and build() in internal/controller/kustomization_controller.go of fluxcd/kustomize-controller.
import { code, named, valueAt } from '../../../base';
import { kustomizationDelivery } from '../../../delivery';
import { listAt, textAt } from '../../../kube';
import { OBJECT_KEYS } from '../../discovery/aspects';
import type { KustomizeTree } from '../../discovery/kustomization';
import { kustomizationIn, treeOf } from '../../discovery/kustomization';
import { child, resolve } from '../../io/paths';
import type { View } from '../../io/view';
import { fieldsOf, inOwnFiles } from '../../render/generated';
import type { Workdir } from '../../render/workdir';
import { ownFilesAmong, viewOf, withGenerated } from '../../render/workdir';
import type { SentObject } from '../deployer';
import { isSuspended } from '../deployer';
import { type DeployedSet, type Expansion, type ExpansionContext, failed, joined } from '../expansion';
import { linkTo, missingPath } from '../paths';
import { inRepository, isPresent } from '../repositories';
import { artifactOf } from './artifacts';
import { editsKustomization, generatedKustomization, scanFolder } from './generator';
import { misnamedVariablesOf } from './misnamed-variables';
import { commonMetadataOf } from './post-build';
import { type Artifact, destinationOf } from './sources';
import { variablesOf } from './variables';

const PATH = ['spec', 'path'];

export function expandKustomization(deployer: SentObject, context: ExpansionContext): Expansion {
  const sought = artifactOf(deployer, ['spec', 'sourceRef'], textAt(deployer.body, ...PATH), context);
  return sought.artifact ? kustomizationFrom(deployer, sought.artifact, context) : sought.instead;
}

export function kustomizationFrom(deployer: SentObject, artifact: Artifact, context: ExpansionContext): Expansion {
  const { body } = deployer;
  const view = viewOf(context.view, artifact.workdir);
  const folder = inRepository(artifact.top, textAt(body, ...PATH));
  if (!view.list(folder) || !isPresent(view, folder))
    return missingPath('Flux', deployer, { field: PATH, from: artifact.top, path: folder, noun: 'folder' }, context);
  if (isAllIgnored(view, folder, artifact)) return ignoredFolder(deployer);
  const listed = listAt(body, 'spec', 'components').map((_, index) => ({
    field: ['spec', 'components', index],
    path: resolve(folder, textAt(body, 'spec', 'components', index)),
  }));
  const components = listed.filter(({ path }) => isPresent(view, path));
  const lost = listed.find((each) => !components.includes(each));
  if (lost && valueAt(body, ['spec', 'ignoreMissingComponents']) !== true)
    return missingPath('Flux', deployer, { ...lost, from: folder, noun: 'folder' }, context);

  const found = kustomizationIn(view, folder);
  const own = found === undefined || artifact.isIgnored(found) ? undefined : found;
  const isLeftOut = (file: string): boolean =>
    artifact.isIgnored(file) || context.isLeftOut(artifact.workdir?.copies?.get(file) ?? file);
  const scanned = own === undefined ? scanFolder(view, folder, isLeftOut, deployer) : { resources: [] };
  const { resources } = scanned;
  const isPlain = own === undefined && !editsKustomization(body) && needsNoBuild(view, resources);
  const fields = components.map(({ field }) => field);
  const generated = isPlain
    ? undefined
    : generatedKustomization(view, deployer, { folder, own, resources, components: fields });
  const edited = generated ? withGenerated(artifact.workdir, generated) : artifact.workdir;
  const root = generated?.path ?? own;
  const tree = root === undefined ? undefined : treeOf(viewOf(context.view, edited), root);
  const read = tree ? [...tree.files] : resources;
  const hidden = new Set(read.filter((file) => file !== root && artifact.isIgnored(file)));
  const workdir = hidden.size > 0 ? { ...edited, hidden } : edited;
  const files = ownFilesAmong(read, context.view, workdir);
  const { variables, settingFiles } = variablesOf(deployer, context);
  const set: DeployedSet = {
    type: isPlain ? 'plain' : 'kustomize',
    folder,
    files,
    workdir,
    inputs: root === undefined ? resources : [root],
    liftsLoadRestrictions: true,
    isBuiltAsCommitted: textAt(body, 'spec', 'sourceRef', 'kind') === 'GitRepository',
    delivery: kustomizationDelivery(body),
    destination: destinationOf(deployer),
    isSuspended: isSuspended(deployer),
    settingFiles: [...(artifact.settingFiles ?? []), ...settingFiles],
    postBuild: {
      variables,
      ...commonMetadataOf(body),
    },
  };
  const links = components.map(({ field, path }) =>
    linkTo(deployer, field, ownFilesAmong([kustomizationIn(view, path) ?? ''], context.view, workdir)),
  );
  const isSet = (name: string): boolean => Object.hasOwn(variables?.values ?? {}, name);
  const isAtHand = !tree?.remotes.length;
  return joined(
    { ...scanned, sets: [set] },
    { diagnostics: isAtHand ? misnamedVariablesOf(deployer, files, isSet, context.view) : [] },
    linkTo(deployer, PATH, files),
    ...links,
    withoutHelm(deployer, tree, context.view, edited),
  );
}

/** Build() in kustomize/kustomize_generator.go of fluxcd/pkg switches off plugins, and Helm with them. */
function withoutHelm(
  deployer: SentObject,
  tree: KustomizeTree | undefined,
  view: View,
  workdir: Workdir | undefined,
): Expansion {
  const [chart] = tree?.charts ?? [];
  if (!chart) return {};
  const at = inOwnFiles(workdir, fieldsOf(viewOf(view, workdir), chart.file)(chart.path.slice(0, 1), 'key'));
  const message = `Flux cannot build ${named(deployer.ref)}: it does not let Kustomize run Helm. Use a HelmRelease.`;
  return failed('render-failed', message, at);
}

/** Kustomize would only join these files, so it need not be installed, and each field is traced exactly. */
function needsNoBuild(view: View, resources: readonly string[]): boolean {
  if (resources.some((path) => view.list(path))) return false;
  const keys = resources.flatMap((file) => view.aspect(file, OBJECT_KEYS));
  return new Set(keys).size === keys.length;
}

function isAllIgnored(view: View, folder: string, artifact: Artifact): boolean {
  return (view.list(folder) ?? []).every(({ name, isFolder, isLink }) =>
    isFolder && !isLink ? isAllIgnored(view, child(folder, name), artifact) : artifact.isIgnored(child(folder, name)),
  );
}

function ignoredFolder(deployer: SentObject): Expansion {
  const path = code(textAt(deployer.body, ...PATH));
  const message = `Flux cannot deploy ${named(deployer.ref)}: the ignore rules of its source leave ${path} out.`;
  return failed('path-missing', message, deployer.locate(PATH));
}
