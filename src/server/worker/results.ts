import { groupBy } from '../../kube/collections';
import { distinct, type Diagnostic, type SetResult } from '../../workspace';
import { pathOf } from './convert';
import type { Desk } from './desk';
import type { Annotations, Results } from './messages';
import { annotateScenario, failuresOf } from './scenario';
import { subjectOf } from './subject';

const keyOf = ({ file, rule, range: { start } }: Diagnostic): string =>
  `${file} ${rule} ${start.line} ${start.character}`;

/** Runs the active set of each open document, and each open scenario. */
export function runAll(desk: Desk): Results {
  const { workspace, convert, buffers } = desk;
  const annotations = new Map<string, Annotations>();
  const sets = new Set<SetResult>();
  const failures: Diagnostic[] = [];
  for (const { uri, version, isScenario } of buffers.values()) {
    const file = pathOf(uri);
    if (isScenario) {
      const played = workspace.playScenario(file);
      if (played) failures.push(...failuresOf(file, played));
      annotations.set(uri, { version, ...annotateScenario(played) });
      continue;
    }
    const result = desk.resultFor(uri);
    if (result) sets.add(result);
    annotations.set(uri, { version, subject: subjectOf(workspace, file, result) });
  }

  const fromSets = [...sets].flatMap(({ diagnostics }) => diagnostics);
  const all = distinct([...(buffers.size > 0 ? workspace.diagnostics() : []), ...fromSets, ...failures]);
  const marks = [...groupBy(all, ({ file }) => convert.uri(file))].map(([uri, diagnostics]) => {
    const buffer = buffers.get(uri);
    const instant = new Set(buffer ? desk.check(buffer).map(keyOf) : []);
    return [uri, diagnostics.map((each) => ({ ...convert.mark(each), instant: instant.has(keyOf(each)) }))] as const;
  });
  return { marks: new Map(marks), annotations };
}
