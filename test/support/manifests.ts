// The manifests that tests apply. Each builder returns one YAML document, and `+` joins documents into a file.

/** A map's fields: YAML, which is kept as written so that a test can mark it, or data, which may replace a default. */
export type Fields = string | object;

function entries(parts: (Fields | undefined)[]): string[] {
  const data: object = Object.assign({}, ...parts.filter((part) => typeof part === 'object'));
  const written = parts.filter((part) => typeof part === 'string');
  return [
    ...written.filter((yaml) => yaml !== '' && !Object.hasOwn(data, yaml.split(':')[0])),
    ...Object.entries(data).flatMap(([key, value]) => (value === undefined ? [] : `${key}: ${JSON.stringify(value)}`)),
  ];
}

const flow = (...parts: (Fields | undefined)[]) => `{ ${entries(parts).join(', ')} }`;
const lines = (...parts: (Fields | undefined)[]) => entries(parts).join('\n');

export function object(apiVersion: string, kind: string, name: string, body?: Fields, metadata?: Fields) {
  return `---\napiVersion: ${apiVersion}\nkind: ${kind}\nmetadata: ${flow(`name: ${name}`, metadata)}\n${lines(body)}\n`;
}

interface PodOptions {
  metadata?: Fields;
  /** The pod's spec. */
  pod?: Fields;
  /** Its one container, `main`. */
  container?: Fields;
  /** `NAME:1` by default. */
  image?: string;
}

interface WorkloadOptions extends PodOptions {
  kind?: string;
  /** The labels of its pods, and its selector. `app: NAME` by default. */
  labels?: string;
  /** The workload's spec. As YAML, it has a field on each line. */
  spec?: Fields;
}

function podSpec(name: string, { pod, container, image = `${name}:1` }: PodOptions, restartPolicy?: string) {
  const containers = `containers: [${flow('name: main', `image: "${image}"`, container)}]`;
  return flow(containers, pod, restartPolicy && `restartPolicy: ${restartPolicy}`);
}

/** A container's variables, from `NAME=YAML`. */
export const env = (...variables: string[]) =>
  `env: [${variables.map((variable) => `{ name: ${variable.replace('=', ', value: ')} }`).join(', ')}]`;

/** A container's request. */
export const cpu = (amount: number | string) => `resources: { requests: { cpu: ${amount} } }`;

export function pod(name: string, labels: string | undefined, options: PodOptions = {}) {
  const metadata = entries([labels && `labels: { ${labels} }`, options.metadata]).join(', ');
  return object('v1', 'Pod', name, `spec: ${podSpec(name, options)}`, metadata);
}

export function workload(name: string, options: WorkloadOptions = {}) {
  const { kind = 'Deployment', labels = `app: ${name}`, metadata, spec } = options;
  const apiVersion =
    { Job: 'batch/v1', ReplicationController: 'v1', Rollout: 'argoproj.io/v1alpha1' }[kind] ?? 'apps/v1';
  const selector =
    { Job: '', ReplicationController: `selector: { ${labels} }` }[kind] ?? `selector: { matchLabels: { ${labels} } }`;
  const template = `template:
  metadata: { labels: { ${labels} } }
  spec: ${podSpec(name, options, kind === 'Job' ? 'Never' : undefined)}`;
  const body = `spec:\n${lines(spec, selector, template)}`.replaceAll('\n', '\n  ');
  return object(apiVersion, kind, name, body, metadata);
}

/** An Argo Rollout. `strategy` is the inside of that map. */
export function rollout(name: string, strategy = 'canary: {}', options: WorkloadOptions = {}) {
  return workload(name, { ...options, kind: 'Rollout', spec: lines(options.spec, `strategy: { ${strategy} }`) });
}

/** An Argo Rollout that runs the template of the Deployment of its name. */
export function borrower(name: string, spec?: Fields, scaleDown = 'never') {
  const ref = `workloadRef: { apiVersion: apps/v1, kind: Deployment, name: ${name}, scaleDown: ${scaleDown} }`;
  return object('argoproj.io/v1alpha1', 'Rollout', name, `spec: ${flow(spec, ref, 'strategy: { canary: {} }')}`);
}

export function cronJob(name: string, options: Omit<WorkloadOptions, 'kind'> = {}) {
  const { labels = `app: ${name}`, metadata, spec } = options;
  const template = `{ metadata: { labels: { ${labels} } }, spec: ${podSpec(name, options, 'Never')} }`;
  const body = `spec: ${flow('schedule: "0 3 * * *"', spec, `jobTemplate: { spec: { template: ${template} } }`)}`;
  return object('batch/v1', 'CronJob', name, body, metadata);
}

interface Options {
  metadata?: Fields;
  spec?: Fields;
}

export function service(name: string, selector: string | undefined, options: Options & { ports?: string } = {}) {
  const { ports = '{ port: 80 }', spec, metadata } = options;
  const body = `spec: ${flow(`ports: [${ports}]`, selector && `selector: { ${selector} }`, spec)}`;
  return object('v1', 'Service', name, body, metadata);
}

export function configMap(name: string, data: Fields = 'MODE: prod') {
  return object('v1', 'ConfigMap', name, `data: ${flow(data)}`);
}

export function secret(name: string, stringData: Fields = 'password: hunter2') {
  return object('v1', 'Secret', name, `stringData: ${flow(stringData)}`);
}

/** `enforce` is its Pod Security level. */
export function namespace(name: string, enforce?: string) {
  return object('v1', 'Namespace', name, '', enforce && `labels: { pod-security.kubernetes.io/enforce: ${enforce} }`);
}

/** For a claim, or a template of one. */
export function claimSpec(size = '1Gi', more?: Fields) {
  return flow('accessModes: [ReadWriteOnce]', `resources: { requests: { storage: ${size} } }`, more);
}

export function claim(name: string, { size, spec, metadata }: Options & { size?: string } = {}) {
  return object('v1', 'PersistentVolumeClaim', name, `spec: ${claimSpec(size, spec)}`, metadata);
}

/** A PersistentVolume of the class `manual`. */
export function volume(name: string, size = '1Gi') {
  const spec = `storageClassName: manual, accessModes: [ReadWriteOnce], capacity: { storage: ${size} }`;
  return object('v1', 'PersistentVolume', name, `spec: { ${spec}, hostPath: { path: /a } }`);
}

export function quota(name: string, hard: Fields) {
  return object('v1', 'ResourceQuota', name, `spec: { hard: ${flow(hard)} }`);
}

/** A PodDisruptionBudget for the pods with the label `app`. */
export function budget(name: string, amount: Fields, app = name) {
  const spec = flow(amount, `selector: { matchLabels: { app: ${app} } }`);
  return object('policy/v1', 'PodDisruptionBudget', name, `spec: ${spec}`);
}

export function autoscaler(name: string, target: string, bounds: Fields, kind = 'Deployment') {
  const spec = flow(bounds, `scaleTargetRef: { apiVersion: apps/v1, kind: ${kind}, name: ${target} }`);
  return object('autoscaling/v2', 'HorizontalPodAutoscaler', name, `spec: ${spec}`);
}

/**
 * Whole files in block style, with no `---`, for tests of line numbers, edits and templates. A test can add to the last
 * map of each by appending a line.
 */
export const block = {
  deployment: (name: string, app = name, replicas: number | string = 2) => `apiVersion: apps/v1
kind: Deployment
metadata:
  name: ${name}
spec:
  replicas: ${replicas}
  selector:
    matchLabels:
      app: ${app}
  template:
    metadata:
      labels:
        app: ${app}
    spec:
      containers:
        - name: main
          image: nginx:1
`,

  service: (name: string, app = name) => `apiVersion: v1
kind: Service
metadata:
  name: ${name}
spec:
  selector:
    app: ${app}
  ports:
    - port: 80
`,

  configMap: (name: string) => `apiVersion: v1
kind: ConfigMap
metadata:
  name: ${name}
`,
};
