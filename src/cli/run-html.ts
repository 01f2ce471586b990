import { ensure } from '../kube/collections';
import type { Origin } from '../kube/origin';
import type { Files, Run, Scenario } from '../kubectl';
import { decode, Source } from '../manifest';
import { htmlOfRun } from '../server/preview/html';
import { nameOf } from '../workspace/io/paths';

/** The preview's timeline as one page. `files` reads the sources that the run's origins name. */
export function format(run: Run, scenario: Scenario, files: Files): string[] {
  const sources = new Map<string, Source>();
  const labelOf = (origin: Origin): string => {
    const heredoc = scenario.statements.find((each) => each.heredoc?.source === origin.source)?.heredoc;
    const source = ensure(sources, origin.source, (id) => {
      const contents = files.read(id);
      return new Source(id, heredoc?.text ?? (contents && 'bytes' in contents ? decode(contents.bytes) : ''));
    });
    const line = source.rangeOf(origin).start.line + (heredoc?.line ?? 1);
    return `${nameOf(heredoc ? scenario.source : source.id)}${source.text && `:${line}`}`;
  };
  return [htmlOfRun(run, { title: nameOf(scenario.source), labelOf })];
}
