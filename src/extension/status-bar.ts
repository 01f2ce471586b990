import * as vscode from 'vscode';
import {
  type FileStatus,
  type FileSummary,
  SERVER_COMMANDS,
  SIMULATE_APPLY,
  type Unplayed,
  type VersionName,
} from '../protocol';
import { DOCUMENTS, type Server } from './server';
import { withoutIcons } from './quick-pick';

const SHOW_MENU = 'drydock.showMenu';
const UNPLAYED_NAMED_MAX = 5;
const ALTERNATIVES_LISTED_MAX = 5;

const STATES = {
  current: { icon: 'layers', suffix: '', sentence: 'The result is current.' },
  stale: {
    icon: 'history',
    suffix: ' (stale)',
    sentence: 'The result is stale. Save the files, with no syntax error, to simulate again.',
  },
  running: { icon: 'sync~spin', suffix: '', sentence: 'Simulating…' },
};

interface Appearance {
  readonly icon: string;
  readonly text: string;
  readonly tooltip: readonly string[];
}

type Played = Extract<FileSummary, { type: 'set' | 'scenario' }>;

function versionLine({ label, isAssumed }: VersionName): string {
  return isAssumed
    ? `Kubernetes ${label} is assumed. Click to choose your version.`
    : `The cluster has Kubernetes ${label}.`;
}

/** Entries with the same explanation share a line. */
function unplayedLines(all: readonly Unplayed[]): string[] {
  return [...new Set(all.map(({ explanation }) => explanation))].map((shared) => {
    const labels = all.filter(({ explanation }) => explanation === shared).map(({ label }) => label);
    const more = labels.length > UNPLAYED_NAMED_MAX ? ` and ${labels.length - UNPLAYED_NAMED_MAX} more` : '';
    return `Not played: ${labels.slice(0, UNPLAYED_NAMED_MAX).join(', ')}${more}. ${shared}`;
  });
}

function appearanceOf({ state, subject }: FileStatus): Appearance | undefined {
  const { icon, suffix, sentence } = STATES[state];
  const played = (text: string, details: readonly string[], { kubernetes, notPlayed }: Played): Appearance => ({
    icon,
    text: `${text}${kubernetes.isAssumed ? '' : `, Kubernetes ${kubernetes.label}`}${notPlayed.length > 0 ? `, ${notPlayed.length} not played` : ''}${suffix}`,
    tooltip: [...details, versionLine(kubernetes), ...unplayedLines(notPlayed), sentence],
  });
  switch (subject?.type) {
    case 'set': {
      const { set, baseline, details } = subject;
      const text = `${set.label} onto ${baseline}`;
      return played(text, [`Drydock applied ${text}.`, ...details], subject);
    }
    case 'scenario':
      return played('scenario', ['Drydock played this scenario.'], subject);
    case 'skipped':
      return { icon: 'circle-slash', text: 'not played', tooltip: [subject.reason] };
    case 'failed': {
      const text = subject.set?.cluster === undefined ? 'no result' : `no result for ${subject.set.label}`;
      return { icon: state === 'running' ? icon : 'warning', text, tooltip: [subject.reason] };
    }
    case 'unrelated':
      return undefined;
    case undefined:
      return state === 'running' ? { icon, text: 'simulating', tooltip: [sentence] } : undefined;
  }
}

/** A chart or an overlay may read a file of any language, whose unsaved edits the server does not hear of. */
async function statusOf(server: Server, document: vscode.TextDocument): Promise<FileStatus | undefined> {
  if (vscode.languages.match(DOCUMENTS, document) > 0) return server.status(document.uri);
  if (document.uri.scheme !== 'file') return undefined;
  const status = await server.status(document.uri);
  return document.isDirty && status.state === 'current' ? { ...status, state: 'stale' } : status;
}

async function showMenu(uri: vscode.Uri, subject: FileSummary | undefined): Promise<void> {
  const entry = (label: string, description: string, command: string, ...args: string[]) => ({
    label,
    description: withoutIcons(description),
    run: () => vscode.commands.executeCommand(command, uri, ...args),
  });
  const entries = [entry('$(play-circle) Simulate Apply', 'Open the timeline', SIMULATE_APPLY)];
  const alternatives = (subject && 'alternatives' in subject ? subject.alternatives : undefined) ?? [];
  const isLong = alternatives.length > ALTERNATIVES_LISTED_MAX;
  if (isLong) {
    const description = `${alternatives.length} other sets have this file`;
    entries.push(entry('$(layers) Switch Apply Set…', description, SERVER_COMMANDS.switchApplySet));
  }
  for (const { id, label } of isLong ? [] : alternatives)
    entries.push(
      entry(
        `$(layers) Switch to ${withoutIcons(label)}`,
        'another set with this file',
        SERVER_COMMANDS.switchApplySet,
        id,
      ),
    );
  const kubernetes = subject && 'kubernetes' in subject ? subject.kubernetes : undefined;
  const now = kubernetes ? `now ${kubernetes.label}${kubernetes.isAssumed ? ', assumed' : ''}` : '';
  entries.push(entry('$(versions) Switch Kubernetes Version…', now, SERVER_COMMANDS.switchVersion));
  if (subject?.type === 'set') {
    entries.push(entry('$(git-compare) Switch Baseline…', `now ${subject.baseline}`, SERVER_COMMANDS.switchBaseline));
    if (vscode.workspace.isTrusted)
      entries.push(
        entry('$(device-camera) Take Snapshot of Cluster…', 'with your kubectl', SERVER_COMMANDS.takeSnapshot),
      );
  }
  await (await vscode.window.showQuickPick(entries, { title: 'Drydock' }))?.run();
}

/** Says what was simulated onto what, for the file in the active editor, and whether the result is current. */
export function registerStatusBar(context: vscode.ExtensionContext, server: Server): void {
  const item = vscode.window.createStatusBarItem('drydock.status', vscode.StatusBarAlignment.Left);
  item.name = 'Drydock';
  let latest = 0;

  async function update(): Promise<void> {
    const turn = ++latest;
    // With the preview in focus there is no active text editor, so the file beside it is used.
    const document = (vscode.window.activeTextEditor ?? vscode.window.visibleTextEditors[0])?.document;
    // A server that is restarting says when it is back.
    const status = document && (await statusOf(server, document).catch(() => undefined));
    if (turn !== latest) return;

    const appearance = status && appearanceOf(status);
    await vscode.commands.executeCommand('setContext', 'drydock.simulated', status?.subject?.type === 'set');
    if (!appearance) {
      item.hide();
      return;
    }
    item.text = `$(${appearance.icon}) Drydock: ${withoutIcons(appearance.text)}`;
    item.tooltip = appearance.tooltip.join('\n');
    item.accessibilityInformation = { label: appearance.tooltip.join(' '), role: 'button' };
    item.command = { title: 'Drydock', command: SHOW_MENU, arguments: [document.uri, status.subject] };
    item.show();
  }

  context.subscriptions.push(
    item,
    vscode.commands.registerCommand(SHOW_MENU, showMenu),
    vscode.window.onDidChangeActiveTextEditor(update),
    vscode.window.tabGroups.onDidChangeTabs(update),
    server.onDidChangeStatus(update),
  );
  void update();
}
