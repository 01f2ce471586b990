// The language features. Most read what the last run prepared, so they are answered even during the next.
import {
  CodeActionKind,
  type CancellationToken,
  type CodeAction,
  type CodeActionParams,
  type Command,
  type Connection,
  type TextDocumentPositionParams,
} from 'vscode-languageserver/node';
import { firstOfEach } from '../base';
import { ExpectationsRequest, SERVER_COMMANDS, SIMULATE_APPLY, StatusRequest } from '../protocol';
import type { Session } from './session';
import { overlaps, type Ranged } from './shift';
import {
  CompletionRequest,
  FixesRequest,
  ListExpectationsRequest,
  PlayRequest,
  PreviewCall,
  RewritesRequest,
  ScenarioCompletionRequest,
  ValueHoverRequest,
  ValueLinksRequest,
  type Annotations,
} from './worker/messages';

type Selector<T> = (annotations: Annotations) => readonly T[] | undefined;

async function all<T extends Ranged>(session: Session, uri: string, pick: Selector<T>): Promise<T[]> {
  const annotations = await session.annotationsOf(uri);
  const edits = session.editsSinceRun(uri);
  return (annotations && pick(annotations))?.flatMap((item) => edits.shift(item) ?? []) ?? [];
}

async function under<T extends Ranged>(
  session: Session,
  { textDocument: { uri }, position }: TextDocumentPositionParams,
  pick: Selector<T>,
): Promise<T[]> {
  const annotations = await session.annotationsOf(uri);
  return session.editsSinceRun(uri).at(position, (annotations && pick(annotations)) ?? []);
}

async function codeActions(
  session: Session,
  { textDocument: { uri }, range, context }: CodeActionParams,
  token: CancellationToken,
): Promise<CodeAction[]> {
  const rollouts = await all(session, uri, ({ rollouts }) => rollouts);
  const isHere = ({ diagnostic }: { diagnostic: Ranged }): boolean => overlaps(diagnostic.range, range);
  const instant = (await session.diagnostics.check(uri)).filter(isHere);
  const fixes = instant.flatMap(({ fix, diagnostic }) => (fix ? { ...fix, diagnostic } : []));

  if (session.diagnostics.mayHaveFix(uri, isHere)) {
    session.sync();
    const proved = await session.ask(FixesRequest, { uri, range }, token);
    fixes.push(...proved.filter(({ title }) => !fixes.some((known) => known.title === title)));
  }

  const actions: CodeAction[] = fixes.map(({ title, edit, diagnostic }) => ({
    title,
    edit,
    kind: CodeActionKind.QuickFix,
    diagnostics: [diagnostic],
    isPreferred: fixes.length === 1,
  }));
  const isOnLine = (each: Ranged): boolean =>
    each.range.start.line <= range.end.line && range.start.line <= each.range.end.line;
  if ((await all(session, uri, ({ unfetched }) => unfetched)).some(isOnLine)) {
    const title = 'Fetch remote charts and bases…';
    const command = { title, command: SERVER_COMMANDS.fetch, arguments: [uri, 'file'] };
    actions.push({ title, command, kind: CodeActionKind.QuickFix });
  }
  const rewrite = (await all(session, uri, ({ rewrites }) => rewrites)).find(isOnLine);
  if (rewrite) {
    session.sync();
    const proved = await session.ask(RewritesRequest, { uri, position: rewrite.range.start }, token);
    actions.push(...proved.map((fix) => ({ ...fix, kind: CodeActionKind.RefactorRewrite })));
  }
  const rollout = rollouts.find(isOnLine);
  if (rollout) {
    const title = 'Keep terminating pods to at most N…';
    const command = { title, command: SERVER_COMMANDS.limitTerminating, arguments: [uri, rollout.range.start] };
    actions.push({ title, command, kind: CodeActionKind.RefactorRewrite });
  }
  return actions.filter(({ kind }) => context.only?.some((wanted) => kind?.startsWith(wanted)) ?? true);
}

/** For a client without code action literals. Each command makes the server send `workspace/applyEdit`. */
function asCommands({ client, documents }: Session, uri: string, actions: readonly CodeAction[]): Command[] {
  if (!client.capabilities.workspace?.applyEdit) return [];
  const revision = documents.get(uri)?.revision;
  return actions.map(
    ({ title, edit, command }) =>
      command ?? { title, command: SERVER_COMMANDS.applyFix, arguments: [uri, edit, revision] },
  );
}

export function serveFeatures(connection: Connection, session: Session): void {
  const { client, documents } = session;

  const inChart = async ({ textDocument: { uri }, position }: TextDocumentPositionParams) => {
    const buffer = (await session.annotationsOf(uri))?.isInChart ? documents.get(uri)?.buffer : undefined;
    return buffer && { buffer, position };
  };

  connection.onHover(async (params, token) => {
    const prepared = await under(session, params, ({ hovers }) => hovers);
    const at = prepared.length === 0 ? await inChart(params) : undefined;
    const ofValue = at && (await session.ask(ValueHoverRequest, at, token));
    const hovers = ofValue ? [ofValue] : prepared;
    const value = [...new Set(hovers.map(({ text }) => text))].join('\n\n---\n\n');
    return hovers[0] ? { range: hovers[0].range, contents: client.hoverOf(value) } : null;
  });

  const follow = async (params: TextDocumentPositionParams, which: 'definitions' | 'references') => {
    const at = await inChart(params);
    if (at) session.sync();
    const ofValue = at ? await session.ask(ValueLinksRequest, at) : [];
    if (ofValue.length > 0) return ofValue;
    const targets = (await under(session, params, (annotations) => annotations[which])).flatMap((link) => link.targets);
    // A deployer's reference is known both to its set's run and to its cluster.
    return firstOfEach(targets, (target) => JSON.stringify([target.uri, target.range.start])).map(
      (target) => session.editsSinceRun(target.uri).shift(target) ?? target,
    );
  };
  connection.onDefinition((params) => follow(params, 'definitions'));
  connection.onReferences((params) => follow(params, 'references'));

  connection.onDocumentLinks(async ({ textDocument: { uri } }) =>
    (await all(session, uri, ({ paths }) => paths)).map(({ range, targets }) => ({ range, target: targets[0]?.uri })),
  );

  connection.onCodeLens(async ({ textDocument: { uri } }) => {
    const lenses = client.settings.codeLens ? await all(session, uri, ({ lenses }) => lenses) : [];
    // Without the preview, a lens is only a label.
    const command = client.options.companion ? SIMULATE_APPLY : '';
    return lenses.map(({ range, text, set }) => ({
      range,
      command: { title: text, command, arguments: [uri, range.start, ...(set === undefined ? [] : [set])] },
    }));
  });

  connection.languages.inlayHint.on(async ({ textDocument: { uri }, range }) =>
    (await all(session, uri, ({ inlays }) => inlays))
      .filter((inlay) => overlaps(inlay.range, range))
      .map((inlay) => ({ position: inlay.range.end, label: inlay.text, paddingLeft: true })),
  );

  connection.onCompletion(async ({ textDocument: { uri }, position }, token) => {
    const summary = (await session.annotationsOf(uri))?.summary;
    const buffer = documents.get(uri)?.buffer;
    if (buffer?.isScenario) return session.diagnostics.checker.request(ScenarioCompletionRequest, { buffer, position });
    return buffer && summary?.type === 'set' ? session.ask(CompletionRequest, { buffer, position }, token) : [];
  });

  connection.onCodeAction(async (params, token) => {
    const actions = await codeActions(session, params, token);
    return client.takesCodeActions ? actions : asCommands(session, params.textDocument.uri, actions);
  });
  connection.onRequest(StatusRequest, ({ uri }) => session.statusOf(uri));
  connection.onRequest(PreviewCall, (request) => session.ask(PreviewCall, request));
  connection.onRequest(ExpectationsRequest, ({ uri, play }) => {
    if (!play) return session.diagnostics.checker.request(ListExpectationsRequest, { text: session.textOf(uri) });
    session.sync();
    return session.ask(PlayRequest, { uri });
  });
}
