// Saves what the preview shows, with its "what if", as a scenario that holds no Secret value.
import type { JsonObject } from '../../base';
import type { Scope } from '../../cluster';
import { deliver, staysEncrypted } from '../../delivery';
import { DEFAULT_RELEASE, holdsSecrets, type Manifest, mayHoldSecrets, type Origin } from '../../kube';
import type { Run } from '../../kubectl';
import { printYaml, Source } from '../../manifest';
import {
  deliverLine,
  type FileFact,
  givenLine,
  type Heredoc,
  type Scenario,
  withoutChartValues,
  withoutTypedSecrets,
} from '../../scenario';
import type { WhatIfAction } from '../../timeline';
import type { SimulationInput } from '../input';
import { clusterBefore, type Simulation } from '../simulate';
import { filledObjectsOf } from '../starting-cluster';
import { excerptOf } from './snapshot/excerpt';
import { Redactor } from '../impact/redaction';
import { assumeLine, withWhatIfActions, linesOf } from './what-if';

export interface SavedFile {
  readonly name: string;
  readonly text: string;
}

const HEADING = '# Saved from the Drydock preview. Each value of a Secret is a stand-in.';

/** Wraps objects in the List that a snapshot's file holds. */
type SnapshotWriter = (objects: readonly JsonObject[], closed: readonly Scope[]) => JsonObject;

/**
 * A scenario that plays as the simulation and then the moves, followed by the files that it reads. Their names do not
 * end in `.yaml`, so that `kubectl apply -f FOLDER` never sends a placeholder to a real cluster.
 */
export function setAsScenario(
  { input: written, upgrade }: Simulation,
  moves: readonly WhatIfAction[],
  name: string,
  asSnapshot: SnapshotWriter,
): SavedFile[] {
  const input: SimulationInput = upgrade ? written : { ...written, baseline: { type: 'empty' } };
  const { baseline, delivery, existing, imageRules, manifests, nodes = [], release } = input;
  const { moveLines, run, found } = replay(input, moves);
  const redactor = new Redactor();
  const textOf = (all: readonly Manifest[]): string =>
    documentsOf(
      all.map(({ body, isEncrypted }) => (isEncrypted && staysEncrypted(delivery) ? { ...body, sops: {} } : body)),
      redactor,
    );
  const excerpt =
    baseline.type === 'snapshot'
      ? excerptOf(
          {
            ...baseline,
            objects: filledObjectsOf(baseline).filter(({ kind }) => kind !== 'Node' || nodes.length === 0),
          },
          run,
        )
      : undefined;
  const facts: readonly (readonly [FileFact, string])[] = [
    ['nodes', documentsOf(nodes, redactor)],
    ['snapshot', excerpt ? printYaml(redactor.object(asSnapshot(excerpt.objects, excerpt.closed))) : ''],
    ['elsewhere', textOf(found)],
    ['earlier', textOf(input.earlier)],
    ['baseline', textOf(baseline.type === 'manifests' ? baseline.manifests : [])],
  ];
  const given = facts.flatMap(([fact, text]) => (text === '' ? [] : { fact, name: `${name}.${fact}.rendered`, text }));
  const set = { name: `${name}.set.rendered`, text: textOf(manifests) };
  const lines = [
    HEADING,
    ...imageRules.map(assumeLine),
    ...(release === DEFAULT_RELEASE ? [] : [givenLine({ fact: 'kubernetes', release })]),
    ...(existing.length > 0 ? [givenLine({ fact: 'existing', refs: existing })] : []),
    ...given.map(({ fact, name: path }) => givenLine({ fact, path })),
    deliverLine(set.name, delivery),
    ...moveLines,
  ];
  return [
    { name: `${name}.drydock`, text: `${lines.join('\n')}\n` },
    ...given.map(({ name, text }) => ({ name, text })),
    set,
  ];
}

/** Plays it all once more, to learn which of the workspace's other manifests it finds and uses. */
function replay(
  input: SimulationInput,
  moves: readonly WhatIfAction[],
): { moveLines: string[]; run: Run; found: Manifest[] } {
  const { cluster, step: previous, searches } = clusterBefore(input);
  const [startMs, start] = [cluster.nowMs, [...cluster.store.all()]];
  const applied = {
    startMs,
    start,
    steps: [deliver(cluster, input.manifests, input.delivery, { previous })],
    final: cluster,
  };
  const run = withWhatIfActions(applied, moves);
  // A cached baseline found its objects in an earlier parse of the files, so origins are compared by value.
  const keyOf = ({ source, document, path }: Origin): string => [source, document, ...path].join('\n');
  const sighted = new Set([...searches.values()].flatMap((sighting) => (sighting ? keyOf(sighting.origin) : [])));
  const found = sighted.size > 0 ? input.elsewhere().filter(({ origin }) => sighted.has(keyOf(origin))) : [];
  return { moveLines: linesOf(moves, cluster), run, found };
}

/** The scenario that gave `run`, and then the moves. It reads the same files, so it belongs beside the original. */
export function scenarioWith(scenario: Scenario, run: Run, moves: readonly WhatIfAction[], name: string): SavedFile {
  const redactor = new Redactor();
  // An expectation was of the run without the "what if", and may spell out a Secret's value.
  const played = scenario.statements.filter(({ action }) => action.type !== 'expect');
  const lines = played.map(({ command, heredoc, action }) => {
    const typed = withoutTypedSecrets(command);
    if (!heredoc) return typed;
    const delimiter = /<<-?\s*['"\\]?([^\s'"|]+)/.exec(command)?.[1] ?? 'EOF';
    const text = action.type === 'helm' ? withoutChartValues(heredoc.text) : heredocOf(heredoc, redactor);
    return `${typed}\n${text}${delimiter}`;
  });
  return { name: `${name}.drydock`, text: `${[HEADING, ...lines, ...linesOf(moves, run.final)].join('\n')}\n` };
}

function heredocOf({ source, text }: Heredoc, redactor: Redactor): string {
  const bodies = new Source(source, text).manifests.map(({ body }) => body);
  return mayHoldSecrets(text) || bodies.some(holdsSecrets) ? documentsOf(bodies, redactor) : text;
}

function documentsOf(bodies: readonly JsonObject[], redactor: Redactor): string {
  return bodies.map((body) => printYaml(redactor.object(body))).join('---\n');
}
