import { expect, test } from 'vitest';
import { Cancelled, checkTargets, Workspace } from '../../../src/workspace';
import { Pending } from '../../../src/workspace/io/pending';
import { brief } from '../../support/folder';
import { block } from '../../support/manifests';
import { MemoryHost } from '../../support/memory-host';
import { application, kustomization } from '../gitops/objects';

const NAMES = Array.from({ length: 40 }, (_, i) => `app${i}`);
const each = (file: string, text: string) => Object.fromEntries(NAMES.map((name) => [`/repo/${name}/${file}`, text]));
const OVERLAYS = { ...each('kustomization.yaml', 'resources: [a.yaml]'), ...each('a.yaml', block.configMap('a')) };
const CHARTS = each('Chart.yaml', 'apiVersion: v2\nname: app\nversion: 1.0.0\n');
const LAYOUTS = {
  charts: CHARTS,
  kustomizations: OVERLAYS,
  Flux: { ...OVERLAYS, '/repo/cluster/all.yaml': NAMES.map((name) => kustomization(name)).join('') },
  'Argo CD': { ...CHARTS, '/repo/cluster/all.yaml': NAMES.map((name) => application(name)).join('') },
};

/** It counts the renders that have been started and not yet collected. Each gives an object with a name that is refused. */
function counting(files: Record<string, string>, parallelism: number) {
  const render = ({ args }) => ({ stdout: block.configMap(`A${/app\d+/.exec(args.join(' '))?.[0]}`) });
  const host = Object.assign(new MemoryHost(files, { helm: render, kustomize: render }), { parallelism });
  const [start, counts] = [host.start.bind(host), { started: 0, open: 0, most: 0 }];
  host.start = (command) => {
    if (!['template', 'build'].includes(command.args[0])) return start(command);
    counts.started++;
    counts.most = Math.max(counts.most, ++counts.open);
    return new Pending({ wait: () => start(command).result(), close: () => counts.open-- });
  };
  return { host, counts };
}

test.each(Object.entries(LAYOUTS))('%s are rendered once each, a few at a time', (_, files) => {
  const [alone, together] = [0, 2].map((parallelism) => {
    const { host, counts } = counting(files, parallelism);
    const { diagnostics, sets } = checkTargets({ host, folder: '/repo', targets: [] });
    return { counts, sets, found: diagnostics.map(({ file, message }) => `${file} ${message}`) };
  });
  for (const { counts } of [alone, together]) expect(counts).toMatchObject({ started: NAMES.length, open: 0 });
  // A check looks ahead, and so does the cluster of the set that it plays.
  expect(together.counts.most).toBeGreaterThanOrEqual(13);
  expect(together.counts.most).toBeLessThanOrEqual(26);
  expect(alone.found).toHaveLength(NAMES.length);
  expect([together.found, together.sets]).toEqual([alone.found, alone.sets]);
});

test.each(['Flux', 'Argo CD'])('a cancelled check of %s leaves no render running, and the next is whole', (layout) => {
  const { host, counts } = counting(LAYOUTS[layout], 2);
  let isCancelling = true;
  const checkpoint = () => {
    if (isCancelling && counts.open > 1) throw new Cancelled();
  };
  const workspace = new Workspace({ host, roots: ['/repo'], trusted: true, checkpoint });
  const check = () => brief(workspace.sets().flatMap((set) => workspace.check(set).diagnostics));
  expect(check).toThrow(Cancelled);
  expect(counts.open).toBe(0);
  isCancelling = false;
  expect(check()).toHaveLength(NAMES.length);
});
