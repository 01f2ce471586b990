import { shellWord } from '../../base';
import type { Cluster, ImageRule } from '../../cluster';
import { isCustom, podShapeOf, refOf } from '../../kube';
import type { Run } from '../../kubectl';
import { parseScenario, type Statement } from '../../scenario';
import type { ImageBehaviour, WhatIfAction } from '../../timeline';
import { type ForkAction, commandLineOf, continueRun, type KubectlAction, restartOf } from '../forecast/fork';
import { templateHolderOf } from '../workloads/lenders';

/** The actions that a scenario can also say, each in one line. */
type SavableAction = KubectlAction | Extract<ForkAction, { type: 'assume' }>;

export function imageRulesOf(images: readonly ImageBehaviour[]): ImageRule[] {
  return images.map(({ image, ...behaviour }) => ({ glob: image, behaviour }));
}

export function assumeLine({ glob, behaviour: { startsMs, stopsMs, runsMs, exitCode, fails } }: ImageRule): string {
  const seconds = (ms: number | undefined): string | undefined => (ms === undefined ? ms : `${ms / 1000}s`);
  const keys = { starts: seconds(startsMs), stops: seconds(stopsMs), runs: seconds(runsMs), exit: exitCode, fails };
  const settings = Object.entries(keys).flatMap(([key, value]) => (value === undefined ? [] : `${key}=${value}`));
  return ['assume', shellWord(glob), ...settings].join(' ');
}

interface Rewritten {
  readonly text: string;
  /** Both count from 1. */
  readonly originalLine: (line: number) => number;
}

/** A scenario's text with `assume` lines for these images at its start, and again after each of its own. */
export function withImages(text: string, images: readonly ImageBehaviour[]): Rewritten {
  const overrides = imageRulesOf(images).map(assumeLine);
  const isAssumption = (statement: Statement | undefined): boolean => statement?.action.type === 'assume';
  const firsts = parseScenario(text).statements.filter(
    (statement, i, all) => !isAssumption(statement) && (i === 0 || isAssumption(all[i - 1])),
  );
  const points = new Set(firsts.map(({ line }) => line));
  const lines = text
    .split('\n')
    .flatMap((own, i) => [...(points.has(i + 1) ? overrides : []), own].map((each) => ({ each, from: i + 1 })));
  return { text: lines.map(({ each }) => each).join('\n'), originalLine: (line) => lines[line - 1]?.from ?? line };
}

/** The run, and then a step for each move, played on a fork of its end. */
export function withWhatIfActions(run: Run, moves: readonly WhatIfAction[]): Run {
  const steps = moves.map((move, i) => actionsOf(move, i, run.final));
  return continueRun(run, steps);
}

/** The scenario lines that play the same as `withWhatIfActions`, on a run that ends in this cluster. */
export function linesOf(moves: readonly WhatIfAction[], cluster: Cluster): string[] {
  return moves
    .flatMap((move, i) => actionsOf(move, i, cluster))
    .map((action) => (action.type === 'assume' ? assumeLine(action.rule) : commandLineOf(action)));
}

function actionsOf(move: WhatIfAction, nth: number, { store }: Cluster): SavableAction[] {
  if (move.type === 'drain') return [move];
  const { kind, name, namespace = 'default' } = move.workload;
  const found = store.get(kind, namespace, name);
  const object = found && templateHolderOf(store, found);
  const workload = object ? { ...refOf(object), uid: undefined } : { kind, name, namespace };
  if (move.type === 'restart') return [found ? restartOf(store, found, nth) : { type: 'restart', workload }];
  const container = object && podShapeOf(object)?.spec.containers[0];
  const image = `${container?.image?.replace(/(:[^/@]*)?(@.*)?$/, '') ?? name}:no-such-tag`;
  return [
    { type: 'assume', rule: { glob: image, behaviour: { fails: 'pull' } } },
    object && isCustom(object)
      ? {
          type: 'patch-workload',
          workload,
          patch: [{ op: 'replace', path: '/spec/template/spec/containers/0/image', value: image }],
        }
      : { type: 'set-image', workload, container: container?.name ?? '*', image },
  ];
}
