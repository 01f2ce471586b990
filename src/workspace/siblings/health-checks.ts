// The rule `health-check-misspelt`, for what the run of one set cannot tell: the object that is meant may be another's.
// Models checkHealth() in internal/controller/kustomization_controller.go of fluxcd/kustomize-controller.
import { entriesOf, type Entry, TOPICS } from '../../analysis';
import { code, named } from '../../base';
import { ADD_ON_KINDS, objectKey, type ObjectRef, POD_TEMPLATE_KINDS, textAt, versionsOfKind } from '../../kube';
import type { Diagnostic } from '../findings/diagnostic';
import { setsDeployedBy } from '../gitops/cluster';
import type { SentObject } from '../gitops/deployer';
import { healthChecksOf } from '../gitops/waits';
import type { ClusterView } from './cluster-view';

export const HEALTH_CHECK_RULE = 'health-check-misspelt';
/** Rook is no known add-on, but few things are waited for as often, and all of its Ceph kinds are namespaced. */
const ROOK_KIND = /\.ceph\.rook\.io$/;

export function missedHealthChecksOf(
  view: ClusterView,
  deployer: SentObject,
  isThere: (ref: ObjectRef) => boolean,
): Diagnostic[] {
  const { group } = view;
  return healthChecksOf(deployer).flatMap((ref, index): Diagnostic | [] => {
    // Flux gives it no default, and validateIdentifiers() of kstatus refuses it.
    if (ref.namespace === '' && isKnownAsNamespaced(ref.kind, view)) {
      const message = `${named(deployer.ref)} never becomes ready: its health check of ${named(ref)} needs a \`namespace\`. Flux takes neither its own nor \`targetNamespace\`.`;
      const at = deployer.locate(['spec', 'healthChecks', index, 'name']);
      return { rule: HEALTH_CHECK_RULE, severity: 'warning', message, ...at, related: [] };
    }
    if (view.isSent(objectKey(ref)) || isThere(ref)) return [];
    const sent = setsDeployedBy(deployer).flatMap(({ id }) => group.find(id) ?? []);
    const miss = nearMissOf(
      ref,
      group.catalog.meantBy(ref),
      sent.flatMap(({ sure }) => entriesOf(sure)),
    );
    if (!miss) return [];
    const { field, meant } = miss;
    const value = field === 'kind' ? meant.ref.kind : meant.ref[field];
    const where = field === 'namespace' ? ` in namespace ${code(ref.namespace)}` : '';
    const message = `${named(deployer.ref)} never becomes ready: it waits for ${named(ref)}${where}, which nothing deploys. Did you mean ${code(value)}?`;
    const at = deployer.locate(['spec', 'healthChecks', index, field]);
    const related = [{ ...group.locate(meant), message: named(meant.ref) }];
    return { rule: HEALTH_CHECK_RULE, severity: 'warning', message, ...at, related };
  });
}

function isKnownAsNamespaced(kind: string, { group }: ClusterView): boolean {
  const [definition] = group.catalog.under(TOPICS.definitionOf(kind));
  if (definition) return textAt(definition.manifest.body, 'spec', 'scope') === 'Namespaced';
  const addOn = ADD_ON_KINDS.get(kind);
  return addOn ? !addOn.isClusterScoped : (versionsOfKind(kind)[0]?.namespaced ?? ROOK_KIND.test(kind));
}

function nearMissOf(
  { kind, namespace, name }: ObjectRef,
  respelt: readonly Entry[],
  sent: readonly Entry[],
): { field: 'name' | 'namespace' | 'kind'; meant: Entry } | undefined {
  if (respelt[0]) return { field: 'name', meant: respelt[0] };
  const namesakes = sent.filter(({ ref }) => ref.name === name);
  const moved = namespace && namesakes.find(({ ref }) => ref.kind === kind && ref.namespace !== '');
  if (moved) return { field: 'namespace', meant: moved };
  const isWorkload = (each: string): boolean => POD_TEMPLATE_KINDS.includes(each);
  const other = isWorkload(kind) && namesakes.find(({ ref }) => ref.namespace === namespace && isWorkload(ref.kind));
  return other ? { field: 'kind', meant: other } : undefined;
}
