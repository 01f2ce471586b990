import { standardNode } from '../../cluster/seed';
import { isJsonArray, isJsonObject, withoutKeys, type JsonObject } from '../../kube/json';
import type { ObjectRef } from '../../kube/object';
import { textAt } from '../../kube/written';
import { shellWord } from '../../kube/shell';
import type { Heredoc, Run, Scenario } from '../../kubectl';
import { printYaml, Source } from '../../manifest';
import type { WhatIf } from '../../timeline';
import type { Plan } from '../plan';
import { Redactor, withoutTypedSecrets } from './redaction';
import { assumeLine, linesOf, rulesOf } from './what-if';

export interface SavedFile {
  readonly name: string;
  readonly text: string;
}

const HEADING = '# Saved from the Drydock preview. Each value of a Secret is a stand-in.';

/**
 * A scenario that plays as the plan's `run` and then the moves, and the files that it applies. Their names do not end
 * in `.yaml`, so that `kubectl apply -f FOLDER` never sends a stand-in to a real cluster.
 */
export function planAsScenario(plan: Plan, run: Run, { images, moves }: WhatIf, name: string): SavedFile[] {
  const { delivery, manifests, imageRules, nodes = [] } = plan;
  const redactor = new Redactor();
  const render = (part: string, bodies: readonly JsonObject[]): SavedFile[] =>
    bodies.length === 0 ? [] : [{ name: `${name}.${part}.rendered`, text: documentsOf(bodies, redactor) }];
  const files = [
    ...render('baseline', baselineOf(plan)),
    ...render(
      'set',
      manifests.map(({ body }) => body),
    ),
  ];
  const flags = delivery.method === 'server-side' ? ' --server-side --force-conflicts' : '';
  const applies = files.map((file) => `kubectl apply${flags} -f ${shellWord(file.name)}`);
  const pruned = run.steps.flatMap(({ outcomes }) => outcomes.filter(({ result }) => result === 'pruned'));
  const together = [...applies.slice(-1), ...pruned.map(({ ref }) => deleteLine(ref))];
  const standard = [1, 2, 3].map((ordinal) => standardNode(ordinal).metadata.name ?? '');
  const lines = [
    HEADING,
    ...(delivery.method === 'helm'
      ? ['# The chart is applied as it rendered: its hooks do not wait for one another.']
      : []),
    ...[...imageRules, ...rulesOf(images)].map(assumeLine),
    ...(nodes.length > 0 ? [`kubectl delete node ${standard.join(' ')}`] : []),
    ...(delivery.namespace === 'default'
      ? []
      : [`kubectl config set-context --current --namespace=${shellWord(delivery.namespace)}`]),
    ...applies.slice(0, -1),
    together.join(' &\n'),
    ...linesOf(moves, run.final),
  ];
  return [{ name: `${name}.drydock`, text: `${lines.join('\n')}\n` }, ...files];
}

/** The scenario that gave `run`, and then the moves. It reads the same files, so it belongs beside the original. */
export function scenarioWith(scenario: Scenario, run: Run, { moves }: WhatIf, name: string): SavedFile[] {
  const redactor = new Redactor();
  // An expectation was of the run without the "what if", and may spell out a Secret's value.
  const played = scenario.statements.filter(({ action }) => action.type !== 'expect');
  const lines = played.map(({ command, heredoc }) => {
    const typed = withoutTypedSecrets(command);
    if (!heredoc) return typed;
    const delimiter = /<<-?\s*['"\\]?([^\s'"|]+)/.exec(command)?.[1] ?? 'EOF';
    return `${typed}\n${heredocOf(heredoc, redactor)}${delimiter}`;
  });
  return [{ name: `${name}.drydock`, text: `${[HEADING, ...lines, ...linesOf(moves, run.final)].join('\n')}\n` }];
}

function heredocOf({ source, text }: Heredoc, redactor: Redactor): string {
  if (!text.includes('Secret')) return text;
  return documentsOf(
    new Source(source, text).manifests.map(({ body }) => body),
    redactor,
  );
}

function documentsOf(bodies: readonly JsonObject[], redactor: Redactor): string {
  return bodies.map((body) => printYaml(redactor.object(body))).join('---\n');
}

function deleteLine({ kind, name, namespace }: ObjectRef): string {
  return `kubectl delete ${shellWord(`${kind.toLowerCase()}/${name}`)}${namespace ? ` -n ${shellWord(namespace)}` : ''}`;
}

/** All that is there before the set, with what others depend on first. */
function baselineOf({ baseline, earlier, nodes = [] }: Plan): JsonObject[] {
  const bodies = [
    ...nodes,
    ...[...earlier, ...(baseline.type === 'manifests' ? baseline.manifests : [])].map(({ body }) => body),
    ...(baseline.type === 'snapshot' ? baseline.objects.flatMap(asWritten) : []),
  ];
  const comesFirst = (body: JsonObject): number =>
    Number(/^(Namespace|CustomResourceDefinition)$/.test(textAt(body, 'kind')));
  return bodies.sort((a, b) => comesFirst(b) - comesFirst(a));
}

const SET_BY_SERVER = ['uid', 'resourceVersion', 'generation', 'creationTimestamp', 'managedFields'];

/** What a user would apply to get a snapshot's object. Its controller makes one that has an owner. */
function asWritten(object: JsonObject): JsonObject[] {
  const { metadata, kind, status } = object;
  if (!isJsonObject(metadata) || isJsonArray(metadata.ownerReferences)) return [];
  return [
    { ...object, metadata: withoutKeys(metadata, ...SET_BY_SERVER), status: kind === 'Node' ? status : undefined },
  ];
}
