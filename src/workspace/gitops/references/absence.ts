// Whether an object that a cluster's files lack is really absent, or only made by other means.
import { isCopied, isCopiedFrom, isSpread } from '../../../analysis';
import { editsBetween, groupBy, memoize, onlyOf } from '../../../base';
import { applierOf, deletedWith } from '../../../delivery';
import {
  APP_PROJECT,
  asNamed,
  HELM_RELEASE,
  KUSTOMIZATION,
  type Manifest,
  objectKey,
  type ObjectRef,
  sourceKind,
  textsIn,
  traitsOf,
  writtenRefOf,
} from '../../../kube';
import type { FleetChanges } from '../../baseline/fleet-changes';
import { deliveryOf, prunes } from '../../delivery';
import { isAmong } from '../../io/paths';
import type { View } from '../../io/view';
import { filesDeployedTo, type TargetCluster } from '../cluster';
import { fileOf, type SentObject } from '../deployer';
import type { Fleet } from '../fleet';
import { OWN_SOURCE } from '../flux/sources';
import { isWhole } from '../rendered';
import type { ReferenceCatalog, Referent } from './catalog';
import type { Reference } from './fields';

export interface AbsenceContext {
  readonly fleet: Fleet;
  readonly changes: FleetChanges | undefined;
  /** Every manifest that a file of the workspace holds. */
  readonly written: () => readonly Manifest[];
}

/** Why an object is taken to be absent. `other` is the one that was likely meant. */
export type Absence =
  | { readonly evidence: 'removed'; readonly isDeleted: boolean; readonly other?: Referent }
  | { readonly evidence: 'kustomized' | 'misspelt' | 'namespace' | 'kind'; readonly other: Referent }
  | { readonly evidence: 'complete'; readonly other?: Referent };

/** A guess compares each name, so it is not made among more. */
const GUESSED_AMONG_MAX = 200;
const MET_PER_LACKING = 8;
const RESOURCE_SET = 'ResourceSet.fluxcd.controlplane.io';
/** Nothing but a file is a usual way to make these. */
const CHART_SOURCES = ['HelmRepository', 'OCIRepository'].map(sourceKind);
const SOURCES = [...CHART_SOURCES, ...['GitRepository', 'Bucket', 'HelmChart', 'ExternalArtifact'].map(sourceKind)];

export function absenceOf(
  reference: Reference,
  catalog: ReferenceCatalog,
  around: AbsenceContext,
): Absence | undefined {
  const { ref, use, holder, isOptional } = reference;
  if (isAlwaysThere(reference) || catalog.resolve(reference) || isMadeByOperator(reference, around)) return undefined;
  if (isSpread(ref, around.written())) return undefined;
  // A variable that is not known may give an object this name.
  const neighbours = catalog.referents(ref.kind).in(ref.namespace);
  if (use !== 'settings' && hasUnfilledName(neighbours)) return undefined;
  const before = around.changes?.before.fleet.catalogOf(catalog.cluster.id);
  const earlier = isOptional ? undefined : before?.resolve(reference);
  if (around.changes && before && earlier) {
    const fate = fateOf(earlier.object, around.changes);
    if (fate === 'unknown') return undefined;
    const other = successorOf(earlier, before, catalog, around.changes.before.view);
    return { evidence: 'removed', isDeleted: fate === 'deleted', other };
  }
  const files = filesHolding(ref, around);
  const own = filesDeployedTo(catalog.cluster);
  // A cluster that has a holder of the same name is another one, so what its files hold is no help here.
  const twins = around.fleet.clusters.filter((each) => each.objectsOf(holder.ref.kind).has(holder.key));
  const isNoHelp = (file: string): boolean =>
    twins.some((twin) => filesDeployedTo(twin).has(file)) || (use === 'dependency' && isLeftOut(file, catalog.cluster));
  if (!files.every(isNoHelp)) return undefined;
  const miss = nearMissOf(
    reference,
    catalog,
    files.filter((file) => own.has(file)),
    around,
  );
  if (miss) return isOptional && !['kustomized', 'misspelt'].includes(miss.evidence) ? undefined : miss;
  if (files.some((file) => own.has(file)) || !mustBeInFiles(reference, catalog, around)) return undefined;
  return { evidence: 'complete', other: closestTo(reference, catalog) };
}

const hasUnfilledName = memoize((referents: readonly Referent[]) =>
  referents.some(({ ref }) => /^\$\{[^}]*\}$/.test(ref.name)),
);

/** It lies in a folder that a Kustomization of the cluster applies, and no kustomization there lists it. */
function isLeftOut(file: string, cluster: TargetCluster): boolean {
  return !filesDeployedTo(cluster).has(file) && isAmong(file, foldersAppliedTo(cluster));
}

const foldersAppliedTo = memoize(
  ({ sets }: TargetCluster) =>
    new Set(sets.flatMap(({ deployer, folder }) => (deployer?.ref.kind === KUSTOMIZATION ? folder : []))),
);

/** Flux's bootstrap makes the one, and Argo CD the other. */
function isAlwaysThere({ ref, use }: Reference): boolean {
  return ref.kind === APP_PROJECT ? ref.name === 'default' : ref.name === OWN_SOURCE && use !== 'settings';
}

/** A ResourceSet, or an object of an unknown kind, may make any object whose name it holds. */
function isMadeByOperator({ ref, use }: Reference, { written }: AbsenceContext): boolean {
  const { ofSettings, ofAny, made } = textsOfMakers(written());
  return (
    ofAny.has(ref.name) || (use === 'settings' && (ofSettings.has(ref.name) || made.has(`${ref.kind} ${ref.name}`)))
  );
}

const textsOfMakers = memoize((manifests: readonly Manifest[]) => {
  const textsOf = (isMaker: (kind: string) => boolean): Set<string> =>
    new Set(manifests.flatMap(({ body }) => (isMaker(writtenRefOf(body).kind) ? textsIn(body) : [])));
  const made = manifests.flatMap(({ body }) => traitsOf(writtenRefOf(body).kind).makes?.(asNamed(body)) ?? []);
  return {
    made: new Set(made.map(({ ref }) => `${ref.kind} ${ref.name}`)),
    ofSettings: textsOf((kind) => traitsOf(kind).mayMake !== undefined),
    ofAny: textsOf((kind) => kind === RESOURCE_SET),
  };
});

const writtenByName = memoize((manifests: readonly Manifest[]) =>
  groupBy(
    manifests.map(({ body, origin }) => ({ ...writtenRefOf(body), file: origin.source })),
    ({ name }) => name,
  ),
);

function filesHolding({ kind, namespace, name }: ObjectRef, { written }: AbsenceContext): string[] {
  return (writtenByName(written()).get(name) ?? [])
    .filter((each) => each.kind === kind && (!each.namespace || !namespace || each.namespace === namespace))
    .map(({ file }) => file);
}

/** What becomes of an object that the baseline sent and the files do not. A set that cannot be read may still hold it. */
function fateOf({ set, body }: SentObject, changes: FleetChanges): 'deleted' | 'left' | 'unknown' {
  const { fleet, renderer } = changes.now;
  const sender = fleet.setOf(set.id);
  if (sender) {
    if (!isWhole(renderer.contentOf(sender))) return 'unknown';
    return prunes(sender) && !applierOf(deliveryOf(sender)).keeps(body) ? 'deleted' : 'left';
  }
  const { deployer } = set;
  if (!deployer || fleet.expansionOf(deployer)) return 'unknown';
  const above = fateOf(deployer, changes);
  return above === 'deleted' && !deletedWith(deployer.body)?.(body) ? 'left' : above;
}

/** The one new object that has the old one's name, or else its file. `view` is the baseline's. */
function successorOf(
  { ref, object }: Referent,
  before: ReferenceCatalog,
  now: ReferenceCatalog,
  view: View,
): Referent | undefined {
  const [referents, file] = [now.referents(ref.kind), fileOf(object).replace(view.idOf(''), '')];
  const isNew = (other: Referent): boolean => !before.referents(ref.kind).get(other.ref);
  return onlyOf(referents.named(ref.name).filter(isNew)) ?? onlyOf(referents.writtenIn(file).filter(isNew));
}

/** `files` are those of the cluster in which an object is written under the wanted name. */
function nearMissOf(
  reference: Reference,
  catalog: ReferenceCatalog,
  files: readonly string[],
  { written }: AbsenceContext,
): Absence | undefined {
  const { ref, use, holder } = reference;
  const referents = catalog.referents(ref.kind);
  const isBeside = (other: Referent): boolean => other.ref.namespace === ref.namespace;
  const isOther = ({ object }: Referent): boolean => object !== holder;
  // A ConfigMap and a Secret often come as a pair, of which only the first is in the files.
  const isFree = (other: Referent): boolean => use !== 'settings' || catalog.referencesTo(other).length === 0;
  const namesakes = referents.named(ref.name).filter(isOther);
  const hasAffix = (other: Referent): boolean => isBeside(other) && isOther(other) && other.ref.name.includes(ref.name);
  const mayBeCopied = ({ ref: from, object: { body } }: Referent): boolean =>
    isCopied({ ref: from, body }, written()) ||
    (use === 'settings' && !catalog.cluster.isComplete && isCopiedFrom(from.namespace, written()));

  const elsewhere = namesakes.filter((each) => !isBeside(each));
  const renamed = elsewhere.length > 0 ? [] : files.flatMap((file) => referents.writtenIn(file));
  const kustomized = namesakes.find(isBeside) ?? renamed.find(hasAffix);
  if (kustomized) return { evidence: 'kustomized', other: kustomized };
  const ofKind = otherKindsFor(reference, catalog).flatMap(
    (kind) => catalog.referents(kind).get({ ...ref, kind }) ?? [],
  );
  const misses = [
    ['namespace', elsewhere.some(mayBeCopied) ? undefined : elsewhere[0]],
    ['misspelt', referents.meantBy(ref.name).find((each) => isBeside(each) && isOther(each) && isFree(each))],
    ['kind', ofKind.find((each) => isOther(each) && isFree(each))],
  ] as const;
  return misses.flatMap(([evidence, other]) => (other ? { evidence, other } : []))[0];
}

/** A Kustomization that was not read may well hold a HelmRelease of its own name. */
function otherKindsFor({ use, kinds }: Reference, { cluster }: ReferenceCatalog): readonly string[] {
  if (use === 'dependency') return cluster.isComplete ? [KUSTOMIZATION, HELM_RELEASE] : [];
  return use === 'source' || use === 'chart' ? SOURCES : kinds;
}

/** A tenant's repository leans on what the platform's holds, and a folder of HelmReleases is no whole cluster. */
function mustBeInFiles(reference: Reference, catalog: ReferenceCatalog, { written }: AbsenceContext): boolean {
  const { use, ref, holder } = reference;
  const { cluster } = catalog;
  // A chart that was not rendered may make the projects that its values list.
  if (use === 'project') return isRarelyLacking(reference, catalog) && !listsProjects(written());
  if (use !== 'dependency' && !(use === 'chart' && CHART_SOURCES.includes(ref.kind))) return false;
  if (cluster.objectsOf(KUSTOMIZATION).size === 0) return false;
  if (!cluster.isComplete || cluster.objectsOf(RESOURCE_SET).size > 0) return isRarelyLacking(reference, catalog);
  const neighbours = catalog.referents(ref.kind).in(ref.namespace);
  return neighbours.some(({ object }) => object !== holder) || isBootstrapped(catalog);
}

/** Few clusters are read whole. But what was not read provides nothing of this sort, if nearly all such names are met without it. */
function isRarelyLacking({ use }: Reference, catalog: ReferenceCatalog): boolean {
  const { met = [], lacking = [] } = Object.fromEntries(namesByUse(catalog).get(use) ?? []);
  return (
    !catalog.cluster.isBroken && met.length >= MET_PER_LACKING * new Set(lacking.map(({ ref }) => objectKey(ref))).size
  );
}

const namesByUse = memoize((catalog: ReferenceCatalog) => {
  const byUse = groupBy(
    catalog.references.filter((each) => !isAlwaysThere(each)),
    ({ use }) => use,
  );
  return new Map(
    [...byUse].map(([use, all]) => [use, groupBy(all, (each) => (catalog.resolve(each) ? 'met' : 'lacking'))]),
  );
});

const listsProjects = memoize((manifests: readonly Manifest[]) =>
  manifests.some(({ body }) => /argocd-apps|additionalProjects/.test(JSON.stringify(body.spec ?? ''))),
);

const isBootstrapped = memoize(({ references }: ReferenceCatalog) =>
  references.some(({ use, ref }) => use === 'source' && ref.name === OWN_SOURCE),
);

/** Too loose to be evidence, but a fair guess once the name is known to be wrong. */
function closestTo({ ref, holder }: Reference, catalog: ReferenceCatalog): Referent | undefined {
  const isClose = (name: string): boolean =>
    name.startsWith(ref.name) || (Math.abs(name.length - ref.name.length) <= 2 && editsBetween(name, ref.name) <= 2);
  const neighbours = catalog.referents(ref.kind).in(ref.namespace);
  if (neighbours.length > GUESSED_AMONG_MAX) return undefined;
  return onlyOf(neighbours.filter((other) => other.object !== holder && isClose(other.ref.name)));
}
