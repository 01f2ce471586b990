import { code } from '../../base';
import {
  type HelmMajor,
  type HelmOptions,
  HelmRelease,
  install,
  type RenderedRelease,
  rollback,
  uninstall,
  upgrade,
} from '../../delivery';
import { type Client, CommandError, type Flags, type Invocation, type Stdin, type Terminal } from '../../kubectl';
import type { Charts } from './charts';
import { valuesOf, withReused } from './values';
import { HELM_4_FLAGS, type HelmVerb } from './verbs';

export interface HelmLine {
  readonly invocation: Invocation<HelmVerb>;
  /** From 1. */
  readonly line: number;
  readonly stdin: Stdin | undefined;
}

const TIMEOUT_MS = 300_000;
const HISTORY_MAX = 10;

export function playHelm(helmLine: HelmLine, client: Client, terminal: Terminal, charts: Charts | undefined): void {
  const { verb, args, flags } = helmLine.invocation;
  if (!charts) throw new CommandError('No chart can be rendered here.');
  const major = charts.major();
  const options = optionsOf(flags, major);
  const namespace = flags.text('namespace') ?? terminal.namespace;
  const releaseOf = (name: string): HelmRelease =>
    new HelmRelease(client, `helm ${verb.action}`, { name, namespace }, major, options);
  if (verb.action === 'uninstall') {
    for (const release of args.map(releaseOf))
      if (client.exitCode === 0 && (release.revisions().length > 0 || !flags.isOn('ignore-not-found')))
        uninstall(release);
    return;
  }
  const release = releaseOf(args[0] ?? '');
  if (verb.action === 'rollback') return rollback(release, Number(args[1] ?? 0));
  const render = rendererOf(helmLine, release, terminal, charts);
  if (verb.action === 'install') return install(release, render);
  const last = release.revisions().at(-1);
  if (!flags.isOn('install') || (last && last.status !== 'uninstalled')) return upgrade(release, render);
  client.print(`Release "${release.id.name}" does not exist. Installing it now.`);
  install(release.with({ ...options, reusesName: true }, 'helm upgrade --install'), render);
}

function rendererOf(
  { invocation, line, stdin }: HelmLine,
  release: HelmRelease,
  terminal: Terminal,
  charts: Charts,
): RenderedRelease {
  const { args, flags } = invocation;
  const { cluster, reader } = terminal;
  const folder = args[1] ?? '';
  if (!reader.files.read(`${folder}/Chart.yaml`))
    throw new CommandError(
      `${code(folder)} is not a folder with a \`Chart.yaml\`. A repository's chart is not simulated: save it with \`helm pull --untar\`.`,
    );
  const given = valuesOf(flags, reader, stdin);
  return (revision, current) => {
    if (current && !current.record && !flags.isOn('reset-values'))
      release.client.warn('The values of the revision that runs are not known, so none is reused.');
    const values = withReused(given, flags, current?.record);
    const { omissions, ...rendered } = charts.render({
      name: reader.files.sourceOf(folder),
      line,
      folder,
      cluster,
      ...values,
      release: { ...release.id, revision, isUpgrade: current !== undefined },
      skipsCrds: flags.isOn('skip-crds'),
    });
    for (const omission of omissions) release.client.warn(omission);
    return { ...rendered, values: values.values };
  };
}

function optionsOf(flags: Flags, major: HelmMajor): HelmOptions {
  const wait = flags.text('wait') ?? 'false';
  const isStrategy = wait !== 'true' && wait !== 'false';
  const newer = isStrategy ? `wait=${wait}` : HELM_4_FLAGS.find((name) => flags.has(name));
  if (major === 3 && newer) throw new CommandError(`${code(`--${newer}`)} needs Helm 4, and Helm 3 is played.`);
  const replaces = flags.isOn('force') || flags.isOn('force-replace');
  const forcesConflicts = flags.isOn('force-conflicts');
  if (replaces && forcesConflicts)
    throw new CommandError('`--force-conflicts` and `--force-replace` exclude each other.');
  const rollsBackOnFailure = flags.isOn('atomic') || flags.isOn('rollback-on-failure');
  const waits = rollsBackOnFailure || (wait !== 'false' && wait !== 'hookOnly');
  const cascade = flags.text('cascade');
  return {
    replaces,
    forcesConflicts,
    rollsBackOnFailure,
    timeoutMs: Math.max(0, flags.durationMs('timeout') ?? TIMEOUT_MS),
    wait: !waits ? undefined : major === 3 || wait === 'legacy' ? 'legacy' : 'watcher',
    waitsForJobs: flags.isOn('wait-for-jobs'),
    skipsHooks: flags.isOn('no-hooks'),
    skipsCrds: flags.isOn('skip-crds'),
    isServerSide: (flags.text('server-side') ?? 'auto') === 'auto' ? undefined : flags.isOn('server-side'),
    takesOwnership: flags.isOn('take-ownership'),
    cleansUpOnFailure: flags.isOn('cleanup-on-fail'),
    createsNamespace: flags.isOn('create-namespace'),
    reusesName: flags.isOn('replace'),
    keepsHistory: flags.isOn('keep-history'),
    historyMax: flags.integer('history-max') ?? HISTORY_MAX,
    propagation: cascade === 'foreground' ? 'Foreground' : cascade === 'orphan' ? 'Orphan' : 'Background',
    isDryRun: !['none', 'false'].includes(flags.text('dry-run') ?? 'none'),
  };
}
