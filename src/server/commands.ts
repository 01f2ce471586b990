// The commands that ask the user something. They live in the server, so that every editor has them.
import { Position, WorkspaceEdit, type Connection } from 'vscode-languageserver/node';
import { groupsOf } from '../base';
import { DEFAULT_RELEASE, PLAYED_VERSIONS, releaseNamed, RELEASES } from '../kube';
import { type QuickPickOption, SERVER_COMMANDS, type SetName } from '../protocol';
import { normalize, parseBaseline } from '../workspace';
import { Fetcher } from './fetching';
import type { Session } from './session';
import { SnapshotStore } from './snapshots';
import { PaceOffersRequest, PaceRequest } from './worker/messages';

const BASELINES: readonly QuickPickOption[] = [
  { label: 'Default', description: 'what the settings and .drydockrc say, or else git:HEAD', value: '' },
  { label: 'empty', description: 'a first install' },
  { label: 'git:HEAD', description: 'the last commit' },
  { label: 'git:@{upstream}', description: 'what this branch tracks' },
];

const VERSIONS: readonly QuickPickOption[] = [
  {
    label: 'Default',
    description: `what .drydockrc or the snapshot says, or else ${DEFAULT_RELEASE.version}`,
    value: '',
  },
  ...RELEASES.map(({ label }) => ({ label })).reverse(),
];

class Commands {
  readonly #snapshots: SnapshotStore;

  constructor(private readonly session: Session) {
    this.#snapshots = new SnapshotStore(session.client);
  }

  async switchApplySet(uri: string, given?: string): Promise<void> {
    const [active, ...others] = await this.#setsOf(uri);
    if (!active) return;
    if (others.length === 0) return this.session.client.tell(`This file belongs only to ${active.label}.`);
    const answers = groupsOf([...others, active], ({ cluster }) => cluster)
      .flat()
      .map(({ id, label, cluster }) => ({
        label,
        value: id,
        group: cluster,
        description: id === active.id ? 'active' : undefined,
      }));
    const prompt =
      active.cluster === undefined
        ? 'With which files is this one applied?'
        : 'To which cluster, and by which object, is this file deployed?';
    const set = given ?? (await this.session.client.ask({ title: 'Switch Apply Set', prompt, answers }));
    if (set !== undefined) await this.session.choose({ set });
  }

  async switchBaseline(uri: string, given?: string): Promise<void> {
    const [active] = await this.#setsOf(uri);
    if (!active) return;
    const answer =
      given ??
      (await this.session.client.ask({
        title: `Switch Baseline of ${active.label}`,
        prompt: 'What is it applied onto? Pick one, or type git:REF or the path of a snapshot.',
        answers: [...BASELINES, ...(await this.#snapshots.list(uri))],
        open: true,
      }));
    if (answer === undefined) return;
    const choice = parseBaseline(answer, normalize(this.#snapshots.resolve(uri, '.')));
    if (!choice && answer !== '')
      return this.session.client.warn(`${answer} is not empty, git:REF or the path of a snapshot.`);
    await this.session.choose({ set: active.id, baseline: choice?.type === 'snapshot' ? choice.file : answer });
  }

  async switchVersion(given?: string): Promise<void> {
    const { client } = this.session;
    const prompt = 'On which version is every set of the workspace played?';
    const kubernetes = given ?? (await client.ask({ title: 'Switch Kubernetes Version', prompt, answers: VERSIONS }));
    if (kubernetes === undefined) return;
    if (kubernetes !== '' && !releaseNamed(kubernetes)) return client.warn(`${kubernetes} is not ${PLAYED_VERSIONS}.`);
    await this.session.choose({ kubernetes });
  }

  async takeSnapshot(uri: string): Promise<void> {
    const [active] = await this.#setsOf(uri);
    const baseline = active && (await this.#snapshots.take(uri));
    if (active && baseline !== undefined) await this.session.choose({ set: active.id, baseline }, baseline);
  }

  async limitTerminating(uri: string, position: Position): Promise<void> {
    const { session } = this;
    const { client } = session;
    const title = 'Keep Terminating Pods to at Most N';
    const ask = (step: number, prompt: string, answers: readonly QuickPickOption[]): Promise<string | undefined> =>
      client.ask({ title: `${title} (${step}/3)`, prompt, answers, open: true });

    session.sync();
    const offers = await session.ask(PaceOffersRequest, { uri, position });
    if (offers.problem !== undefined) return client.warn(offers.problem);
    const most = await ask(
      1,
      'How many pods may be terminating at once?',
      ['1', '2', '3', '5'].map((label) => ({ label })),
    );
    const starts = most && (await ask(2, 'How long does a pod take to start?', offers.starts));
    const stops = starts && (await ask(3, 'How long does a pod take to stop?', offers.stops));
    if (!most || !starts || !stops) return;

    session.sync();
    const revision = session.documents.get(uri)?.revision;
    const fix = await client.cancellably('Searching for a pace', (token) =>
      session.ask(PaceRequest, { uri, position, most, starts, stops }, token),
    );
    if (!fix) return;
    if (fix.problem !== undefined) return client.warn(fix.problem);
    if (!(await client.confirm(fix.cost, 'Make the Change'))) return;
    await this.applyFix(uri, fix.edit, revision, fix.title);
  }

  /** `revision` is that of the document when the edit was worked out. */
  async applyFix(uri: string, edit: WorkspaceEdit, revision: unknown, label?: string): Promise<void> {
    const { client, documents } = this.session;
    if (documents.get(uri)?.revision !== revision)
      return client.warn('The file changed meanwhile, so it was left alone.');
    await client.connection.workspace.applyEdit({ label, edit });
  }

  /** The file's sets, the active one first. The user is told if there is none. */
  async #setsOf(uri: string): Promise<SetName[]> {
    await this.session.annotationsOf(uri);
    const { subject } = await this.session.statusOf(uri);
    if (subject && 'set' in subject && subject.set) return [subject.set, ...(subject.alternatives ?? [])];
    await this.session.client.tell('This file is not applied. Open a Kubernetes manifest first.');
    return [];
  }
}

export function serveCommands(connection: Connection, session: Session): void {
  const commands = new Commands(session);
  const fetcher = new Fetcher(session);
  connection.onExecuteCommand(({ command, arguments: args = [] }) => {
    const [uri, argument, revision]: unknown[] = Array.from<unknown>(args);
    if (command === SERVER_COMMANDS.fetch)
      return fetcher.fetch(argument === 'file' && typeof uri === 'string' ? uri : undefined);
    const answer = typeof argument === 'string' ? argument : undefined;
    if (command === SERVER_COMMANDS.switchVersion) return commands.switchVersion(answer);
    if (typeof uri !== 'string') return session.client.tell('Open a Kubernetes manifest first.');
    if (command === SERVER_COMMANDS.switchApplySet) return commands.switchApplySet(uri, answer);
    if (command === SERVER_COMMANDS.switchBaseline) return commands.switchBaseline(uri, answer);
    if (command === SERVER_COMMANDS.takeSnapshot) return commands.takeSnapshot(uri);
    if (command === SERVER_COMMANDS.limitTerminating && Position.is(argument))
      return commands.limitTerminating(uri, argument);
    if (command === SERVER_COMMANDS.applyFix && WorkspaceEdit.is(argument))
      return commands.applyFix(uri, argument, revision);
    return session.client.warn(`Drydock has no command ${command} with these arguments.`);
  });
}
