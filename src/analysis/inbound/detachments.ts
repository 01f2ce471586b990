// Why a parent does not take a route, and which field on either side says so.

import { code, type FieldPath, named, valueAt } from '../../base';
import { formatSelector, kindOf, type KubeObject, numberAt, selectorAt, textAt } from '../../kube';
import {
  type Attachment,
  kindsListedBy,
  type Listener,
  LISTENER_NAMESPACES_PATH,
  LISTENER_SET,
  routeNamespacesPathOf,
  type Way,
} from '../../network';
import { isTypoOf } from '../near-miss/typos';
import { some } from '../reports/phrases';

export interface Detachment {
  readonly parent: KubeObject;
  /** A sentence. */
  readonly text: string;
  readonly inRoute: FieldPath;
  readonly inParent: FieldPath;
  /** The one value at `inRoute` that would mend it. */
  readonly meant?: string | number;
}

type Cause = Omit<Detachment, 'parent'>;

export function detachmentOf(way: Way, attachment: Attachment): Detachment | undefined {
  const { parent, obstacle, listeners, reference } = attachment;
  if (!parent || !obstacle) return undefined;
  const beside = (field: string): FieldPath => [...reference.path.slice(0, -1), field];
  const causes = {
    section: () => noSection(way.holder, beside('sectionName'), parent, listeners),
    port: () => noPort(way.holder, beside('port'), parent, listeners),
    kind: () => wrongKind(way.holder, reference.path, listeners),
    namespace: () => wrongNamespace(way, reference.path, parent, listeners),
    hostname: () => wrongHostname(way, listeners),
  };
  return { parent, ...causes[obstacle]() };
}

const only = <T>(values: readonly T[]): T | undefined => (new Set(values).size === 1 ? values[0] : undefined);
const nounFor = ({ kind }: KubeObject): string => (kind === 'Service' ? 'port' : 'listener');

/** The field of a lone listener, or else the list of them. */
function fieldOf(listeners: readonly Listener[], ...field: FieldPath): FieldPath {
  const [{ path } = { path: ['spec', ''] }] = listeners;
  return listeners.length === 1 ? [...path, ...field] : path.slice(0, -1);
}

function noSection(route: KubeObject, inRoute: FieldPath, parent: KubeObject, listeners: readonly Listener[]): Cause {
  const wanted = textAt(route, ...inRoute);
  const nameOf = (isMeant: (listener: Listener) => boolean): string | undefined =>
    only(listeners.filter(isMeant).map(({ name }) => name)) || undefined;
  return {
    text: `It has no ${nounFor(parent)} ${code(wanted)}, only ${some(listeners.map(({ name }) => code(name)))}.`,
    inRoute,
    inParent: fieldOf(listeners, 'name'),
    meant:
      nameOf(({ name }) => isTypoOf(wanted, name)) ??
      nameOf(({ protocol }) => protocol.toLowerCase() === wanted) ??
      nameOf(() => true),
  };
}

function noPort(route: KubeObject, inRoute: FieldPath, parent: KubeObject, listeners: readonly Listener[]): Cause {
  const ports = listeners.flatMap(({ port }) => port ?? []);
  const section = textAt(route, ...inRoute.slice(0, -1), 'sectionName');
  const subject = section === '' ? 'It' : `Its ${nounFor(parent)} ${code(section)}`;
  return {
    text: `${subject} is on port ${some(ports.map(String))}, and not on ${numberAt(route, ...inRoute) ?? ''}.`,
    inRoute,
    inParent: fieldOf(listeners, 'port'),
    meant: only(ports),
  };
}

function wrongKind(route: KubeObject, inRoute: FieldPath, listeners: readonly Listener[]): Cause {
  const isUnlisted = (listener: Listener): boolean => {
    const listed = kindsListedBy(listener);
    return listed.length > 0 && !listed.includes(kindOf(route));
  };
  const reasons = listeners.map((listener) =>
    isUnlisted(listener)
      ? `${code(listener.name)} leaves it out of \`allowedRoutes.kinds\``
      : `${code(listener.name)} is for ${code(listener.protocol)}`,
  );
  return {
    text: `No listener takes this kind of route: ${some(reasons)}.`,
    inRoute,
    inParent: fieldOf(listeners, ...(listeners.some(isUnlisted) ? ['allowedRoutes', 'kinds'] : ['protocol'])),
  };
}

function wrongNamespace(
  { holder, type }: Way,
  inRoute: FieldPath,
  parent: KubeObject,
  all: readonly Listener[],
): Cause {
  const namespace = code(holder.metadata.namespace ?? '');
  if (type === 'mesh')
    return {
      text: `Its \`hosts\` are for other namespaces than ${namespace}.`,
      inRoute,
      inParent: fieldOf(all, 'hosts'),
    };
  const paths = kindOf(holder) === LISTENER_SET ? [LISTENER_NAMESPACES_PATH] : all.map(routeNamespacesPathOf);
  const scopes = paths.map((path) => {
    const from = valueAt(parent, [...path, 'from']) ?? (path === LISTENER_NAMESPACES_PATH ? 'None' : 'Same');
    const selector = from === 'Selector' ? selectorAt(parent, ...path, 'selector') : undefined;
    if (selector) return `namespaces with ${code(formatSelector(selector))}`;
    return from === 'Same' ? `namespace ${code(parent.metadata.namespace ?? '')}` : 'no namespace';
  });
  const [path = []] = paths;
  return {
    text: `Its ${code(path.at(-2) ?? '')} admits ${some(scopes)}, which leaves out ${namespace}.`,
    inRoute,
    inParent: paths.length === 1 ? path : fieldOf(all),
  };
}

export const hostnamesPathOf = ({ type }: Way): FieldPath => ['spec', type === 'mesh' ? 'hosts' : 'hostnames'];

function wrongHostname(way: Way, listeners: readonly Listener[]): Cause {
  const { hostnames, type } = way;
  const served = listeners.flatMap((listener) => listener.hostnames);
  const slips = hostnames.flatMap((written, i) =>
    served.flatMap((pattern) => {
      const meant = underPattern(written, pattern.replace(/^.*\//, ''));
      return isTypoOf(written, meant) ? { i, meant } : [];
    }),
  );
  const [slip] = slips;
  return {
    text: `It serves ${some(served.map(code))}, and not ${some(hostnames.map(code))}.`,
    inRoute: [...hostnamesPathOf(way), slip?.i ?? 0],
    inParent: fieldOf(listeners, type === 'mesh' ? 'hosts' : 'hostname'),
    meant: only(slips.filter(({ i }) => i === slip?.i).map(({ meant }) => meant)),
  };
}

/** The name that fits the pattern and keeps the host's first labels. */
function underPattern(host: string, pattern: string): string {
  if (!pattern.startsWith('*.')) return pattern;
  const domain = pattern.split('.').slice(1);
  return [...host.split('.').slice(0, -domain.length), ...domain].join('.');
}

export const describeParent = ({ parent, isPresumed, reference }: Attachment): string =>
  named(parent ?? reference.ref) + (isPresumed ? ', which is elsewhere in the workspace' : '');
