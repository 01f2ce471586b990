// Terraform and the Flux Operator create a cluster's first Kustomization without writing it to the repository.
import { APPLY_MEANINGS } from '../../../delivery';
import { KUSTOMIZATION, objectKey, textAt } from '../../../kube';
import type { ApplySet } from '../../discovery/apply-set';
import { OBJECT_KEYS } from '../../discovery/aspects';
import { kustomizationIn } from '../../discovery/kustomization';
import { startOf } from '../../findings/diagnostic';
import { ancestry, child, nameOf, parentOf } from '../../io/paths';
import type { View } from '../../io/view';
import type { SentObject } from '../deployer';
import type { Expansion, ExpansionContext } from '../expansion';
import { kustomizationFrom } from './kustomization';
import { ignoreRules } from './source-ignore';
import { OWN_SOURCE } from './sources';

/** The folder that such a Kustomization applies, by Flux's convention: `clusters/NAME`, or one that holds `flux-system`. */
export function clusterFolderOf(view: View, { type, folder, declared }: ApplySet): string | undefined {
  if (type === 'helm' || declared) return undefined;
  const above = [...ancestry(folder)].reverse();
  const fleet = above.findIndex((each) => nameOf(each) === 'clusters');
  const isBootstrapped = (each: string): boolean => !!view.entry(child(each, `${OWN_SOURCE}/gotk-sync.yaml`));
  const syncs = (each: string): boolean =>
    (view.list(each) ?? []).some(({ name, isFolder }) => {
      const manifests = isFolder || !/\.ya?ml$/.test(name) ? [] : view.source(child(each, name))?.manifests;
      return manifests?.some(({ body }) => textAt(body, 'apiVersion').startsWith('kustomize.toolkit.fluxcd.io/'));
    });
  const found = above.find((each, i) => isBootstrapped(each) || (fleet >= 0 && i > fleet && syncs(each)));
  // One that has a kustomization is a set already, and has what that lists.
  return found !== undefined && kustomizationIn(view, found) === undefined && nameOf(found) !== OWN_SOURCE
    ? found
    : undefined;
}

/** That Kustomization and its one set, unless Flux could not build the folder, which shows the guess to be wrong. */
export function impliedSync(
  entry: ApplySet,
  folder: string,
  context: ExpansionContext,
): { deployer: SentObject; expansion: Expansion } | undefined {
  const { view } = context;
  const ref = { kind: KUSTOMIZATION, namespace: OWN_SOURCE, name: OWN_SOURCE };
  const [file = folder] = entry.files;
  const prune = entry.config.prune ?? true;
  const deployer: SentObject = {
    ...{ ref, key: objectKey(ref), set: entry, origin: { source: file, document: 0, path: [] } },
    body: { kind: 'Kustomization', metadata: { name: ref.name }, spec: { path: nameOf(folder), prune } },
    locate: () => startOf(file),
  };
  const artifact = { top: parentOf(folder), isIgnored: ignoreRules(context, context.topOver(folder), '') };
  const { sets: [set] = [], diagnostics = [] } = kustomizationFrom(deployer, artifact, context);
  if (!set || diagnostics.length > 0 || repeatsAnObject(view, set.files)) return undefined;
  const delivery = { ...APPLY_MEANINGS.flux, prune, namespace: entry.config.namespace ?? 'default' };
  return { deployer, expansion: { sets: [{ ...set, delivery }] } };
}

function repeatsAnObject(view: View, files: readonly string[]): boolean {
  const listed = files.filter((file) => kustomizationIn(view, parentOf(file)) === undefined);
  const keys = listed.flatMap((file) => view.aspect(file, OBJECT_KEYS));
  return new Set(keys).size < keys.length;
}
