import { checkTargets, nodeHost, repositoryAround } from '../workspace';
import { parseFlags, print } from './io';
import { withProgress } from './progress';
import { FORMATS } from './report';
import { reportOf } from './report/report';
import { CHECK_FLAGS, requestOf } from './request';

export async function main(args: string[]): Promise<number> {
  const { options, format, statusOf } = await requestOf(parseFlags(args, CHECK_FLAGS), FORMATS);
  const checked = withProgress((progress) => checkTargets({ ...options, progress }));
  const top = format.pathsFrom === 'repository' ? repositoryAround(nodeHost, options.folder) : undefined;
  await print(format.write(reportOf(checked, top ?? options.folder)));
  return statusOf(checked, checked.diagnostics);
}
