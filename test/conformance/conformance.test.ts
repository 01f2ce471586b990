import { readdirSync, readFileSync, statSync } from 'node:fs';
import { dirname, join, relative, sep } from 'node:path';
import { expect, test } from 'vitest';
import { format } from '../../src/cli/run-json';
import { ensure } from '../../src/base/collections';
import { Cluster } from '../../src/cluster';
import { releaseNamed } from '../../src/kube';
import { parseScenario, playScenario } from '../../src/scenario';
import { normalize, scenarioFiles } from '../../src/workspace';
import { hostWithHelm } from '../support/helm';
import { play } from '../support/play';
import { factsOf } from './facts';
import { casesIn, departures } from './recording';
import { readScript } from './script';

const CASES = join(import.meta.dirname, 'cases');
const folders = new Map<string, Record<string, Uint8Array>>();

function filesUnder(folder: string) {
  const names = readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter((name) =>
    statSync(join(folder, name)).isFile(),
  );
  return Object.fromEntries(names.map((name) => [name.replaceAll(sep, '/'), readFileSync(join(folder, name))]));
}

test.for(casesIn(CASES).map((file) => relative(CASES, file)))(
  '%s plays as on real Kubernetes',
  { timeout: 60_000 },
  (name, { skip }) => {
    const file = join(CASES, name);
    const text = readFileSync(file, 'utf8');
    const script = readScript(text);
    const host = script.helm && (hostWithHelm(script.helm) ?? skip(`Helm ${script.helm} is not installed.`));
    const release = releaseNamed(script.kubernetes);
    const run = host
      ? playScenario(
          parseScenario(text),
          scenarioFiles(host, normalize(dirname(file))),
          Cluster.create({ exact: true, release }),
        )
      : play(text, ensure(folders, dirname(file), filesUnder), { release });
    const printed = JSON.parse([...format(run)].join(''));
    expect(departures(file, factsOf(printed, script))).toEqual([]);
  },
);
