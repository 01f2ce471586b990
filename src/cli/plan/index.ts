import { appendFileSync } from 'node:fs';
import { code } from '../../base';
import { nodeHost, planTargets, repositoryAround } from '../../workspace';
import { parseFlags, print, UsageError } from '../io';
import { withProgress } from '../progress';
import { github } from '../report/github';
import type { Format } from '../report/report';
import { CHECK_FLAGS, requestOf } from '../request';
import { headlineOf } from './digest';
import { markdown } from './markdown';
import { json, type Plan, planFrom } from './plan';
import { text } from './text';

const FORMATS = new Map<string, Format<Plan>>([
  ['text', { write: text, pathsFrom: 'working directory' }],
  ['json', { write: json, pathsFrom: 'working directory' }],
  ['markdown', { write: markdown, pathsFrom: 'repository' }],
  ['github', { write: annotations, pathsFrom: 'repository' }],
]);

function annotations(plan: Plan): Iterable<string> {
  const { report, uncovered } = plan;
  return github({ ...report, entries: [...report.entries, ...uncovered.entries] }, `Plan: ${headlineOf(plan)}`);
}

export async function main(args: string[]): Promise<number> {
  const flags = parseFlags(args, { ...CHECK_FLAGS, summary: { type: 'string' } });
  const { options, format, statusOf } = await requestOf(flags, FORMATS);
  const planned = withProgress((progress) => planTargets({ ...options, progress }));
  const top = repositoryAround(nodeHost, options.folder) ?? options.folder;
  await print(format.write(planFrom(planned, format.pathsFrom === 'repository' ? top : options.folder)));
  if (flags.values.summary !== undefined) append(flags.values.summary, markdown(planFrom(planned, top)).join(''));
  const { checked, old } = planned;
  return statusOf(
    checked,
    checked.diagnostics.filter((each) => !old.has(each)),
  );
}

function append(file: string, summary: string): void {
  try {
    appendFileSync(file, summary);
  } catch (error) {
    throw new UsageError(`${code(file)} cannot be written: ${error instanceof Error ? error.message : String(error)}`);
  }
}
