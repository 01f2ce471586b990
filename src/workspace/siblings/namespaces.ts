// The rule `namespace-missing`, for a cluster whose files create the namespaces that it uses.
import { entriesOf, type Entry, TOPICS } from '../../analysis';
import { code, type FieldPath, groupsOf, leavesOf, memoize, named, valueAt } from '../../base';
import { SYSTEM_NAMESPACES } from '../../cluster';
import { ADD_ON_KINDS, APPLICATION, APPLICATION_SET, HELM_RELEASE, KUSTOMIZATION, listAt, objectKey } from '../../kube';
import { type Diagnostic, notice } from '../findings/diagnostic';
import type { ExpandedDeployer } from '../gitops/cluster';
import type { ClusterView } from './cluster-view';
import type { Member } from './group';

/** With fewer namespaces in its files, or more outside them, a cluster likely gets them by other means. */
const CREATED_MIN = 5;
const OTHERS_SHARE_MAX = 0.2;
/** These come with a platform, with a tool's own set-up, or with an operator. */
const COMES_WITH_CLUSTER = /^(?:kube|openshift|gke|cattle)(?:-|$)|-system$|^argo-?cd$/;
const PLAIN_NAME = /^[a-z\d][a-z\d-]*$/;
const IN_HOST = /[a-z\d]\.([a-z\d-]+)\.svc(?![\w-])/g;
/** A namespace in these is a pattern, is only permitted, or is that of an object which is yet to be written. */
const NAMES_NONE = /^(?:metadata|subjects|destinations|patches|postRenderers|resourcesTemplate)$/;
const UNREAD_KINDS = ['Secret', 'CustomResourceDefinition'];

interface Use {
  readonly namespace: string;
  readonly holder: Entry;
  readonly path: FieldPath;
  readonly consequence: 'is refused' | 'selects nothing here' | 'names nothing here';
}

/** `isKnown` tells of a namespace that the cluster's own sets do not create. */
export function missingNamespacesOf(
  view: ClusterView,
  member: Member,
  isKnown: (namespace: string) => boolean,
): Diagnostic[] {
  if (view.cluster.isBroken || view.group.catalog.under(TOPICS.ofKind('Namespace')).length === 0) return [];
  const uses = entriesOf(member.sure)
    .flatMap(usesBy)
    .filter(({ namespace }) => !isThere(view, namespace));
  if (uses.length === 0 || !createsItsNamespaces(view)) return [];
  return groupsOf(uses, ({ namespace }) => namespace).flatMap(([{ namespace, holder, path, consequence }, ...rest]) => {
    if (isKnown(namespace) || (consequence === 'is refused' && mayComeUnseen(view, namespace))) return [];
    const message = `${named(holder.ref)} ${consequence}: nothing creates namespace ${code(namespace)}, though the files of ${code(view.cluster.label)} create the others.`;
    const related = rest.map((use) => ({
      ...view.group.locate(use.holder, ...use.path),
      message: 'It is named here too',
    }));
    return { ...notice('namespace-missing', 'warning', message, view.group.locate(holder, ...path)), related };
  });
}

export function isCreatedIn(view: ClusterView, namespace: string): boolean {
  return view.isSent(objectKey({ kind: 'Namespace', name: namespace })) || view.creatorsOf(namespace).length > 0;
}

function isThere(view: ClusterView, namespace: string): boolean {
  const isGiven = SYSTEM_NAMESPACES.includes(namespace) || COMES_WITH_CLUSTER.test(namespace);
  return isGiven || !PLAIN_NAME.test(namespace) || isCreatedIn(view, namespace);
}

const createsItsNamespaces = memoize((view: ClusterView): boolean => {
  const used = [...new Set(view.group.members.flatMap(({ sure }) => entriesOf(sure).map(({ ref }) => ref.namespace)))];
  const created = used.filter((namespace) => isCreatedIn(view, namespace));
  const others = used.filter((namespace) => !isThere(view, namespace));
  const hasUnseenPart = [...view.cluster.expansions.values()].some(mayHoldApplications);
  return !hasUnseenPart && created.length >= CREATED_MIN && others.length <= created.length * OTHERS_SHARE_MAX;
});

/** Argo CD deploys whole teams from other repositories. What Flux takes from there is mostly one product. */
function mayHoldApplications({ deployer: { ref, body }, sets, notSimulated = [] }: ExpandedDeployer): boolean {
  if (ref.kind === APPLICATION_SET) return notSimulated.length > 0;
  const isChart = JSON.stringify(body.spec).includes('"chart":');
  return ref.kind === APPLICATION && sets.length === 0 && !isChart;
}

/** What is not played may create a namespace that its values name, or that is named after it. */
function mayComeUnseen({ cluster }: ClusterView, namespace: string): boolean {
  return [...cluster.expansions.values()].some(
    ({ deployer, sets, valueTexts = [] }) =>
      namespace.startsWith(`${deployer.ref.name}-`) ||
      (deployer.ref.kind === KUSTOMIZATION && sets.length === 0 && deployer.ref.name.includes(namespace)) ||
      valueTexts.some((text) => text.split(/[^\w.-]+/).includes(namespace)),
  );
}

const usesBy = memoize((holder: Entry): Use[] => {
  const { kind, namespace: own } = holder.ref;
  const { body } = holder.manifest;
  // A kind that is not known may have no namespace, whatever its object says.
  const isNamespaced = own !== '' && (!kind.includes('.') || ADD_ON_KINDS.has(kind));
  const uses: Use[] = isNamespaced
    ? [{ namespace: own, holder, path: ['metadata', 'namespace'], consequence: 'is refused' }]
    : [];
  if (UNREAD_KINDS.includes(kind) || valueAt(body, ['spec', 'kubeConfig']) !== undefined) return uses;
  for (const [path, text] of leavesOf(body)) {
    if (typeof text !== 'string' || path.some((step) => NAMES_NONE.test(String(step)))) continue;
    const add = (namespace: string, consequence: Use['consequence']): void =>
      void uses.push({ namespace, holder, path, consequence });
    const key = String(path.at(-1));
    if (path.at(-2) === 'matchNames' && listAt(body, ...path.slice(0, -1)).length === 1)
      add(text, 'selects nothing here');
    else if (key === 'namespace' && valueAt(body, path.with(-1, 'name'))) add(text, 'names nothing here');
    else if (kind === HELM_RELEASE && path.join() === 'spec,targetNamespace') add(text, 'is refused');
    else if (text.includes('.svc'))
      for (const [, namespace = ''] of text.replace(/(?:^|\s)#.*/g, '').matchAll(IN_HOST))
        add(namespace, 'names nothing here');
  }
  return uses;
});
