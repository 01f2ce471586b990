import { describe, expect, test } from 'vitest';
import { scenarioWith, timelineOf } from '../../src/analysis';
import { parseScenario, playScenario, withoutTypedSecrets } from '../../src/scenario';
import { nodeHost, relative, scenarioFiles, Workspace } from '../../src/workspace';
import { folderWith } from '../support/folder';
import { hostWithHelm } from '../support/helm';
import { workload } from '../support/manifests';
import { chartAt, printing } from '../workspace/helm/support';

const SHOP = chartAt('shop', {
  'values.yaml': 'tag: 1\nreplicas: 1\npassword: none\n',
  'templates/web.yaml': workload('web', { image: 'web:TAG', spec: 'replicas: COUNT ' })
    .replace('TAG', '{{ .Values.tag }}')
    .replace('COUNT', '{{ .Values.replicas }}'),
  'templates/revision.yaml': printing('revision', { number: '.Release.Revision' }),
  'templates/secret.yaml': `{{- if .Values.strict }}{{ fail .Values.password }}{{ end }}
apiVersion: v1
kind: Secret
metadata: { name: db }
stringData: { password: {{ .Values.password | quote }} }
`,
});

function open(text: string, host = nodeHost, trusted = true) {
  const { root } = folderWith({ ...SHOP, 'a.drydock': text });
  const { run, ...result } = new Workspace({ host, roots: [root], trusted }).playScenario(`${root}/a.drydock`)!;
  expect(result.scenario.problems).toEqual([]);
  return { ...result, root, run: run!, steps: run!.steps };
}

test.each([
  ['--set a.b=hunter2,on=true,n=3,pin=1234', '--set a.b=REDACTED,on=true,n=3,pin=REDACTED'],
  ['--set-string=a=hunter2 --set-file b=c.txt', '--set-string=a=REDACTED --set-file b=c.txt'],
  ['--set a=hun,ter2', '--set REDACTED'],
  ["--set-literal 'a=hun,ter=2'", '--set-literal a=REDACTED'],
  [`--set-json 'a={"b":["hunter2"]}'`, `--set-json 'a={"b":["REDACTED"]}'`],
])('%s is shown as %s', (typed, shown) =>
  expect(withoutTypedSecrets(`helm install a b ${typed}`)).toBe(`helm install a b ${shown}`),
);

test('no program runs in a workspace that is not trusted', () => {
  const host = { ...nodeHost, start: () => expect.unreachable() };
  expect(open('helm install shop shop', host, false).steps[0].stderr).toContain('only in a trusted workspace');
});

describe.each([3, 4])('Helm %i', { timeout: 60_000 }, (major) => {
  const host = hostWithHelm(major);
  const withHelm = test.runIf(host);

  withHelm('no typed value reaches a command, an error, the timeline or a saved copy', () => {
    const { scenario, run, steps } = open(
      `helm install shop shop --set password=Zq9hunter1,strict=true
helm install shop shop --set password=Zq9hunter2,replicas=Zq9hunter3
helm upgrade shop shop
helm upgrade shop shop -f - <<EOF
replicas: Zq9hunter4
EOF`,
      host,
    );
    expect(steps.map(({ exitCode }) => exitCode)).toEqual([1, 1, 1, 1]);
    const shown = [
      steps.map(({ command, stdout, stderr }) => [command, stdout, stderr]),
      timelineOf(run, { title: '' }).timeline,
      scenarioWith(scenario, run, [], 'copy'),
    ];
    expect(JSON.stringify(shown)).not.toContain('Zq9hunter');
  });

  withHelm("a change leads to its template, and Helm's own Secrets are not in the timeline", () => {
    const { root, run, steps, locate } = open('helm install shop shop', host);
    const { origin } = steps[0].outcomes.find(({ ref }) => ref.name === 'db')!;
    const { file, range } = locate({ ...origin!, path: ['metadata'] });
    expect([relative(root, file), range.start.line + 1]).toEqual(['shop/templates/secret.yaml', 4]);
    expect(origin?.source).toBe(`${root}/shop/templates/secret.yaml#1`);
    expect(JSON.stringify(timelineOf(run, { title: '' }).timeline)).not.toContain('sh.helm.release');
  });

  withHelm('a time-out passes in simulated time, and names what was awaited', () => {
    const { steps } = open('assume web:* starts=3m\nhelm install shop shop --wait --timeout 90s &', host);
    expect(steps[1].endMs - steps[1].startMs).toBe(90_000);
    expect(steps[1].stderr).toContain('of waiting for Deployment `web`');
  });

  withHelm('the history is in a fork too', () => {
    const { root, run } = open('helm install shop shop\nhelm upgrade shop shop --set tag=2', host);
    const lines = parseScenario('helm rollback shop\nexpect configmap/revision .data.number = 1');
    const { steps } = playScenario(lines, scenarioFiles(host!, root), run.final.fork());
    expect(steps.map(({ stderr }) => stderr)).toEqual(['', '']);
    expect(run.final.store.list('Secret', 'default')).toHaveLength(3);
  });

  withHelm('a release that `deliver` made is upgraded, but cannot be rolled back to', () => {
    const { root } = folderWith({ ...SHOP, 'old.yaml': workload('web') + workload('old') });
    const text = `deliver old.yaml apply=helm release=shop helm=${major}
helm upgrade shop shop --reset-values
expect configmap/revision .data.number = 2
expect deployment/old is absent
helm rollback shop 1`;
    const { steps } = playScenario(parseScenario(text), scenarioFiles(host!, root));
    expect(steps.map(({ exitCode }) => exitCode)).toEqual([0, 0, 0, 0, 1]);
  });

  withHelm("Helm 4's flags", () =>
    expect(open('helm install shop shop --force-conflicts', host).steps[0].stderr).toBe(
      major === 3 ? 'error: `--force-conflicts` needs Helm 4, and Helm 3 is played.\n' : '',
    ),
  );
});
