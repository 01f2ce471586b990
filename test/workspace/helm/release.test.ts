import { expect, test } from 'vitest';
import { nodeHost, Workspace } from '../../../src/workspace';
import { Pending } from '../../../src/workspace/io/pending';
import { folderWith } from '../../support/folder';
import { configMap } from '../../support/manifests';
import { chartAt } from './support';

/** Checks every set with a `helm` that gives these answers. */
function checked(files: Record<string, string>, version: string | undefined, renders = true) {
  const verbs: string[] = [];
  const start = ({ program, args: [verb] }) => {
    if (program === 'helm') verbs.push(verb);
    const text = verb === 'version' ? version : renders && program === 'helm' ? configMap('a') : undefined;
    const ending = text === undefined ? ('timed-out' as const) : ('succeeded' as const);
    return Pending.of({ ending, stdout: new TextEncoder().encode(text), stderr: '' });
  };
  const workspace = new Workspace({ host: { ...nodeHost, start }, roots: [folderWith(files).root], trusted: true });
  const majors = workspace.sets().map((set) => workspace.check(set).simulation?.input.delivery.helmMajor);
  return { majors, asked: verbs.filter((verb) => verb === 'version').length };
}

const charts = {
  ...chartAt('a', { 'templates/a.yaml': configMap('a') }),
  ...chartAt('b', { 'templates/a.yaml': configMap('a') }),
};

test.each([
  ['v4.2.0+g1', 4],
  ['v3.19.0', 3],
  [undefined, 3],
])('the version %s is asked once, and plays Helm %i', (version, major) =>
  expect(checked(charts, version)).toEqual({ majors: [major, major], asked: 1 }),
);

test('a `helm` that renders nothing is not asked', () => expect(checked(charts, 'v4.2.0', false).asked).toBe(0));

test('plain files ask only under `apply: helm`', () => {
  const files = { 'k8s/a.yaml': configMap('a') };
  expect(checked(files, 'v4.2.0').asked).toBe(0);
  expect(checked({ ...files, '.drydockrc': 'apply: helm' }, 'v4.2.0').majors).toEqual([4]);
});
