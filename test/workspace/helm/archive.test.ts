import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { memoryWorkspace } from '../../support/memory-host';
import { chartFiles } from '../../support/servers';
import { findings } from '../support';

/** Gzip streams may be joined, so a large one is quick to make. A tar of zeros is empty. */
const unpackingTo = (megabytes: number) => Buffer.concat(Array(megabytes).fill(gzipSync(new Uint8Array(1 << 20))));

test.each([
  [[40, 40], 'not-rendered'],
  [[60, 60], 'input-limit'],
  [[101], 'input-limit'],
])('packed subcharts of %j MB share one limit', (sizes, rule) => {
  const { host, workspace } = memoryWorkspace(chartFiles('shop', '1.0.0'));
  for (const [i, size] of sizes.entries()) host.files.set(`/repo/charts/part${i}-1.0.0.tgz`, unpackingTo(size));
  expect(findings(workspace)).toEqual([`Chart.yaml:1 warning ${rule}`]);
  expect(host.commands.some(({ program }) => program === 'helm')).toBe(rule !== 'input-limit');
});
