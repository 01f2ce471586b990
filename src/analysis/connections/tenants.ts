// What the files of a Flux or Argo CD cluster run in each namespace. It tells where a Service is, though no chart is at hand.

import { groupBy, isJsonArray, isJsonObject, type Json, memoize } from '../../base';
import {
  APPLICATION,
  HELM_RELEASE,
  type Manifest,
  objectAt,
  type ObjectRef,
  objectsAt,
  POD_TEMPLATE_KINDS,
  textAt,
  writtenRefOf,
} from '../../kube';
import { isOperated } from '../relations/made';

/** A Service, or what may bring one that is named after it. */
export interface Tenant {
  readonly manifest: Manifest;
  readonly ref: ObjectRef;
  /** Its own, or its Helm release's. */
  readonly name: string;
  /** Where it runs. It is empty if that may be anywhere. */
  readonly namespace: string;
}

function tenantOf(manifest: Manifest): Tenant | [] {
  const { body } = manifest;
  const ref = writtenRefOf(body);
  if (ref.kind !== 'Service' && !POD_TEMPLATE_KINDS.includes(ref.kind) && !isOperated(ref.kind)) return [];
  const release = textAt(body, 'spec', 'releaseName') || textAt(body, 'spec', 'source', 'helm', 'releaseName');
  const namespace =
    ref.kind === APPLICATION
      ? textAt(body, 'spec', 'destination', 'namespace')
      : textAt(body, 'spec', 'targetNamespace') || ref.namespace;
  return { manifest, ref, name: release || ref.name, namespace };
}

const firstWordOf = (name: string): string => name.replace(/-.*/, '');

const indexOf = memoize((manifests: readonly Manifest[]) => {
  const tenants = manifests.flatMap(tenantOf);
  const namespaces = manifests.map(({ body }) => writtenRefOf(body));
  return {
    byNamespace: groupBy(tenants, ({ namespace }) => namespace),
    byFirstWord: groupBy(tenants, ({ name }) => firstWordOf(name)),
    namespaces: new Set(namespaces.map(({ kind, name, namespace }) => (kind === 'Namespace' ? name : namespace))),
  };
});

/** What a Service is named after, if that runs in one other namespace and nothing may bring it to this one. */
export function tenantElsewhere(
  manifests: readonly Manifest[],
  { name, namespace = '' }: ObjectRef,
): Tenant | undefined {
  const { byNamespace, byFirstWord, namespaces } = indexOf(manifests);
  const word = firstWordOf(name);
  const namesakes = (byFirstWord.get(word) ?? []).filter((each) =>
    each.ref.kind === 'Service' ? each.name === name : bringsServices(each) && `${name}-`.startsWith(`${each.name}-`),
  );
  const tenant = namesakes.find((each) => each.name === name) ?? namesakes[0];
  if (!tenant?.namespace || namesakes.some((each) => each.namespace !== tenant.namespace)) return undefined;
  const locals = byNamespace.get(namespace) ?? [];
  // Other repositories may fill a namespace that these files only create, or any if they do not manage the whole cluster.
  const isKnown =
    locals.length > 0 ? locals.some(runsPods) : !namespaces.has(namespace) && byNamespace.has('kube-system');
  if (!isKnown || namespace.startsWith('kube-') || tenant.namespace === namespace) return undefined;
  const mayBring = (each: Tenant): boolean =>
    each.name.includes(word) ||
    name.includes(each.name) ||
    (isOperated(each.ref.kind) && holdsName(each.manifest.body.spec, [name, word]));
  return locals.some(mayBring) ? undefined : tenant;
}

function installsChart({ ref, manifest: { body } }: Tenant): boolean {
  const sources = [...objectsAt(body, 'spec', 'sources'), objectAt(body, 'spec', 'source')];
  return ref.kind === HELM_RELEASE || (ref.kind === APPLICATION && sources.some((each) => textAt(each, 'chart')));
}

const runsPods = (tenant: Tenant): boolean => POD_TEMPLATE_KINDS.includes(tenant.ref.kind) || installsChart(tenant);

/** Many custom objects are only named after a program. These kinds run one. */
const RUNS_SERVER = /^\w*(?:Cluster|Installation|Collector)\./;

const bringsServices = (tenant: Tenant): boolean => installsChart(tenant) || RUNS_SERVER.test(tenant.ref.kind);

/** As values do that set up a subchart, or override a name. */
function holdsName(value: Json | undefined, names: readonly string[]): boolean {
  if (typeof value === 'string')
    return names.some((name) => value === name || value.includes(`${name}:\n`) || value.includes(`: ${name}\n`));
  if (isJsonArray(value)) return value.some((item) => holdsName(item, names));
  return (
    isJsonObject(value) && Object.entries(value).some(([key, inner]) => names.includes(key) || holdsName(inner, names))
  );
}
