import { timelineOf } from '../analysis/timeline';
import type { Note } from '../cluster/journal/journal';
import { ensure, memoize, sum } from '../kube/collections';
import type { Origin } from '../kube/origin';
import type { ConfigMap, Secret } from '../kube/types';
import type { Files, Run, Scenario } from '../kubectl';
import { decode, Source, type Span } from '../manifest';
import { htmlOf } from '../server/preview/html';
import { nameOf } from '../workspace/io/paths';
import { UsageError } from './main-io';

/** About 19,000 new pods, and a page of 25 MB. */
const VERSIONS_MAX = 100_000;
const VARIABLES_MAX = 250_000;
/** Finding a field's line takes a slow parse of its document. Past this much text, a document's first line stands in. */
const PARSED_LENGTH_MAX = 512 * 1024;

/** The preview's timeline as one page. `files` reads the sources that the run's origins name. */
export function format(run: Run, scenario: Scenario, files: Files): string[] {
  const keepTo = (limit: number, amount: number, what: string): void => {
    if (amount <= limit) return;
    const excess = `the run has ${amount.toLocaleString('en-US')} ${what}, and the limit of \`-o html\` is ${limit.toLocaleString('en-US')}`;
    throw new UsageError(`${scenario.source}: ${excess}. Use \`-o json\`, or play a part of it.`);
  };
  keepTo(VERSIONS_MAX, run.start.length + sum(run.steps, ({ changes }) => changes.length), 'versions of objects');
  keepTo(
    VARIABLES_MAX,
    sum(run.steps, ({ notes }) => sum(notes, variablesIn)),
    'variables in its containers',
  );
  return [htmlOf(timelineOf(run, { title: nameOf(scenario.source), labelOf: labellerOf(scenario, files) }))];
}

/** The page lists the environment of each start of a container. */
function variablesIn(note: Note): number {
  if (note.type !== 'incident' || note.incident.reason !== 'container-started') return 0;
  const {
    container: { env = [], envFrom = [] },
    configs,
  } = note.incident.launch;
  const isReadWhole = (name: string): boolean =>
    envFrom.some((from) => (from.configMapRef ?? from.secretRef)?.name === name);
  return env.length + sum(configs, ({ name, object }) => (object && isReadWhole(name) ? keysIn(object) : 0));
}

const keysIn = memoize(({ data = {} }: ConfigMap | Secret) => Object.keys(data).length);

function labellerOf({ source: file, statements }: Scenario, files: Files): (origin: Origin) => string {
  const heredocs = new Map(statements.map(({ heredoc }) => [heredoc?.source, heredoc]));
  const sources = new Map<string, Source>();
  const read = (id: string): Source => {
    const contents = files.read(id);
    return new Source(id, heredocs.get(id)?.text ?? (contents && 'bytes' in contents ? decode(contents.bytes) : ''));
  };
  const parsed = new Set<Span>();
  let room = PARSED_LENGTH_MAX;
  return (origin) => {
    const source = ensure(sources, origin.source, read);
    const section = source.sections[origin.document];
    if (!section) return nameOf(source.id);
    if (room > 0 && !parsed.has(section)) {
      parsed.add(section);
      room -= section.end - section.start;
    }
    const { start } = parsed.has(section) ? source.rangeOf(origin) : source.lines.rangeOf(section);
    const heredoc = heredocs.get(source.id);
    return `${nameOf(heredoc ? file : source.id)}:${start.line + (heredoc?.line ?? 1)}`;
  };
}
