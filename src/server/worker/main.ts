// Every worker runs this program. Which job one has follows from the requests that it is sent.
import { parentPort } from 'node:worker_threads';
import { type CancellationToken, LSPErrorCodes, type RequestType, ResponseError } from 'vscode-languageserver-protocol';
import { Cancelled } from '../../base';
import { Downloader, nodeHost, requireReplaceable, saveSnapshot, Snapshots, WorkspaceError } from '../../workspace';
import { Previews } from '../preview';
import { isScenarioFile } from '../relevance';
import { pathOf } from '../uris';
import { complete } from './completion';
import { connect } from './connect';
import { Converter } from './convert';
import { summarize } from './file-summary';
import { fixesIn, pace, paceOffers, rewritesAt } from './fixes';
import * as Messages from './messages';
import { runAll } from './results';
import { annotateScenario, expectationsOf } from './scenario';
import { completeScenario } from './scenario-completion';
import { WorkerState } from './state';
import { TextChecker } from './text-checker';
import { valueHover, valueLinks } from './values';

if (!parentPort) throw new Error('This program is a worker of the language server.');
const connection = connect(parentPort);
const checker = new TextChecker();
const state = new WorkerState(() => void connection.sendNotification(Messages.DidNoticeChange));
const previews = new Previews(state);

function serve<P, R>(type: RequestType<P, R, void>, answer: (params: P) => R): void {
  connection.onRequest(type.method, (params: P, token: CancellationToken): unknown => {
    state.token = token;
    try {
      state.checkpoint();
      return answer(params);
    } catch (error) {
      throw error instanceof Cancelled ? new ResponseError(LSPErrorCodes.RequestCancelled, 'Cancelled.') : error;
    }
  });
}

function withKubectl<T>(
  { program, trusted, folder }: Messages.KubectlOptions,
  use: (snapshots: Snapshots) => T,
): T | { problem: string } {
  try {
    return use(new Snapshots({ host: nodeHost, trusted, folder, programs: { kubectl: program } }));
  } catch (error) {
    if (error instanceof WorkspaceError) return { problem: error.message };
    throw error;
  }
}

serve(Messages.CheckRequest, ({ buffer, context }) => {
  const convert = new Converter([buffer.uri]);
  return checker.check(buffer, context).map((diagnostic) => convert.marker(diagnostic));
});
serve(Messages.ForgetRequest, ({ uri }) => checker.forget(uri));
serve(Messages.ScenarioCompletionRequest, ({ buffer, position }) => completeScenario(buffer, position));

serve(Messages.ListExpectationsRequest, ({ text }) => expectationsOf(text));

serve(Messages.SyncRequest, (editor) => state.sync(editor));
serve(Messages.RunRequest, () => {
  state.catchUp();
  return runAll(state, {
    context: (uri, context) => void connection.sendNotification(Messages.DidClassify, { uri, context }),
    diagnostics: (runDiagnostics) => void connection.sendNotification(Messages.DidDiagnose, runDiagnostics),
  });
});
serve(Messages.FileSummaryRequest, ({ uri }) =>
  isScenarioFile(uri)
    ? annotateScenario(state.workspace.playScenario(pathOf(uri))).summary
    : summarize(state.workspace, pathOf(uri), state.resultFor(uri)),
);
serve(Messages.FixesRequest, ({ uri, range }) => fixesIn(state, uri, range));
serve(Messages.RewritesRequest, (at) => rewritesAt(state, at));
serve(Messages.CompletionRequest, ({ buffer, position }) => complete(state, buffer, position));
serve(Messages.ValueHoverRequest, ({ buffer, position }) => valueHover(state, buffer, position));
serve(Messages.ValueLinksRequest, ({ buffer, position }) => valueLinks(state, buffer, position));
serve(Messages.PaceOffersRequest, (at) => paceOffers(state, at));
serve(Messages.PaceRequest, (goal) => pace(state, goal));
serve(Messages.PlayRequest, ({ uri }) => {
  const played = state.workspace.playScenario(pathOf(uri));
  return expectationsOf(played?.text ?? '', played?.run);
});

serve(Messages.RemotesRequest, ({ uri }) => {
  const { workspace } = state;
  workspace.invalidate([nodeHost.cacheFolder()]);
  return workspace.remotes.neededBy(uri === undefined ? workspace.sets() : workspace.sets(pathOf(uri)));
});

serve(Messages.PreviewCall, (request) => previews.handle(request));

serve(Messages.ContextRequest, (kubectl) =>
  withKubectl(kubectl, (snapshots) => ({ context: snapshots.currentContext() })),
);
serve(Messages.SnapshotRequest, ({ context, everywhere, file, ...kubectl }) =>
  withKubectl(kubectl, (snapshots) => {
    requireReplaceable(file);
    const namespaces = everywhere ? 'all' : undefined;
    const { text, ...taken } = snapshots.take({ context, namespaces, progress: state.checkpoint });
    saveSnapshot(file, text);
    return taken;
  }),
);

connection.onRequest(Messages.DownloadRequest, async ({ remote, folder, helm }) => ({
  problem: await new Downloader({ host: nodeHost, trusted: true, folder, programs: { helm } }).download(remote),
}));

connection.listen();
