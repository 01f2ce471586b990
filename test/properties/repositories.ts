// Small repositories, each with a change, whose sets share files and names so that they bear on each other.
import { hash32 } from '../../src/kube';
import { configMap, quota, service, workload } from '../support/manifests';
import { application, helmRelease, kustomization, source } from '../workspace/gitops/objects';

export type Files = Record<string, string | null>;

const NAMES = ['ann', 'bob', 'cy', 'dee', 'eve', 'fay', 'gus'];
const reading = (name: string) => `envFrom: [{ configMapRef: { name: ${name} } }]`;

export function repositoryOf(layout: 'plain' | 'helm' | 'gitops', seed: number): { before: Files; change: Files } {
  let draws = 0;
  const pick = <T>(...choices: T[]): T => choices[(hash32(`${draws++} ${seed}.`) >>> 8) % choices.length];
  const objects = (name: string, replicas = pick('1', '1', '2', '-1'), label = pick(name, name, name, `${name}s`)) =>
    workload(name, {
      spec: `replicas: ${replicas}`,
      labels: `app: ${label}`,
      container: reading(`${pick(...NAMES)}-env`),
    }) +
    service(name, `app: ${pick(name, name, ...NAMES.slice(0, 2))}`) +
    configMap(pick(`${name}-env`, `${name}-env`, `${name}-envs`)) +
    pick('', '', '', '', '', '', '', '', '', '', '', quota('all', 'pods: 1'));
  const values = (name: string) => `replicas: ${pick(1, 2, 3, -1)}\nlabel: ${pick(name, name, name, `${name}s`)}\n`;
  const folder = (name: string): Files => ({
    [`apps/${name}/all.yaml`]: objects(name),
    ...pick({}, {}, {}, { [`apps/${name}/other.yaml`]: workload(name, { image: 'other:1' }) }),
  });
  const chart = (name: string): Files => ({
    [`charts/${name}/Chart.yaml`]: `apiVersion: v2\nname: ${name}\nversion: 1.0.0\n`,
    [`charts/${name}/values.yaml`]: values(name),
    [`charts/${name}/templates/all.yaml`]: objects(name, '{{ .Values.replicas }}', '{{ .Values.label }}'),
  });
  const environments = (name: string): Files =>
    Object.fromEntries(
      pick([], ['dev', 'prod']).map((each) => [`charts/${name}/values-${each}.yaml`, pick('{}', values(name))]),
    );
  const fromRepository = (path: string) => `sourceRef: { kind: GitRepository, name: flux-system }, chart: ${path}`;
  const fleet = (): Files => ({
    ...Object.assign({}, ...NAMES.slice(0, 3).map((name) => ({ [`apps/${name}/all.yaml`]: objects(name) }))),
    ...Object.assign({}, ...NAMES.slice(3).map(chart)),
    'clusters/dev/apps.yaml':
      ['ann', 'bob'].map((name) => kustomization(name, `path: ./apps/${name}`)).join('') +
      helmRelease('dee', `chart: { spec: { ${fromRepository('./charts/dee')} } }`),
    'clusters/prod/apps.yaml':
      kustomization('bob', 'path: ./apps/bob') +
      helmRelease('eve', `chart: { spec: { ${fromRepository('./charts/eve')} } }`) +
      source('HelmRepository', 'far') +
      pick(
        '',
        helmRelease(
          'db',
          'chart: { spec: { chart: db, version: 1.0.0, sourceRef: { kind: HelmRepository, name: far } } }',
        ),
      ),
    'argo/apps.yaml': ['apps/cy', 'charts/fay']
      .map((path) =>
        application(path.split('/')[1], `source: { repoURL: 'https://git.example.com/a/b', path: ${path} }`),
      )
      .join(''),
  });
  const sets = {
    plain: () => NAMES.map(folder),
    helm: () => NAMES.map((name) => ({ ...chart(name), ...environments(name) })),
    gitops: () => [fleet()],
  }[layout]();
  const before: Files = Object.assign({ 'helmfile.yaml': 'releases: []', 'notes.yaml': 'a: 1' }, ...sets);

  const file = pick(...Object.keys(before).filter((each) => /^(?:apps|charts)\/.*(?:all|values.*)\.yaml$/.test(each)));
  const [top, name] = file.split('/');
  const rewritten = file.includes('/values') ? values(name) : (top === 'apps' ? folder : chart)(name)[file];
  const moved = Object.entries(before).filter(([path]) => path.startsWith(`${top}/${name}/`));
  const change = pick<Files>(
    ...[{ [file]: rewritten }, { [file]: rewritten }, { [file]: rewritten }],
    { [file]: before[file].replace(/replicas: -?\d/, `replicas: ${pick(4, -2)}`) },
    { [file]: before[file].replace(/name: (\w+)-env(?=s? })(?! } })/, 'name: $1-settings') },
    { [`${top}/${name}`]: null },
    { [`${top}/${name}`]: null, ...Object.fromEntries(moved.map(([path, text]) => [path.replace(name, 'zed'), text])) },
    layout === 'plain' ? folder('al') : chart('al'),
  );
  return { before, change };
}
