import { describe, expect, test } from 'vitest';
import { apply, play } from '../support/play';
import { afterWeb, configMap, deployment, last } from './support';

const lines = (...rows: string[]) => rows.map((row) => `${row}\n`).join('');

describe('apply', () => {
  test('keeps the last applied configuration as kubectl writes it', () => {
    const step = last(apply(configMap('a', '', '{ "9": "<", "10": b }')));
    expect(step.outcomes[0].after?.metadata.annotations).toEqual({
      'kubectl.kubernetes.io/last-applied-configuration':
        '{"apiVersion":"v1","data":{"10":"b","9":"\\u003c"},"kind":"ConfigMap","metadata":{"annotations":{},"name":"a","namespace":"default"}}\n',
    });
  });

  test('an object too large for that annotation needs the server side', () => {
    const large = configMap('a', '', `{ k: ${'x'.repeat(300_000)} }`);
    expect(last(apply(large)).stderr).toContain('metadata.annotations: Too long');
    expect(last(apply(large, '--server-side')).stdout).toBe('configmap/a serverside-applied\n');
  });

  test('-k applies the render', () => {
    expect(last('kubectl apply -k prod', { 'prod#kustomize': configMap('a') }).stdout).toBe('configmap/a created\n');
    expect(last('kubectl apply -k prod').stderr).toContain('`prod` cannot be read');
  });

  test('a syntax error is given with its place', () => {
    expect(last('kubectl apply -f a.yaml', { 'a.yaml': 'a: b\n\tc: d' }).stderr).toMatch(/^error: a\.yaml:2:1: /);
  });
});

describe('get', () => {
  test('several kinds are named with their kind', () => {
    expect(afterWeb('sleep 150\nkubectl get deploy,ns/default').exitCode).toBe(1);
    expect(afterWeb('sleep 150\nkubectl get deploy/web ns/default').stdout).toBe(
      lines(
        'NAME                  READY   UP-TO-DATE   AVAILABLE   AGE',
        'deployment.apps/web   2/2     2            2           2m30s',
        '',
        'NAME                STATUS   AGE',
        'namespace/default   Active   2m30s',
      ),
    );
  });

  test.each([
    [
      'svc -A --show-labels --no-headers',
      'default   kubernetes   ClusterIP   10.96.0.1   <none>   443/TCP   0s    component=apiserver,provider=kubernetes\n',
    ],
    ['no -l "topology.kubernetes.io/zone notin (zone-a, zone-b)" -o name', 'node/node-3\n'],
    [
      'pc --sort-by=.metadata.name -o custom-columns=V:.value,L:metadata.labels',
      lines('V            L', '2000000000   <none>', '2000001000   <none>'),
    ],
    [
      `deploy web -o jsonpath='{.spec.template.spec.containers[?(@.name=="main")].image} {.spec.selector}'`,
      'web:1 {"matchLabels":{"app":"web"}}',
    ],
    [`po -o jsonpath='{range .items[*]}{.status.phase}{"\\n"}{end}'`, 'Running\nRunning\n'],
    ['deploy -o jsonpath={..containerPort}', '80'],
    ['no node-1 -o jsonpath="{.metadata.labels.kubernetes\\.io/os}"', 'linux'],
    [
      'events --field-selector involvedObject.kind=Deployment -o custom-columns=R:.reason --no-headers',
      'ScalingReplicaSet\n',
    ],
  ])('%s', (rest, stdout) => {
    expect(afterWeb(`kubectl get ${rest}`)).toMatchObject({ stdout, stderr: '' });
  });

  test('all is the workloads and Services, in the order of discovery', () => {
    const kinds = afterWeb('kubectl get all -o name').stdout.match(/^[^/]+/gm);
    expect(kinds).toEqual(['pod', 'pod', 'service', 'deployment.apps', 'replicaset.apps']);
  });

  test('endpoints are the ready pods of a Service', () => {
    const table = (first: string) =>
      afterWeb(`kubectl expose deploy web\n${first}\nkubectl get ep web --no-headers`).stdout;
    expect(table('')).toMatch(/^web +[\d.]+:80,[\d.]+:80 +0s\n$/);
    expect(table('kubectl set selector svc web app=wbe')).toMatch(/^web +<none> +0s\n$/);
  });

  test('endpoints that were written to go on following the pods', () => {
    const { stdout } = afterWeb(
      'kubectl expose deploy web\nkubectl label ep web a=b\nkubectl scale deploy web --replicas=1\nkubectl get ep --no-headers -l !a',
    );
    expect(stdout).toMatch(/^web +[\d.]+:80 +\ds\n$/);
  });

  test('unions in a JSONPath do not multiply', () => {
    const all = `[${'*,'.repeat(200)}*]`;
    expect(afterWeb(`kubectl get deploy web -o jsonpath={${all.repeat(5)}.name}`).stdout).toBe('main');
    expect(afterWeb(`kubectl get deploy web -o jsonpath="{${"['','']".repeat(50)}}"`).stderr).toContain(
      'is not a JSONPath',
    );
  });

  test('a selector may name one key twice', () => {
    expect(afterWeb('kubectl get po -l app=web,app=other -o name').stdout).toBe('');
    expect(afterWeb('kubectl get po -l app=web,app==web -o name').stdout).toMatch(/^(pod\/\S+\n){2}$/);
  });

  test('none is no error, but a missing name is', () => {
    expect(last('kubectl get pods')).toMatchObject({
      exitCode: 0,
      stderr: 'No resources found in default namespace.\n',
    });
    expect(last('kubectl get pod a')).toMatchObject({ exitCode: 1, stderr: expect.stringContaining('(NotFound)') });
    expect(last('kubectl get deplyments').stderr).toContain('Did you mean `deployments`?');
  });

  test('YAML is quoted and folded as kubectl does it', () => {
    const long = `${'a'.repeat(40)} ${'b'.repeat(40)} c`;
    const data = JSON.stringify({ c: 'a: b', e: '', l: 'a\nb\n', long, num: '1', w: 'yes' });
    expect(last(`${apply(configMap('a', '', data))}kubectl get cm a -o yaml`).stdout).toContain(
      lines(
        'data:',
        "  c: 'a: b'",
        '  e: ""',
        '  l: |',
        '    a',
        '    b',
        `  long: ${long.slice(0, -2)}`,
        '    c',
        '  num: "1"',
        '  w: "yes"',
      ),
    );
  });
});

describe('create', () => {
  test('a hashed name is not assumed to exist before its command', () => {
    const early =
      'kubectl run a --image=a --overrides=\'{"spec":{"volumes":[{"name":"v","configMap":{"name":"settings-gd4k275f27"}}],"containers":[{"name":"a","image":"a","volumeMounts":[{"name":"v","mountPath":"/v"}]}]}}\'';
    const text = `${early}\nexpect pod/a has 0 ready\nkubectl create cm settings --from-literal=a=1 --append-hash\nexpect pod/a has 1 ready`;
    expect(play(text, {}, { exact: false }).steps.flatMap(({ expectation }) => expectation ?? [])).toEqual([
      'met',
      'met',
    ]);
  });

  test('a TLS Secret takes PEM files', () => {
    const pem = (block: string) => `-----BEGIN ${block}-----\nAAAA\n-----END ${block}-----\n`;
    const files = { crt: pem('CERTIFICATE'), key: pem('EC PRIVATE KEY') };
    expect(last('kubectl create secret tls a --cert=crt --key=key', files).stdout).toBe('secret/a created\n');
    expect(last('kubectl create secret tls a --cert=key --key=crt', files).stderr).toContain('holds no certificate');
  });
});

test('run leaves a variable in an image to the shell that was meant to fill it in', () => {
  expect(last('kubectl run a --image=$IMAGE', {}, { exact: false }).exitCode).toBe(0);
});

test('describe aligns fields and lists events', () => {
  const { stdout } = afterWeb('kubectl describe deploy we');
  expect(stdout).toContain('Replicas:               2 desired | 2 updated | 2 total | 2 available | 0 unavailable\n');
  expect(stdout).toContain(lines('  Containers:', '   main:', '    Image:         web:1', '    Port:          80/TCP'));
  expect(stdout).toMatch(/Normal {2}ScalingReplicaSet {2}0s {4}deployment-controller/);
});

test("describe gives only the size of a Secret's values", () => {
  expect(last('kubectl create secret generic s --from-literal=k=sample\nkubectl describe secret s').stdout).toMatch(
    /====\nk: {2}6 bytes\n$/,
  );
});

test('an event that repeats is counted', () => {
  const step = last(
    'assume * fails=crash\nkubectl run a --image=a\nsleep 100\nkubectl events --for pod/a --types=Normal',
  );
  expect(step.stdout).toMatch(/\(x\d+ over \S+\) +Normal +Started +Pod\/a/);
});

describe('exec', () => {
  test('shows a Service only to containers that started after it', () => {
    const look = 'kubectl exec deploy/web -- printenv WEB_SERVICE_PORT';
    expect(afterWeb(`kubectl expose deploy web\n${look}`)).toMatchObject({ exitCode: 1, stdout: '' });
    expect(afterWeb(`kubectl expose deploy web\nkubectl rollout restart deploy web\n${look}`).stdout).toBe('80\n');
  });

  test('needs a container that is running', () => {
    expect(last('kubectl run a --image=a --env=A=1\nkubectl exec -it a -- env').stdout).toMatch(
      /^HOSTNAME=a$[^]*^A=1$/m,
    );
    expect(last('kubectl run a --image=a &\nkubectl exec a -- env').stderr).toContain('is not running');
  });
});

describe('a blocking command', () => {
  const STUCK = 'assume web:bad fails=pull\nkubectl set image deploy/web main=web:bad &';

  test('follows a rollout to its end', () => {
    const { stdout } = afterWeb('kubectl rollout restart deploy/web &\nkubectl rollout status deploy/web');
    expect(stdout).toMatch(
      /^Waiting for deployment "web" rollout to finish: 1 out of 2 new[^]*\ndeployment "web" successfully rolled out\n$/,
    );
  });

  test('takes as long as its timeout', () => {
    const { startMs, endMs, exitCode } = afterWeb(
      `${STUCK}\nkubectl wait pod --all --for=condition=ready --timeout=7s &`,
    );
    expect([exitCode, endMs - startMs]).toEqual([1, 7000]);
  });

  test.each([
    [`${STUCK}\nkubectl rollout status deploy/web`, 'exceeded its progress deadline'],
    [
      'kubectl rollout pause deploy/web\nkubectl set image deploy/web main=web:2\nkubectl rollout status deploy/web',
      'for ever',
    ],
    [`kubectl patch deploy web -p '{"metadata":{"finalizers":["a.b/c"]}}'\nkubectl delete deploy web`, 'for ever'],
    [
      'kubectl create pdb a --selector=app=web --min-available=2\nkubectl drain -l kubernetes.io/os',
      'would never be drained',
    ],
  ])('ends where kubectl would hang or give up: %s', (text, message) => {
    expect(afterWeb(text)).toMatchObject({ exitCode: 1, stderr: expect.stringContaining(message) });
  });

  test('drains as fast as a budget allows', () => {
    const step = last(
      `kubectl cordon node-2 node-3\n${apply(deployment('web', 3))}kubectl uncordon node-2
      kubectl create pdb a --selector=app=web --max-unavailable=1
      kubectl drain node-1 &`,
    );
    expect(step.stdout.match(/ evicted$/gm)).toHaveLength(3);
    expect([step.exitCode, step.endMs - step.startMs]).toEqual([0, 10_400]);
  });
});

test('history keeps the recorded command', () => {
  expect(afterWeb('kubectl set image deploy/web main=web:2 --record\nkubectl rollout history deploy/web').stdout).toBe(
    lines(
      'deployment.apps/web ',
      'REVISION  CHANGE-CAUSE',
      '1         <none>',
      '2         kubectl set image deploy/web main=web:2 --record=true',
      '',
    ),
  );
});

test('__proto__ and constructor are ordinary keys', () => {
  const step = last(
    'kubectl create cm a --from-literal=__proto__=1\nkubectl label cm a constructor=x\nkubectl get cm -l constructor -o jsonpath={.items[0].data}',
  );
  expect(step.stdout).toBe('{"__proto__":"1"}');
});

describe('--local', () => {
  const edit = (verb: string, manifest: string) => last(`kubectl ${verb} --local -f a.yaml`, { 'a.yaml': manifest });

  test('a workload without containers is refused', () => {
    for (const kind of ['apps/v1\nkind: Deployment', 'batch/v1\nkind: CronJob', 'v1\nkind: Pod'])
      expect(edit('set image main=a:2', `apiVersion: ${kind}\nmetadata: { name: a }`).stderr).toContain(
        '`kubectl set` works on',
      );
  });

  test('the file gains no defaults, not even a namespace', () => {
    const { stdout } = edit('set selector app=web -o json', 'apiVersion: v1\nkind: Service\nmetadata: { name: a }');
    expect(JSON.parse(stdout)).toEqual({
      apiVersion: 'v1',
      kind: 'Service',
      metadata: { name: 'a' },
      spec: { selector: { app: 'web' } },
      status: { loadBalancer: {} },
    });
  });
});

test.each(['limitrange empty', 'namespace default'])('describe %s takes a LimitRange with no limits', (target) => {
  const range = '{ apiVersion: v1, kind: LimitRange, metadata: { name: empty }, spec: {} }';
  expect(last(`${apply(range)}\nkubectl describe ${target}`).stdout).toMatch(/Type +Resource +Min.*\n[- ]+\n$/);
});

describe('what is made up when it is read', () => {
  test('is found by a selector', () => {
    expect(last('kubectl get roles -n kube-public -l kubernetes.io/bootstrapping=rbac-defaults -o name').stdout).toBe(
      'role.rbac.authorization.k8s.io/system:controller:bootstrap-signer\n',
    );
  });

  test('can be replaced by force', () => {
    const role =
      '{ apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: { name: "system:heapster" } }';
    expect(last('kubectl replace --force -f role.yaml', { 'role.yaml': role }).stdout).toBe(
      lines(
        'clusterrole.rbac.authorization.k8s.io "system:heapster" deleted',
        'clusterrole.rbac.authorization.k8s.io/system:heapster replaced',
      ),
    );
  });

  test.each([
    ['clusterrole/view exists', 'met'],
    ['endpoints/web .subsets[0].ports[0].port = 80', 'met'],
    ['endpoints/web is absent', 'failed'],
  ])('is there for `expect %s`', (claim, expectation) => {
    expect(afterWeb(`kubectl expose deploy/web\nexpect ${claim}`).expectation).toBe(expectation);
  });
});
