import { code, memoize, named, nearest } from '../../../base';
import {
  addOnOf,
  type BuiltInKind,
  type CustomResourceDefinition,
  groupOf,
  isBuiltInGroup,
  isKind,
  kindOf,
  kindServedBy,
  type Origin,
  refOf,
  type Refusal,
  textAt,
  versionIn,
} from '../../../kube';
import type { Assumption } from '../../journal/assumptions';
import type { State } from '../../state';
import type { Objects } from '../../store/store';
import type { Resource } from '../client';
import { assumedCodec, customCodecs } from '../custom/codec';
import { isEstablished } from '../custom/names';
import type { Codec } from '../decode/codec';
import { refuse } from '../refusals';
import { misspeltAddOn } from './add-ons';
import { builtInCodec } from './built-in';
import { isMisspeltGroup, notYetServed, removedApiRefusal, unknownBuiltIn, unknownKind } from './unserved';

export type Discovered =
  { readonly codec: Codec; readonly refusal?: undefined } | { readonly refusal: Refusal; readonly codec?: undefined };

const DEFINITION = 'CustomResourceDefinition';

/** A snapshot's definitions are not validated, so any field may be missing. */
const kindDefinedBy = (definition: CustomResourceDefinition): string => textAt(definition, 'spec', 'names', 'kind');

/** By kind id. The first definition to claim a kind has it. */
const definedKinds = memoize((definitions: readonly CustomResourceDefinition[]) => {
  const kinds = new Map<string, CustomResourceDefinition>();
  for (const definition of definitions.filter(isEstablished)) {
    const id = kindServedBy(definition);
    if (!kinds.has(id)) kinds.set(id, definition);
  }
  return kinds;
});

/** The definition by which the cluster serves a kind id. */
export function definitionOf(store: Objects, id: string): CustomResourceDefinition | undefined {
  return definedKinds(store.list(DEFINITION)).get(id);
}

/** Where the definition of a custom kind is written, be it applied or only found in the workspace. */
export function definitionOriginOf(state: State, { id, source }: Resource): Origin | undefined {
  if (source !== 'custom') return undefined;
  const definition = definitionOf(state.store, id);
  return definition ? state.origins.of(definition.metadata.uid) : state.knowledge.elsewhere?.definitionOf(id)?.origin;
}

/** How the cluster reads and serves a kind, or why it does not. */
export function discover(state: State, apiVersion: string, kind: string): Discovered {
  const { release } = state;
  const builtIn = release.kind(apiVersion, kind);
  if (builtIn) return { codec: builtInCodec(builtIn) };
  const id = kindOf({ apiVersion, kind });
  const definition = definitionOf(state.store, id);
  if (definition) {
    const codecs = customCodecs(definition);
    const codec = codecs.find(({ resource }) => resource.apiVersion === apiVersion);
    const preferred = codecs[0]?.resource.apiVersion;
    return codec
      ? { codec }
      : { refusal: unknownKind(apiVersion, kind, preferred ? ['apiVersion', preferred] : undefined) };
  }
  const refusal = removedApiRefusal(release, apiVersion, kind);
  if (refusal) return { refusal };
  const group = groupOf(apiVersion);
  if (!isBuiltInGroup(group) && !isMisspeltGroup(release, group, kind))
    return discoverUndefined(state, apiVersion, kind);
  const { warning, mayBeServed } = notYetServed(release, apiVersion, kind) ?? {};
  if (!warning) return { refusal: unknownBuiltIn(release, apiVersion, kind) };
  if (mayBeServed && !state.knowledge.exact) return { codec: assumedCodec(apiVersion, kind, warning) };
  return { refusal: refuse('unknown-kind', warning.message, warning.path) };
}

function discoverUndefined(state: State, apiVersion: string, kind: string): Discovered {
  const id = kindOf({ apiVersion, kind });
  if (state.knowledge.knows({ kind: DEFINITION, name: id })) {
    const siblings = state.store
      .list(DEFINITION)
      .filter((each) => textAt(each, 'spec', 'group') === groupOf(apiVersion));
    const unnamed = siblings.find((each) => kindDefinedBy(each) === kind);
    if (unnamed) {
      const message = `The cluster does not serve ${code(kind)}, as ${named(unnamed)} asks for a name that another definition has.`;
      return { refusal: refuse('unknown-kind', message, ['kind'], refOf(unnamed)) };
    }
    const meant = nearest(kind, siblings.map(kindDefinedBy));
    if (meant) return { refusal: misspeltKind(apiVersion, kind, meant) };
    const message = `The cluster serves no kind ${code(kind)} in ${code(apiVersion)}: its ${DEFINITION} must be applied first, by an earlier command.`;
    return { refusal: refuse('unknown-kind', message, ['kind'], { kind: DEFINITION, name: id }) };
  }
  const found = state.knowledge.elsewhere?.definitionOf(id)?.object;
  const refusal = found ? undefined : misspeltAddOn(apiVersion, kind);
  if (refusal) return { refusal };
  const codecs = isKind(found, DEFINITION) ? customCodecs(found) : [];
  return { codec: codecs.find(({ resource }) => resource.apiVersion === apiVersion) ?? assumedCodec(apiVersion, kind) };
}

/** Each version in which the cluster serves the kind of this one. */
export function codecsOf(state: State, apiVersion: string, kind: string): readonly Codec[] {
  const id = kindOf({ apiVersion, kind });
  const builtIn = state.release.versionsOf(id);
  if (builtIn.length > 0) return builtIn.map(builtInCodec);
  const definition = definitionOf(state.store, id) ?? state.knowledge.elsewhere?.definitionOf(id)?.object;
  return isKind(definition, DEFINITION)
    ? customCodecs(definition)
    : [discover(state, apiVersion, kind).codec ?? []].flat();
}

/** What was taken for granted in order to serve a kind. */
export function assumptionBehind(state: State, { id, kind, apiVersion, source }: Resource): Assumption | undefined {
  if (source === 'built-in' || definitionOf(state.store, id)) return undefined;
  const sighting = source === 'custom' ? state.knowledge.elsewhere?.definitionOf(id) : undefined;
  const path = ['kind'];
  if (!sighting) {
    const addOn = addOnOf(id);
    const text = `The cluster ${addOn ? `has ${addOn.name}, and ` : ''}serves ${code(kind)} in ${code(apiVersion)}.`;
    return { reason: 'kind-served', kind: id, text, path };
  }
  const text = `The definition of ${code(kind)} is applied from elsewhere in the workspace.`;
  return { reason: 'found-elsewhere', ref: refOf(sighting.object), origin: sighting.origin, text, path };
}

/** kubectl finds a kind by its lower-case name too, and it is then the API server that objects. */
function misspeltKind(apiVersion: string, kind: string, meant: string): Refusal {
  const refusal = unknownKind(apiVersion, kind, ['kind', meant]);
  if (kind !== meant.toLowerCase()) return refusal;
  const explanation = `The kind is spelt ${code(meant)}.`;
  return {
    ...refusal,
    errors: [{ type: 'Invalid value', field: 'kind', path: ['kind'], explanation, remedy: refusal.remedy }],
  };
}

/** Every version of every kind, each kind's preferred one first. An assumed kind is known by its objects. */
export function servedResources(state: State): Resource[] {
  const defined = definedKinds(state.store.list(DEFINITION));
  const assumed = [...state.store.kinds()]
    .filter((id) => !defined.has(id) && state.release.versionsOf(id).length === 0)
    .flatMap((id) => state.store.list(id).slice(0, 1))
    .map(({ apiVersion, kind }) => discover(state, apiVersion, kind).codec ?? assumedCodec(apiVersion, kind));
  const others = [...[...defined.values()].flatMap(customCodecs), ...assumed];
  return [...builtInResources(state.release.kinds()), ...others.map(({ resource }) => resource)];
}

const builtInResources = memoize((kinds: readonly BuiltInKind[]) => kinds.map((kind) => builtInCodec(kind).resource));

/** Reads `name`, `name.group` or `name.version.group`, where a group may be cut short at a dot. */
export function resourceNamed(resources: readonly Resource[], typed: string): Resource | undefined {
  const [name = '', ...rest] = typed.toLowerCase().split('.');
  const suffix = rest.join('.');
  const isInGroup = ({ apiVersion }: Resource): boolean => {
    const group = groupOf(apiVersion);

    return suffix === '' || suffix === `${versionIn(apiVersion)}.${group}` || `${group}.`.startsWith(`${suffix}.`);
  };
  const isCalled = ({ plural, singular, kind }: Resource): boolean =>
    name === plural || name === singular || name === kind.toLowerCase();
  return (
    resources.find((each) => isCalled(each) && isInGroup(each)) ??
    resources.find((each) => each.shortNames.includes(name) && isInGroup(each))
  );
}
