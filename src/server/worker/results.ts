import { mayHaveFix } from '../../analysis/editing';
import { groupBy } from '../../kube/collections';
import { Cancelled, distinct, type Diagnostic, type SetResult } from '../../workspace';
import { annotate } from './annotations';
import { pathOf } from './convert';
import type { Desk } from './desk';
import type { Annotations, Mark, OpenText, Results } from './messages';
import { annotateScenario, failuresOf } from './scenario';
import { subjectOf } from './subject';

const keyOf = ({ rule, range: { start } }: Diagnostic): string => `${rule} ${start.line} ${start.character}`;

/** Runs the active set of each open document, and each open scenario. A fault costs only one document's annotations. */
export function runAll(desk: Desk): Results {
  const { workspace, convert, buffers } = desk;
  const sets = new Set<SetResult>();
  const failures: Diagnostic[] = [];

  function run({ uri, isScenario }: OpenText): Omit<Annotations, 'version'> {
    const file = pathOf(uri);
    if (isScenario) {
      const played = workspace.playScenario(file);
      if (played) failures.push(...failuresOf(file, played));
      return annotateScenario(played);
    }
    const result = desk.resultFor(uri);
    if (result) sets.add(result);
    return { subject: subjectOf(workspace, file, result), ...(result && annotate(result, file, convert)) };
  }

  const annotations = new Map<string, Annotations>();
  for (const buffer of buffers.values()) {
    const { uri, version } = buffer;
    desk.checkpoint();
    try {
      annotations.set(uri, { version, ...run(buffer) });
    } catch (error) {
      if (error instanceof Cancelled) throw error;
      annotations.set(uri, {
        version,
        subject: { type: 'failed', reason: `This is a fault in Drydock: ${String(error)}` },
      });
    }
  }
  return {
    annotations,
    marks: marksOf(desk, [...sets], buffers.size > 0 ? [...workspace.diagnostics(), ...failures] : []),
  };
}

function marksOf(desk: Desk, sets: readonly SetResult[], others: readonly Diagnostic[]): Map<string, Mark[]> {
  const { convert, buffers } = desk;
  const provable = new Set(
    sets.flatMap(({ simulation, diagnostics }) =>
      diagnostics.filter(({ finding }) => simulation && finding && mayHaveFix(simulation, finding)),
    ),
  );
  const all = distinct([...sets.flatMap(({ diagnostics }) => diagnostics), ...others]);
  const marks = new Map<string, Mark[]>();
  for (const [uri, diagnostics] of groupBy(all, ({ file }) => convert.uri(file))) {
    const buffer = buffers.get(uri);
    const alone = new Set(buffer ? desk.check(buffer).map(keyOf) : []);
    const markOf = (each: Diagnostic): Mark => {
      const instant = alone.has(keyOf(each));
      return {
        diagnostic: convert.mark(each).diagnostic,
        instant,
        mayHaveFix: provable.has(each) || (!instant && each.fix !== undefined),
      };
    };
    marks.set(uri, diagnostics.map(markOf));
  }
  return marks;
}
