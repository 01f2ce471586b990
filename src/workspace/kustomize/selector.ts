// How a patch or a replacement picks objects, and which object it just misses.
import { code, type Json, type JsonObject, list, named, nearest, shortKind, withoutKeys } from '../../base';
import {
  ADD_ON_KINDS,
  builtInKind,
  groupOf,
  labelsAt,
  type LabelSelector,
  matches,
  POD_TEMPLATE_KINDS,
  textAt,
  writtenNameOf,
} from '../../kube';
import { CommandError, parseSelector } from '../../kubectl';
import type { SourceField } from './transformers';
import { fitsPattern, isLiteral } from './pattern';

/** An object in the middle of a build. */
export interface Resource {
  readonly body: JsonObject;
  /** Where its name is written. */
  readonly at: SourceField;
  /** All that it has had, the present one first. */
  readonly names: readonly string[];
  readonly namespaces: readonly string[];
}

/** An object that a selector would pick after a small change. */
export interface NearMiss {
  readonly resource: Resource;
  readonly changes: Readonly<Record<string, string>>;
  /** A sentence. */
  readonly reason: string;
  readonly isMisspelt: boolean;
}

const LABEL_FIELDS = [
  ['labelSelector', 'labels'],
  ['annotationSelector', 'annotations'],
] as const;

/** The selector for the one object that a strategic merge patch names. */
export function idOf(object: Json | undefined): JsonObject {
  const apiVersion = textAt(object, 'apiVersion');
  return {
    group: groupOf(apiVersion) || '^$',
    version: versionOf(apiVersion) || '^$',
    kind: textAt(object, 'kind'),
    name: textAt(object, 'metadata', 'name'),
    namespace: textAt(object, 'metadata', 'namespace') || 'default',
  };
}

function versionOf(apiVersion: string): string {
  return apiVersion.replace(/.*\//, '');
}

/** Models Select() in api/resmap/reswrangler.go. Where that may pick an object, this does. */
export function selectedBy(selector: JsonObject, resources: readonly Resource[]): Resource[] {
  const labelSelectors = LABEL_FIELDS.map(([field, map]) => ({ map, wanted: parsed(textAt(selector, field)) }));
  return resources.filter(({ body, names, namespaces }) => {
    const fits = (field: string, ...texts: readonly string[]): boolean =>
      texts.some((text) => fitsPattern(textAt(selector, field), text));
    const [apiVersion, kind] = [textAt(body, 'apiVersion'), textAt(body, 'kind')];
    return (
      fits('kind', kind) &&
      fits('name', ...names) &&
      fits('group', groupOf(apiVersion)) &&
      fits('version', versionOf(apiVersion)) &&
      (fits('namespace', ...namespaces) || builtInKind(apiVersion, kind)?.namespaced === false) &&
      labelSelectors.every(({ map, wanted }) => !wanted || matches(wanted, labelsAt(body, 'metadata', map)))
    );
  });
}

function parsed(text: string): LabelSelector | undefined {
  try {
    return text ? parseSelector(text) : undefined;
  } catch (error) {
    if (error instanceof CommandError) return undefined;
    throw error;
  }
}

/** Deployment `web`, or an object with the labels `app=web`. */
export function describe(selector: JsonObject): string {
  const [kind, name] = [textAt(selector, 'kind') || 'object', textAt(selector, 'name')];
  const having = LABEL_FIELDS.flatMap(([field, map]) => {
    const text = textAt(selector, field);
    return text ? `the ${map} ${code(text)}` : [];
  });
  return [kind, name && code(name), having.length > 0 && `with ${list(having)}`].filter(Boolean).join(' ');
}

export function nameOfResource({ body }: Resource): string {
  return named({ kind: textAt(body, 'kind'), name: writtenNameOf(body) });
}

/** `settings` are those of the kustomization that holds the selector. */
export function nearMissOf(
  selector: JsonObject,
  resources: readonly Resource[],
  settings: JsonObject,
): NearMiss | undefined {
  const but = (...fields: string[]): Resource[] => selectedBy(withoutKeys(selector, ...fields), resources);
  const isNamed = isLiteral(textAt(selector, 'name'));
  return (
    otherVersion(selector, selector.kind || isNamed ? but('group', 'version') : []) ??
    otherNamespace(selector, isNamed ? but('namespace') : [], settings) ??
    otherName(textAt(selector, 'name'), isNamed ? but('name') : [], settings) ??
    otherKind(textAt(selector, 'kind'), but('kind'), isNamed) ??
    otherLabel(textAt(selector, 'labelSelector'), but('labelSelector'))
  );
}

function otherVersion(selector: JsonObject, [resource]: readonly Resource[]): NearMiss | undefined {
  if (!resource) return undefined;
  const apiVersion = textAt(resource.body, 'apiVersion');
  const actual = Object.entries({ group: groupOf(apiVersion), version: versionOf(apiVersion) });
  const changes = Object.fromEntries(actual.filter(([field, text]) => !fitsPattern(textAt(selector, field), text)));
  // Products share the names of kinds, such as Gateway, so another group may well be meant.
  const isOtherProduct =
    'group' in changes && !selector.name && !nearest(textAt(selector, 'group'), [groupOf(apiVersion)]);
  const reason = `${nameOfResource(resource)} has the \`apiVersion\` ${code(apiVersion)}.`;
  return isOtherProduct ? undefined : { resource, changes, reason, isMisspelt: false };
}

function otherNamespace(
  selector: JsonObject,
  [resource]: readonly Resource[],
  settings: JsonObject,
): NearMiss | undefined {
  if (!resource) return undefined;
  const namespace = textAt(resource.body, 'metadata', 'namespace');
  const where = namespace ? `is in the namespace ${code(namespace)}` : 'has no namespace';
  const isSetLater = selector.namespace === settings.namespace;
  const reason = `${nameOfResource(resource)} ${where}${isSetLater ? ' until the patches have been applied' : ''}.`;
  return { resource, changes: { namespace }, reason, isMisspelt: false };
}

function otherName(wanted: string, candidates: readonly Resource[], settings: JsonObject): NearMiss | undefined {
  const [prefix, suffix] = [textAt(settings, 'namePrefix'), textAt(settings, 'nameSuffix')];
  const renamed = candidates.find(({ body }) => prefix + writtenNameOf(body) + suffix === wanted);
  if (renamed) {
    const reason = `${nameOfResource(renamed)} gets that name only after the patches have been applied.`;
    return { resource: renamed, changes: { name: writtenNameOf(renamed.body) }, reason, isMisspelt: false };
  }
  const name = nearest(
    wanted,
    candidates.flatMap(({ names }) => names),
  );
  const resource = candidates.find(({ names }) => name !== undefined && names.includes(name));
  if (name === undefined || !resource) return undefined;
  return { resource, changes: { name }, reason: `Did you mean ${code(name)}?`, isMisspelt: true };
}

function otherKind(wanted: string, candidates: readonly Resource[], isNamed: boolean): NearMiss | undefined {
  const kindOf = ({ body }: Resource): string => textAt(body, 'kind');
  const runsPods = (kind: string): boolean => POD_TEMPLATE_KINDS.some((each) => each.split('.')[0] === kind);
  // OCIRepository is no slip for GitRepository.
  const spelt = isAddOnKind(wanted) ? undefined : nearest(wanted, candidates.map(kindOf));
  const resource = candidates.find((each) =>
    spelt === undefined ? isNamed && runsPods(wanted) && runsPods(kindOf(each)) : kindOf(each) === spelt,
  );
  if (!resource) return undefined;
  const reason = spelt ? `Did you mean ${code(spelt)}?` : `There is ${nameOfResource(resource)}.`;
  return { resource, changes: { kind: kindOf(resource) }, reason, isMisspelt: spelt !== undefined };
}

const isAddOnKind = (kind: string): boolean => [...ADD_ON_KINDS.keys()].some((id) => shortKind(id) === kind);

/** Only for a selector of one label. A Secret's labels are never quoted. */
function otherLabel(wanted: string, candidates: readonly Resource[]): NearMiss | undefined {
  const [, key, value] = /^([\w./-]+)==?([\w.-]+)$/.exec(wanted) ?? [];
  if (key === undefined || value === undefined) return undefined;
  for (const resource of candidates.filter(({ body }) => body.kind !== 'Secret')) {
    const label = Object.entries(labelsAt(resource.body, 'metadata', 'labels')).find(([name, text]) =>
      name === key ? nearest(value, [text]) : text === value && nearest(key, [name]),
    );
    if (!label) continue;
    const labelSelector = label.join('=');
    return { resource, changes: { labelSelector }, reason: `Did you mean ${code(labelSelector)}?`, isMisspelt: true };
  }
  return undefined;
}
