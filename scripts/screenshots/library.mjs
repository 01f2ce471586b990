// The Flux example, grown into a small system, with a change on top of its last commit.
import { execFileSync } from 'node:child_process';
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { copyOf } from '../../test/editor/harness/workbench.mjs';

const heading = (apiVersion, kind, name) => `apiVersion: ${apiVersion}
kind: ${kind}
metadata:
  name: ${name}
  namespace: library
`;

const app = (name, replicas, calls = []) => `${heading('apps/v1', 'Deployment', name)}spec:
  replicas: ${replicas}
  selector:
    matchLabels: { app: ${name} }
  template:
    metadata:
      labels: { app: ${name} }
    spec:
      containers:
        - name: ${name}
          image: library/${name}:1.4.0
          ports: [{ containerPort: 8080 }]
          env:
${calls.map((host) => `            - { name: ${host.toUpperCase()}_URL, value: 'http://${host}' }\n`).join('')}---
${heading('v1', 'Service', name)}spec:
  selector: { app: ${name} }
  ports: [{ port: 80, targetPort: 8080 }]
`;

const GATEWAY_API = 'gateway.networking.k8s.io/v1';
const ENTRANCE = `${heading(GATEWAY_API, 'Gateway', 'public')}spec:
  gatewayClassName: envoy
  listeners: [{ name: http, port: 80, protocol: HTTP }]
---
${heading(GATEWAY_API, 'HTTPRoute', 'site')}spec:
  parentRefs: [{ name: public }]
  hostnames: [library.example.com]
  rules: [{ backendRefs: [{ name: web, port: 80 }] }]
`;

const POLICY = `${heading('networking.k8s.io/v1', 'NetworkPolicy', 'members-only')}spec:
  podSelector:
    matchLabels:
      app: members
  ingress:
    - from:
        - podSelector:
            matchLabels:
              app: web
      ports:
        - port: 8080
`;

export const POLICY_FILE = 'apps/library/policy.yaml';

export function changedLibrary() {
  const folder = copyOf('media/examples/flux');
  const pathOf = (name) => join(folder, `apps/library/${name}.yaml`);
  const git = (...args) =>
    execFileSync('git', ['-c', 'user.name=t', '-c', 'user.email=t@example.com', ...args], { cwd: folder });
  const files = {
    entrance: ENTRANCE,
    web: app('web', 4, ['catalogue', 'loans', 'members']),
    loans: app('loans', 2, ['members']),
    members: app('members', 2),
    reminders: app('reminders', 1, ['loans']),
    policy: POLICY.replace(/- from:[^]*ports:/, '- ports:'),
  };
  for (const [name, text] of Object.entries(files)) writeFileSync(pathOf(name), text);
  git('init', '--quiet');
  git('add', '.');
  git('commit', '--quiet', '--message', 'First version');

  writeFileSync(pathOf('policy'), POLICY);
  writeFileSync(pathOf('search'), app('search', 2));
  writeFileSync(pathOf('web'), app('web', 4, ['catalogue', 'loans', 'members', 'search']).replace('1.4.0', '1.5.0'));
  rmSync(pathOf('reminders'));
  return folder;
}
