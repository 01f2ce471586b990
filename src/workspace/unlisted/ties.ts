// How objects that are not listed need those that are, or are needed by them. Nothing is rendered, so it goes by names.
import { code, isJsonArray, isJsonObject, type Json, type JsonObject } from '../../base';
import { fluxReleaseNameOf } from '../../delivery';
import { hasLabels, labelsAt, objectAt, textAt, writtenNameOf, writtenPodLabelsOf } from '../../kube';

/** The kind that a field names, by the last one or two keys of its path. */
const NAMED_KINDS = new Map([
  ...['configMapRef.name', 'configMapKeyRef.name', 'configMap.name'].map((keys) => [keys, 'ConfigMap'] as const),
  ...['secretRef.name', 'secretKeyRef.name', 'secret.secretName'].map((keys) => [keys, 'Secret'] as const),
  ...['service.name', 'backendRefs.name', 'serviceName'].map((keys) => [keys, 'Service'] as const),
  ['claimName', 'PersistentVolumeClaim'],
  ['existingClaim', 'PersistentVolumeClaim'],
  ['serviceAccountName', 'ServiceAccount'],
]);
/** These fields have a `kind` beside the name. */
const TYPED_REFERENCE = /^(?:scaleTargetRef|targetRef|roleRef|subjects|sourceRef|chartRef|valuesFrom|substituteFrom)$/;
/** Each makes a Secret. */
const SECRET_MAKERS = ['ExternalSecret', 'SealedSecret'];
const RELEASE_NAME = /\{\{-? *\$?\.Release\.Name *-?\}\}/g;

const idOf = (kind: string, name: string): string => `${kind} ${code(name)}`;
const ownIdOf = (body: JsonObject): string => idOf(textAt(body, 'kind'), writtenNameOf(body));

/** The object itself, and the Secret that it makes. */
function providedBy(body: JsonObject): string[] {
  const secret = textAt(body, 'spec', 'target', 'name') || writtenNameOf(body);
  return [ownIdOf(body), ...(SECRET_MAKERS.includes(textAt(body, 'kind')) ? [idOf('Secret', secret)] : [])];
}

function* namedIn(value: Json | undefined, parent = ''): Generator<string> {
  if (isJsonArray(value)) for (const item of value) yield* namedIn(item, parent);
  if (!isJsonObject(value) || value.optional === true) return;
  if (TYPED_REFERENCE.test(parent)) yield idOf(textAt(value, 'kind'), textAt(value, 'name'));
  for (const [key, inner] of Object.entries(value)) {
    const kind = NAMED_KINDS.get(`${parent}.${key}`) ?? NAMED_KINDS.get(key);
    if (kind !== undefined && typeof inner === 'string') yield idOf(kind, inner);
    else yield* namedIn(inner, key);
  }
}

/** Charts often fill in the templates in their values, where the release's name is the usual one. */
function namedBy(body: JsonObject): string[] {
  const ids = [...namedIn(body)];
  if (body.kind !== 'HelmRelease') return ids;
  const release = fluxReleaseNameOf(body);
  return ids.map((id) => id.replace(RELEASE_NAME, () => release));
}

/** The objects that a kustomization lists. */
export class Listed {
  readonly #provided: ReadonlySet<string>;
  /** The first object that names each. */
  readonly #users = new Map<string, JsonObject>();

  /** `generated` are the ConfigMaps and Secrets of its generators. */
  constructor(
    private readonly objects: readonly JsonObject[],
    generated: readonly JsonObject[],
  ) {
    this.#provided = new Set([...objects, ...generated].flatMap(providedBy));
    for (const body of objects.toReversed()) for (const id of namedBy(body)) this.#users.set(id, body);
  }

  /** Whether it has this object already, or another of its kind that serves the same workload. */
  hasAlternativeTo(body: JsonObject): boolean {
    if (providedBy(body).some((id) => this.#provided.has(id))) return true;
    const served = this.#servedBy(body);
    return !!served && this.objects.some((other) => other.kind === body.kind && this.#servedBy(other) === served);
  }

  /** A clause on the listed object that names this one. */
  needFor(body: JsonObject): string | undefined {
    const id = providedBy(body).find((each) => this.#users.has(each));
    const user = id === undefined ? undefined : this.#users.get(id);
    return user && `${ownIdOf(user)} needs ${id ?? ''}`;
  }

  /** A clause on the listed object that this one selects, scales or routes to. */
  useOf(body: JsonObject): string | undefined {
    const served = this.#servedBy(body);
    return served && `${ownIdOf(body)} is for ${ownIdOf(served)}`;
  }

  /** A clause on the listed definitions that have this one's API group. One program usually needs them all. */
  kinOf(body: JsonObject): string | undefined {
    const groupOf = (each: JsonObject): string =>
      each.kind === 'CustomResourceDefinition' ? textAt(each, 'spec', 'group') : '';
    const group = groupOf(body);
    const hasKin = group !== '' && this.objects.some((other) => groupOf(other) === group);
    return hasKin ? `the other definitions of ${code(group)} are listed` : undefined;
  }

  #servedBy(body: JsonObject): JsonObject | undefined {
    const kind = textAt(body, 'kind');
    if (/^(?:Ingress|HTTPRoute|GRPCRoute|HorizontalPodAutoscaler)$/.test(kind)) {
      const named = new Set(namedIn(body));
      return this.objects.find((other) => named.has(ownIdOf(other)));
    }
    if (kind !== 'Service' && kind !== 'PodDisruptionBudget') return undefined;
    const selector = objectAt(body, 'spec', 'selector');
    const labels = kind === 'Service' ? labelsAt(selector) : labelsAt(selector, 'matchLabels');
    if (Object.keys(labels).length === 0) return undefined;
    return this.objects.find((other) => hasLabels(labels, writtenPodLabelsOf(other)));
  }
}
