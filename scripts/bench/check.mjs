// `drydock check` as a whole process.
import { join } from 'node:path';
import { CLI, ms, runNode, sideBySide, times } from './measure.mjs';
import { writeApplications, writeLargeFiles } from './workspaces.mjs';

const REPORT_MEMORY = 'data:text/javascript,process.on("exit",()=>console.error(process.resourceUsage().maxRSS))';

export const parseProcess = (folder) => () => runNode([join(import.meta.dirname, 'parse.mjs'), folder], /objects/);
export const checkProcess =
  (folder, ...flags) =>
  () =>
    runNode([...flags, CLI, 'check'], /service-selects-nothing/, { cwd: folder });

export async function* measure(scratch) {
  const small = writeApplications(join(scratch, '1000'), 1000).folder;
  const large = writeApplications(join(scratch, '10000'), 10_000).folder;
  const long = writeLargeFiles(join(scratch, 'long')).folder;
  const [check, parse] = await sideBySide(9, [checkProcess(small), parseProcess(small)]);
  yield ['`check`, 1,000 objects', `${ms(check)}, ${times(check, parse)} parsing (${ms(parse)})`];

  const [checkLarge] = await sideBySide(3, [checkProcess(large)]);
  const megabytes = Math.round(Number(checkProcess(large, '--import', REPORT_MEMORY)()) / 1024);
  yield [
    '`check`, 10,000 objects',
    `${ms(checkLarge)}, ${times(checkLarge, check)} the time of 1,000, in ${megabytes} MB`,
  ];

  const [checkLong, parseLong] = await sideBySide(5, [checkProcess(long), parseProcess(long)]);
  yield [
    '`check`, 5 MB of definitions and dashboards',
    `${ms(checkLong)}, ${times(checkLong, parseLong)} parsing (${ms(parseLong)})`,
  ];
}
