import { expect } from 'vitest';
import { checkManifests, findingsOf, simulate, type SimulationInput } from '../../src/analysis';
import { Caches } from '../../src/base';
import { formatPath } from '../../src/base/json';
import { standardNode } from '../../src/cluster/seed';
import { DEFAULT_RELEASE, releaseNamed } from '../../src/kube';
import { asJson } from '../../src/kube/object';
import { Source } from '../../src/manifest';
import { workload } from '../support/manifests';
import { apply, play } from '../support/play';

const MARK = /^(?:#<|(#\s*))(\^+) (error|warning|information): ([\w-]+)$/;

export type Settings = Partial<Omit<SimulationInput, 'delivery'>> & { delivery?: Partial<SimulationInput['delivery']> };

/**
 * Text that a user writes. `#- name` starts a file: those under `old/` are the baseline, and those under `other/` the
 * rest of the workspace. A line of carets marks a finding on the line above it; `#<^^^` starts at its first column.
 */
export function load(text: string, settings: Settings = {}) {
  const parts = `#- main.yaml\n${text}`.split(/^#- (.+)\n/m).slice(1);
  const sources = parts.flatMap((name, i) => (i % 2 === 0 ? [new Source(name, parts[i + 1])] : []));
  const under = (prefix: RegExp) => sources.filter(({ id }) => prefix.test(id)).flatMap(({ manifests }) => manifests);
  const [old, other] = [under(/^old\//), under(/^other\//)];
  const input: SimulationInput = {
    label: 'test',
    manifests: under(/^(?!old\/|other\/)/),
    baseline: old.length > 0 ? { type: 'manifests', label: 'git HEAD', manifests: old } : { type: 'empty' },
    release: DEFAULT_RELEASE,
    caches: new Caches(),
    exact: false,
    elsewhere: () => other,
    earlier: [],
    existing: [],
    imageRules: [],
    ...settings,
    delivery: { method: 'client-side', prune: false, namespace: 'default', ...settings.delivery },
  };
  return { sources, texts: parts.filter((_, i) => i % 2 === 1), simulation: simulate(input) };
}

/** Fails on a finding that is not marked, and on a mark without its finding. Returns the findings. */
export function checkFindings(text: string, settings?: Settings) {
  const { sources, texts, simulation } = load(text, settings);
  const marked = sources.flatMap(({ id }, n) =>
    texts[n].split('\n').flatMap((line, i, lines) => {
      const [, indent = '', carets, severity, rule] = MARK.exec(line) ?? [];
      const above = lines.findLastIndex((each, j) => j < i && !MARK.test(each));
      return rule
        ? [
            `${id}:${above + 1} ${lines[above].slice(indent.length, indent.length + carets.length)} ${severity}: ${rule}`,
          ]
        : [];
    }),
  );
  const { findings, faults } = findingsOf(simulation);
  const found = findings.map(({ at, severity, rule }) => {
    const n = sources.findIndex(({ id }) => id === at.source);
    const { start, end } = sources[n].rangeOf(at);
    return `${at.source}:${start.line + 1} ${texts[n].split('\n')[start.line].slice(start.character, end.character)} ${severity}: ${rule}`;
  });
  expect(faults).toEqual([]);
  expect(found.sort(), findings.map(({ message }) => message).join('\n')).toEqual(marked.sort());
  return findings;
}

/** As `checkFindings`, and the check that runs on each keystroke must find the same with no run. */
export function checkAlone(text: string) {
  const findings = checkFindings(text);
  expect(checkManifests(load(text).simulation.input.manifests)).toEqual(findings);
  return findings;
}

/** Each fault, and each finding as `SEVERITY RULE at PATH: MESSAGE`. It can name a field that is not written. */
export function summariesOf(text: string, settings?: Settings) {
  const { findings, faults } = findingsOf(load(text, settings).simulation);
  return [
    ...faults,
    ...findings.map(({ severity, rule, at, message }) => `${severity} ${rule} at ${formatPath(at.path)}: ${message}`),
  ];
}

/** Puts a line of carets under the last `target` in the text. `key: «value»` marks just the part in guillemets. */
export function mark(text: string, target: string, finding: string) {
  const [before, marked = before, after = ''] = target.split(/[«»]/);
  const prefix = target.includes('«') ? before : '';
  const found = text.lastIndexOf(prefix + marked + after);
  if (found < 0) throw new Error(`no ${target} in\n${text}`);
  const start = found + prefix.length;
  const column = start - text.lastIndexOf('\n', start) - 1;
  const end = text.indexOf('\n', start);
  return `${text.slice(0, end)}\n#${' '.repeat(Math.max(0, column - 1))}${column === 0 ? '<' : ''}${'^'.repeat(marked.length)} ${finding}${text.slice(end)}`;
}

export const THREE_NODES = [1, 2, 3].map((ordinal) => asJson(standardNode(ordinal)));

/** The cluster that a scenario leaves, as a baseline. */
export function snapshotAfter(scenario: string): Settings {
  const { store } = play(scenario).final;
  const closed = [...store.kinds()].map((kind) => ({ kind }));
  return { baseline: { type: 'snapshot', label: 'prod.yaml', objects: [...store.all()].map(asJson), closed } };
}

/** A baseline and the files that follow it. */
export const upgrade = (old: string, next: string) => `${next}#- old/main.yaml\n${old}`;

/** Options for the workload `web`: its next image. */
export const NEXT = { image: 'web:2' };

/** An upgrade of the workload `web` to its next image, `beside` objects that stay. */
export const rolled = (options: object, beside = '') =>
  upgrade(beside + workload('web', options), beside + workload('web', { ...options, ...NEXT }));

/** The same on a snapshot, in which the commands `byHand` have run. */
export const rolledOnSnapshot = (options: object, beside = '', byHand = ''): [string, Settings] => [
  beside + workload('web', { ...options, ...NEXT }),
  snapshotAfter(apply(beside + workload('web', options)) + byHand),
];

export const assuming = (glob: string, behaviour): Settings => ({ imageRules: [{ glob, behaviour }] });

/** Options for the workload `web`: three replicas, of which no two share a node. */
export const APART = {
  spec: 'replicas: 3',
  pod: 'affinity: { podAntiAffinity: { requiredDuringSchedulingIgnoredDuringExecution: [{ topologyKey: kubernetes.io/hostname, labelSelector: { matchLabels: { app: web } } }] } }',
};

/** On a cluster that is declared to have this version. */
export const on = (version: string): Settings => ({ release: releaseNamed(version) });
