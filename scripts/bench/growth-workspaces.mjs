// Inputs that can be written at any size. In each, the last Service's selector is misspelt.
import { stringify } from 'yaml';
import { application, writeFiles } from './workspaces.mjs';

const range = (count) => Array.from({ length: count }, (_, i) => i + 1);
const applicationOf = (i, count) => application(`app-${i}`, `${i === count ? 'ap' : 'app'}-${i}`);
const documents = (...objects) => objects.map((object) => stringify(object)).join('---\n');

/** Each set is declared `after` the one before. */
export function writeChain(folder, count) {
  const sets = range(count).map((i) => ({ name: `s${i}`, path: `app-${i}`, after: i > 1 ? [`s${i - 1}`] : [] }));
  const files = range(count).map((i) => [`app-${i}/app.yaml`, applicationOf(i, count)]);
  writeFiles(folder, [['.drydockrc', stringify({ sets })], ...files]);
}

/** Each definition has one object. */
export function writeDefinitions(folder, count) {
  const spec = { type: 'object', properties: { size: { type: 'integer' } } };
  const schema = { openAPIV3Schema: { type: 'object', properties: { spec } } };
  const definitionOf = (i) => ({
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: { name: `kind${i}s.example.com` },
    spec: {
      group: 'example.com',
      scope: 'Namespaced',
      names: { kind: `Kind${i}`, plural: `kind${i}s` },
      versions: [{ name: 'v1', served: true, storage: true, schema }],
    },
  });
  const objectOf = (i) => ({
    apiVersion: 'example.com/v1',
    kind: `Kind${i}`,
    metadata: { name: 'one' },
    spec: { size: i },
  });
  const files = range(count).map((i) => [`kind-${i}.yaml`, documents(definitionOf(i), objectOf(i))]);
  writeFiles(folder, [['app.yaml', applicationOf(1, 1)], ...files]);
}

const podsOf = (i) => ({ podSelector: { matchLabels: { app: `app-${i}` } } });

/** It lets the workload before it in, and lets it out to the next one and to DNS. */
const policyOf = (i) => ({
  apiVersion: 'networking.k8s.io/v1',
  kind: 'NetworkPolicy',
  metadata: { name: `app-${i}` },
  spec: {
    ...podsOf(i),
    policyTypes: ['Ingress', 'Egress'],
    ingress: i > 1 ? [{ from: [podsOf(i - 1)], ports: [{ port: 8080 }] }] : [],
    egress: [{ to: [podsOf(i + 1)], ports: [{ port: 8080 }] }, { ports: [{ port: 53, protocol: 'UDP' }] }],
  },
});

/** One set in one namespace, where each workload dials the next. One policy in the middle opens the wrong port. */
export function writeNetwork(folder, count) {
  const files = range(count).map((i) => {
    const policy = stringify(policyOf(i)).replace('8080', i === count / 2 ? '80' : '8080');
    return [`app-${i}.yaml`, `${applicationOf(i, count)}  NEXT_URL: http://app-${i + 1}\n---\n${policy}`];
  });
  writeFiles(folder, files);
}

/** What `drydock snapshot` holds of an application that runs. */
function runningObjectsOf(i) {
  const name = `app-${i}`;
  const object = (apiVersion, kind, own, rest, more) => ({
    apiVersion,
    kind,
    metadata: { name: own, namespace: name, uid: `${kind}-${own}`, resourceVersion: '1', ...more },
    ...rest,
  });
  const labels = { app: name, 'pod-template-hash': 'abc' };
  const ownedBy = (kind, owner) => ({
    labels,
    ownerReferences: [{ apiVersion: 'apps/v1', kind, name: owner, uid: `${kind}-${owner}`, controller: true }],
  });
  const containers = [{ name: 'main', image: 'nginx:1.26', ports: [{ name: 'http', containerPort: 8080 }] }];
  const running = (matchLabels) => ({
    spec: {
      replicas: 3,
      selector: { matchLabels },
      template: { metadata: { labels: matchLabels }, spec: { containers } },
    },
  });
  const pod = {
    spec: { nodeName: `node-${Math.ceil(i / 10)}`, containers },
    status: { phase: 'Running', conditions: READY },
  };
  return [
    object('v1', 'Namespace', name, {}, { namespace: undefined }),
    object('v1', 'Secret', name, { type: 'Opaque', data: { token: 'REDACTED' } }),
    object('apps/v1', 'Deployment', name, running({ app: name })),
    object('apps/v1', 'ReplicaSet', `${name}-abc`, running(labels), ownedBy('Deployment', name)),
    ...range(3).map((k) => object('v1', 'Pod', `${name}-abc-${k}`, pod, ownedBy('ReplicaSet', `${name}-abc`))),
  ];
}

const READY = [{ type: 'Ready', status: 'True' }];

/** A set for each application, with a Secret, and a snapshot of the cluster that runs them all on an older image. */
export function writeSetsOnSnapshot(folder, count) {
  const nodes = range(count / 10).map((i) => ({
    apiVersion: 'v1',
    kind: 'Node',
    metadata: { name: `node-${i}`, uid: `node-${i}`, resourceVersion: '1' },
    status: { allocatable: { cpu: '16', memory: '64Gi', pods: '110' }, conditions: READY },
  }));
  const snapshot = { apiVersion: 'v1', kind: 'List', items: [...nodes, ...range(count).flatMap(runningObjectsOf)] };
  const files = range(count).map((i) => {
    const secret = { apiVersion: 'v1', kind: 'Secret', metadata: { name: `app-${i}` }, stringData: { token: 'abc' } };
    const text = `${applicationOf(i, count)}---\n${stringify(secret)}`;
    return [`app-${i}/app.yaml`, text.replace(/^metadata:\n/gm, `$&  namespace: app-${i}\n`)];
  });
  writeFiles(folder, [['.drydockrc', 'baseline: live.json\n'], ['live.json', JSON.stringify(snapshot)], ...files]);
}
