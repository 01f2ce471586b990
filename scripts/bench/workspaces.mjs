// The inputs that the benchmark measures on.
import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { stringify } from 'yaml';

/** Takes pairs of a path in the folder and a text. */
export function writeFiles(folder, files) {
  for (const [path, text] of files) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
}

export function commitAll(folder) {
  const identity = ['-c', 'user.name=Bench', '-c', 'user.email=bench@example.com'];
  for (const args of [['init'], ['add', '.'], ['commit', '--no-gpg-sign', '-m', 'Bench']])
    execFileSync('git', [...identity, ...args], { cwd: folder, stdio: 'pipe' });
}

/** A Deployment of 3 replicas, a Service and a ConfigMap. */
export const application = (name, selected = name) => `apiVersion: apps/v1
kind: Deployment
metadata:
  name: ${name}
  labels:
    app: ${name}
spec:
  replicas: 3
  selector:
    matchLabels:
      app: ${name}
  template:
    metadata:
      labels:
        app: ${name}
    spec:
      containers:
        - name: main
          image: nginx:1.27
          ports:
            - name: http
              containerPort: 8080
          envFrom:
            - configMapRef:
                name: ${name}
          resources:
            requests:
              cpu: 10m
              memory: 64Mi
            limits:
              memory: 128Mi
          readinessProbe:
            httpGet:
              path: /
              port: http
---
apiVersion: v1
kind: Service
metadata:
  name: ${name}
spec:
  selector:
    app: ${selected}
  ports:
    - name: http
      port: 80
      targetPort: http
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: ${name}
data:
  MODE: prod
  LEVEL: info
`;

/** A file for each application. The last Service's selector is misspelt, so a benchmark can tell that the work was done. */
export function writeApplications(folder, objects) {
  const count = Math.ceil(objects / 3);
  mkdirSync(folder, { recursive: true });
  for (let i = 1; i <= count; i++)
    writeFileSync(join(folder, `app-${i}.yaml`), application(`app-${i}`, `${i === count ? 'ap' : 'app'}-${i}`));
  return { folder, lastFile: `app-${count}.yaml` };
}

/** As large as kube-prometheus, about 5 MB, and like it mostly ten long definitions and some dashboards. */
export function writeLargeFiles(folder) {
  const description = 'What this field does, at the length to which an API reference goes. '
    .repeat(4)
    .replaceAll('. ', '.\n')
    .trim();
  const schema = (depth) =>
    depth === 0
      ? { description, type: 'string' }
      : {
          description,
          type: 'object',
          properties: Object.fromEntries([...'abcde'].map((key) => [key, schema(depth - 1)])),
        };
  const written = writeApplications(folder, 90);
  for (let i = 0; i < 10; i++) {
    const spec = {
      group: 'example.com',
      scope: 'Namespaced',
      names: { kind: `Kind${i}`, plural: `kind${i}s` },
      versions: [{ name: 'v1', served: true, storage: true, schema: { openAPIV3Schema: schema(4) } }],
    };
    const definition = {
      apiVersion: 'apiextensions.k8s.io/v1',
      kind: 'CustomResourceDefinition',
      metadata: { name: `kind${i}s.example.com` },
      spec,
    };
    const dashboard = {
      apiVersion: 'v1',
      kind: 'ConfigMap',
      metadata: { name: `dashboard-${i}` },
      data: { 'panels.json': JSON.stringify(schema(3), null, 2) },
    };
    writeFileSync(join(folder, `0-definition-${i}.yaml`), stringify(definition));
    writeFileSync(join(folder, `dashboard-${i}.yaml`), stringify(dashboard));
  }
  return written;
}

const kustomization = (name) => `apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata: { name: ${name}, namespace: flux-system }
spec: { interval: 10m, path: ./apps/${name}, prune: true, sourceRef: { kind: GitRepository, name: flux-system } }
`;

/** A Flux cluster of plain applications. With `pods`, they share one namespace, whose quota allows that many. */
export function writeFleet(folder, count, pods) {
  const write = (path, ...documents) => writeFiles(folder, [[path, documents.join('---\n')]]);
  const names = Array.from({ length: count }, (_, i) => `app-${i + 1}`);
  const namespaceOf = (name) => (pods === undefined ? name : 'shop');
  for (const [i, name] of names.entries()) {
    const text = application(name, i === count - 1 ? `ap-${count}` : name);
    write(`apps/${name}/app.yaml`, text.replace(/^metadata:\n/gm, `$&  namespace: ${namespaceOf(name)}\n`));
  }
  const namespaces = [...new Set(names.map(namespaceOf))].map((name) => ({ kind: 'Namespace', metadata: { name } }));
  const quota = { kind: 'ResourceQuota', metadata: { name: 'all', namespace: 'shop' }, spec: { hard: { pods } } };
  const platform = [...namespaces, ...(pods === undefined ? [] : [quota])];
  write('apps/platform/all.yaml', ...platform.map((object) => stringify({ apiVersion: 'v1', ...object })));
  write('clusters/live/apps.yaml', ...['platform', ...names].map(kustomization));
  return { folder };
}
