import { deepEqual, type FieldPath, firstOfEach, type JsonObject, valueAt } from '../../base';
import {
  ADD_ON_KINDS,
  ANALYSIS_TEMPLATE,
  asNamed,
  declaredPortsOf,
  EACH,
  isKind,
  type KubeObject,
  labelsAt,
  objectAt,
  type ObjectRef,
  pathsLike,
  type Reference,
  textAt,
  writtenRefOf,
} from '../../kube';
import { makingsIn, makingsOf } from '../relations/made';
import type { Simulation } from '../simulate';
import type { Trial } from '../trial';
import { explainedTrialOf } from './explained';
import { type Completion, shapeCompletionsAt } from './fields';

interface CompletionRequest {
  readonly trial: Trial;
  readonly body: JsonObject;
  readonly path: FieldPath;
  readonly namespace: string;
}

/** The kind that a field names, by the end of its path. */
const NAMED_KINDS: readonly (readonly [RegExp, string])[] = [
  [/\b(configMap|configMapRef|configMapKeyRef)\.name$/, 'ConfigMap'],
  [/\b(secret|secretRef|secretKeyRef|imagePullSecrets)\.name$|\bsecretName$/, 'Secret'],
  [/\bclaimName$/, 'PersistentVolumeClaim'],
  [/\bserviceAccountName$/, 'ServiceAccount'],
  [/\bpriorityClassName$/, 'PriorityClass'],
  [/\bstorageClassName$/, 'StorageClass'],
  [/\bingressClassName$/, 'IngressClass'],
  [/\b(service|backendRefs)\.name$|^spec\.serviceName$/, 'Service'],
  [/^spec\.strategy\..*\b(active|preview|canary|stable|ping|pong|root)Service$/, 'Service'],
  [/^spec\.strategy\..*\btemplateName$/, ANALYSIS_TEMPLATE],
  [/^metadata\.namespace$/, 'Namespace'],
];

const COMPLETERS = [labelsFor, namesFor, keysFor, targetPortsFor, probePortsFor, backendPortsFor];

/**
 * What really exists for the field at `path` of `body`, the document as it is being typed. For a selector's map of
 * labels these are whole `key: value` entries; for a new entry in an add-on's object, fields; otherwise, values.
 */
export function completionsAt(
  simulation: Simulation,
  body: JsonObject,
  path: FieldPath,
  isNewEntry = false,
): Completion[] {
  const trial = explainedTrialOf(simulation);
  const namespace = textAt(body, 'metadata', 'namespace') || trial.input.delivery.namespace;
  const request = { trial, body, path, namespace };
  const all = COMPLETERS.flatMap((complete) => complete(request));
  return firstOfEach([...all, ...shapeCompletionsAt(trial, body, path, isNewEntry)], ({ label }) => label);
}

const fieldsOf = (path: FieldPath): string => path.filter((step) => typeof step === 'string').join('.');
const detailOf = ({ kind, metadata }: KubeObject): string => `${kind} ${metadata.name}`;

/** Quotes what YAML would read as a number or a boolean. */
const scalar = (text: string): string =>
  /^([\d.+-].*|y|n|yes|no|on|off|true|false|null|)$/i.test(text) ? JSON.stringify(text) : text;

function labelsFor(request: CompletionRequest): Completion[] {
  const isLabels = (path: FieldPath): boolean =>
    (path.at(-1) === 'matchLabels' && path.at(-2) !== 'namespaceSelector') ||
    (request.body.kind === 'Service' && fieldsOf(path) === 'spec.selector');
  const key = isLabels(request.path.slice(0, -1)) ? request.path.at(-1) : undefined;
  if (key === undefined && !isLabels(request.path)) return [];
  return request.trial.sources.in(request.namespace).all.flatMap(({ object, labels }) =>
    Object.entries(labels)
      .filter(([name]) => name === (key ?? name))
      .map(([name, value]) => ({
        label: key === undefined ? `${name}: ${scalar(value)}` : scalar(value),
        detail: detailOf(object),
      })),
  );
}

function addOnReferencesOf({ body, namespace }: CompletionRequest): Reference[] {
  return ADD_ON_KINDS.get(writtenRefOf(body).kind)?.references?.(asNamed(body, namespace)) ?? [];
}

/** The kind that the field names, and the namespace in which. */
function scopeOf(request: CompletionRequest): Omit<ObjectRef, 'name'> | undefined {
  const { body, path, namespace } = request;
  const known = addOnReferencesOf(request).find((reference) => deepEqual(reference.path, path));
  if (known) return known.ref;
  const fields = fieldsOf(path);
  const kind = /^spec\.(scaleTargetRef|workloadRef)\.name$/.test(fields)
    ? writtenRefOf(objectAt(body, ...path.slice(0, -1))).kind
    : NAMED_KINDS.find(([pattern]) => pattern.test(fields))?.[1];
  return kind ? { kind, namespace } : undefined;
}

function namesFor(request: CompletionRequest): Completion[] {
  const { trial } = request;
  const { kind, namespace } = scopeOf(request) ?? {};
  if (kind === undefined) return [];
  return [
    ...trial.store
      .list(kind)
      .filter(({ metadata }) => (metadata.namespace ?? namespace) === namespace)
      .map((object) => ({ label: object.metadata.name, detail: object.kind })),
    ...makingsIn(trial)
      .filter(({ ref }) => ref.kind === kind && (ref.namespace ?? namespace) === namespace)
      .map(({ ref, by }) => ({ label: ref.name, detail: `${kind}, made by ${by}` })),
  ];
}

/** The ConfigMap or Secret whose key the field names. */
function keyHolderOf(request: CompletionRequest): ObjectRef | undefined {
  const { body, path, namespace } = request;
  const known = addOnReferencesOf(request).find(({ keys }) => keys.some((key) => deepEqual(key.path, path)));
  if (known) return known.ref;
  const [, source, inItems] = /\b(configMap|secret)(?:KeyRef|(\.items))\.key$/.exec(fieldsOf(path)) ?? [];
  const holder = path.slice(0, inItems ? -3 : -1);
  const name = source && (textAt(body, ...holder, 'name') || textAt(body, ...holder, 'secretName'));
  return name ? { kind: source === 'secret' ? 'Secret' : 'ConfigMap', namespace, name } : undefined;
}

function keysFor(request: CompletionRequest): Completion[] {
  const { trial } = request;
  const ref = keyHolderOf(request);
  if (!ref) return [];
  const written = Object.keys(labelsAt(trial.find(ref)?.object, 'data'));
  const made = makingsOf(trial, ref).flatMap(({ keys = [] }) => keys.map(({ key }) => key));
  return [...written, ...made].map((key) => ({ label: scalar(key), detail: `${ref.kind} ${ref.name}` }));
}

function portsIn(values: readonly unknown[], detail: string): Completion[] {
  return values
    .filter((value) => typeof value === 'string' || typeof value === 'number')
    .map((value) => ({ label: String(value), detail }));
}

function targetPortsFor({ trial, body, path, namespace }: CompletionRequest): Completion[] {
  if (body.kind !== 'Service' || fieldsOf(path) !== 'spec.ports.targetPort') return [];
  const sources = trial.sources.capturedBy(namespace, { matchLabels: labelsAt(body, 'spec', 'selector') });
  return sources.flatMap(({ object, spec }) => {
    const ports = declaredPortsOf(spec).flatMap(({ name, containerPort }) => [name, containerPort]);
    return portsIn(ports, detailOf(object));
  });
}

function probePortsFor({ body, path }: CompletionRequest): Completion[] {
  if (!/Probe\.(httpGet|tcpSocket)\.port$/.test(fieldsOf(path))) return [];
  const container = path.slice(0, -3);
  const ports = ['name', 'containerPort']
    .flatMap((field) => pathsLike(body, ['ports', EACH, field], container))
    .map((each) => valueAt(body, each));
  return portsIn(ports, 'This container');
}

function backendPortsFor({ trial, body, path, namespace }: CompletionRequest): Completion[] {
  const [isBackend, form] = /\bservice\.port\.(name|number)$|\bbackendRefs\.port$/.exec(fieldsOf(path)) ?? [];
  const name = isBackend && textAt(body, ...path.slice(0, form ? -2 : -1), 'name');
  const service = name ? trial.find({ kind: 'Service', namespace, name })?.object : undefined;
  if (!isKind(service, 'Service')) return [];
  const ports = (service.spec.ports ?? []).map((port) => (form === 'name' ? port.name : port.port));
  return portsIn(ports, detailOf(service));
}
