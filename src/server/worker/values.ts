// A chart may have thousands of keys, so these are worked out for one position when the editor asks.
import type { Location, Position } from 'vscode-languageserver-protocol';
import { hoverOnKey, inlineKeyAt, inOwnFiles, keysReadAt, readsOfKeyAt } from '../../workspace';
import { pathOf } from '../uris';
import type { OpenText, RangeText } from './messages';
import type { WorkerState } from './state';

/** The chart for whose values the file has a key at this position: as a values file, or inline in a deployer. */
function keyAt(state: WorkerState, buffer: OpenText, position: Position) {
  const { workspace } = state;
  const [file, written] = [pathOf(buffer.uri), state.parse(buffer)];
  const charts = workspace.editor.setsToCheck(file).filter(({ type }) => type === 'helm');
  for (const set of charts) {
    const key = inlineKeyAt(set, written, position);
    const values = key && workspace.valuesOf(set);
    if (key && values) return { set, values, ...key };
  }
  const set = workspace.editor.activeSet(file);
  const values = set && workspace.valuesOf(set);
  return set && values?.scopesOf(file).length
    ? { set, values, source: written, position, range: undefined }
    : undefined;
}

export function valueHover(state: WorkerState, buffer: OpenText, position: Position): RangeText | null {
  const key = keyAt(state, buffer, position);
  const hover = key && hoverOnKey(key.values, state.workspace.check(key.set).assignments(), key.source, key.position);
  return hover ? { range: key.range ?? hover.range, text: hover.markdown } : null;
}

/** From `.Values.x` to the key, or from a key to where it is read. */
export function valueLinks(state: WorkerState, buffer: OpenText, position: Position): Location[] {
  const { workspace, convert } = state;
  const file = pathOf(buffer.uri);
  const key = keyAt(state, buffer, position);
  if (key) return readsOfKeyAt(key.values, key.source, key.position).map((target) => convert.location(target));
  const set = workspace.editor.activeSet(file);
  const values = set && workspace.valuesOf(set);
  const targets = values ? keysReadAt(values, file, position) : [];
  return targets.map((target) => convert.location(inOwnFiles(set?.workdir, target)));
}
