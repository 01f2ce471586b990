import { type FieldPath, firstOfEach, type JsonObject, valueAt } from '../../base';
import {
  ANALYSIS_TEMPLATE,
  declaredPortsOf,
  EACH,
  isKind,
  type KubeObject,
  labelsAt,
  objectAt,
  pathsLike,
  textAt,
  writtenRefOf,
} from '../../kube';
import type { Simulation } from '../simulate';
import type { Trial } from '../trial';
import { explainedTrialOf } from './explained';

export interface Completion {
  /** The text to insert. */
  readonly label: string;
  /** Where it comes from, as plain text. */
  readonly detail: string;
}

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
 * labels these are whole `key: value` entries; for any other field, values.
 */
export function completionsAt(simulation: Simulation, body: JsonObject, path: FieldPath): Completion[] {
  const trial = explainedTrialOf(simulation);
  const namespace = textAt(body, 'metadata', 'namespace') || trial.input.delivery.namespace;
  const request = { trial, body, path, namespace };
  const all = COMPLETERS.flatMap((complete) => complete(request));
  return firstOfEach(all, ({ label }) => label);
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

function namesFor({ trial, body, path, namespace }: CompletionRequest): Completion[] {
  const fields = fieldsOf(path);
  const kind = /^spec\.(scaleTargetRef|workloadRef)\.name$/.test(fields)
    ? writtenRefOf(objectAt(body, ...path.slice(0, -1))).kind
    : NAMED_KINDS.find(([pattern]) => pattern.test(fields))?.[1];
  return (kind ? trial.store.list(kind) : [])
    .filter(({ metadata }) => (metadata.namespace ?? namespace) === namespace)
    .map((object) => ({ label: object.metadata.name, detail: object.kind }));
}

function keysFor({ trial, body, path, namespace }: CompletionRequest): Completion[] {
  const [, source, inItems] = /\b(configMap|secret)(?:KeyRef|(\.items))\.key$/.exec(fieldsOf(path)) ?? [];
  const holder = path.slice(0, inItems ? -3 : -1);
  const name = source && (textAt(body, ...holder, 'name') || textAt(body, ...holder, 'secretName'));
  const found = name
    ? trial.find({ kind: source === 'secret' ? 'Secret' : 'ConfigMap', namespace, name })?.object
    : undefined;
  return found
    ? Object.keys(labelsAt(found, 'data')).map((key) => ({ label: scalar(key), detail: detailOf(found) }))
    : [];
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
