// One run of the `helm` program, which sees the simulated cluster or none, and never the user's.
import { isJsonObject, type JsonObject } from '../../../base';
import type { ChartFile } from '../../../chart';
import { listAt, type Release, textAt } from '../../../kube';
import { decode } from '../../../manifest';
import { workingFolderFor } from '../../io/host';
import { child } from '../../io/paths';
import type { Pending } from '../../io/pending';
import { type ProgramFailure, type Programs, SHORT_GO_RUN } from '../../io/programs';
import type { HelmApi, ReleaseOptions } from './api';
import { type ChartSources, withChartOnDisk } from './staging';

export interface HelmRun {
  readonly sources: ChartSources;
  readonly release: ReleaseOptions;
  readonly kubernetes: Release;
  /** Without one, Helm renders by itself, which is quicker. */
  readonly api: HelmApi | undefined;
  /** They win over the values files. */
  readonly overrides: JsonObject | undefined;
  readonly flags: readonly string[];
  readonly leftOut: readonly ChartFile[];
  readonly redact: (stderr: string) => string;
}

export type HelmOutput = { readonly ending: 'succeeded'; readonly text: string } | ProgramFailure;

/** These would lead Helm to a real cluster, or to a database that holds its releases. */
const CONNECTION = ['KUBECONTEXT', 'KUBETOKEN', 'KUBEASUSER', 'KUBEASGROUPS', 'KUBEAPISERVER', 'KUBECAFILE', 'DRIVER'];
/** Nothing was installed, and `helm template` says no such thing. */
const DRY_RUN_FAILED = /(?<=^Error: )(?:INSTALLATION|UPGRADE) FAILED: /m;
const ENVIRONMENT = {
  ...SHORT_GO_RUN,
  // A render uses one thread, and Go's idle ones would take time from the renders beside it.
  GOMAXPROCS: '1',
  ...Object.fromEntries(CONNECTION.map((name) => [`HELM_${name}`, ''])),
  KUBERNETES_SERVICE_HOST: '',
  HELM_NO_PLUGINS: '1',
  HELM_DEBUG: 'false',
  // Helm asks for each object that it renders, and client-go would hold that to five a second.
  HELM_QPS: '100000',
  HELM_BURST_LIMIT: '100000',
};

export function startHelm(programs: Programs, run: HelmRun): Pending<HelmOutput> {
  const { sources, release, api, overrides, flags, leftOut, redact } = run;
  return withChartOnDisk(programs.host, sources, leftOut, ({ chart, values, folder, restore }) => {
    const [verb, ...mode] = verbOf(run);
    const args = [
      ...[verb, `--namespace=${release.namespace}`, ...mode],
      // Helm splits this flag at commas, as a line of CSV.
      ...values.map((file) => `--values="${file.replaceAll('"', '""')}"`),
      ...(overrides ? ['--values=-'] : []),
      ...flags,
      // A file may give a release any name, and that must not be read as a flag.
      ...['--', release.name, chart],
    ];
    const input = overrides && JSON.stringify(overrides);
    const started = withEnvironment(programs, api, (env, address) =>
      programs.start('helm', args, {
        folder,
        env,
        input,
        redact: (stderr) =>
          redact(restore(address ? stderr.replaceAll(address, '').replace(DRY_RUN_FAILED, '') : stderr)),
      }),
    );
    return started.map((result): HelmOutput => {
      if (result.ending !== 'succeeded') return result;
      return { ending: 'succeeded', text: api ? manifestsIn(decode(result.stdout)) : decode(result.stdout) };
    });
  });
}

/** The major version of the `helm` that runs in a folder, if it says. */
export function helmVersionIn(programs: Programs, folder: string): number | undefined {
  const options = { folder: workingFolderFor(programs.host, folder), env: { ...ENVIRONMENT, KUBECONFIG: '' } };
  const result = programs.run('helm', ['version', '--short'], options);
  const [, major] = (result.ending === 'succeeded' && /^v(\d+)\./.exec(decode(result.stdout))) || [];
  return major === undefined ? undefined : Number(major);
}

function verbOf({ api, release: { isUpgrade }, kubernetes }: HelmRun): [string, ...string[]] {
  if (api) return [isUpgrade ? 'upgrade' : 'install', '--dry-run=server', '--disable-openapi-validation', '-o=json'];
  return ['template', `--kube-version=${kubernetes.gitVersion}`, ...(isUpgrade ? ['--is-upgrade'] : [])];
}

function withEnvironment<T>(
  { host }: Programs,
  api: HelmApi | undefined,
  use: (env: Record<string, string>, address?: string) => Pending<T>,
): Pending<T> {
  const within = (address?: string): Pending<T> =>
    host.withScratch(new Map(address === undefined ? [] : [['config', kubeconfigFor(address)]]), (home) => {
      // The cache's path leads through a file, so that client-go writes none.
      const paths = { KUBECONFIG: child(home, 'config'), KUBECACHEDIR: child(home, 'config/none'), HELM_PLUGINS: home };
      return use({ ...ENVIRONMENT, ...paths }, address);
    });
  return api ? host.withServer(api.get, within) : within();
}

function kubeconfigFor(server: string): Uint8Array {
  const name = 'drydock';
  const clusters = [{ name, cluster: { server } }];
  const contexts = [{ name, context: { cluster: name } }];
  const config = { apiVersion: 'v1', kind: 'Config', clusters, contexts, 'current-context': name };
  return new TextEncoder().encode(JSON.stringify(config));
}

/** A release in JSON, as `helm template` would print it. */
function manifestsIn(json: string): string {
  const release: unknown = JSON.parse(json);
  if (!isJsonObject(release)) return '';
  const hooks = listAt(release, 'hooks').map(
    (hook) => `---\n# Source: ${textAt(hook, 'path')}\n${textAt(hook, 'manifest')}\n`,
  );
  return [`${textAt(release, 'manifest').trim()}\n`, ...hooks].join('');
}
