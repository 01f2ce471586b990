// A CEL rule may hold for one value that a chart draws at random, and not for the next.
import { clusterBefore, type Finding, type SimulateOptions, type SimulationInput } from '../../analysis';
import { holds, textAt, writtenNameOf } from '../../kube';
import { anchorOf, type Content } from '../content';
import type { ApplySet } from '../discovery/apply-set';
import type { NotSimulated } from '../not-simulated';
import type { Renderer } from '../render/renderer';
import { drawnFields } from './random';

const OMISSION = {
  reason: 'A CEL rule of its definition reads a value that the chart draws at random.',
  advice: 'Set that value in the values, so that the rule can be evaluated.',
};

/** Takes out the findings of CEL rules that read a drawn value, and names their objects as not played. */
export function withoutDrawnBreaches(
  findings: readonly Finding[],
  { renderer, set, content }: { renderer: Renderer; set: ApplySet; content: Content },
  input: SimulationInput,
  options: SimulateOptions,
): { findings: readonly Finding[]; notSimulated: NotSimulated[] } {
  if (set.type !== 'helm' || !findings.some(({ restsOn }) => restsOn)) return { findings, notSimulated: [] };
  const { again } = renderer.charts.onto(set, clusterBefore(input, options).cluster, 1);
  const second = (again && renderer.finished(set, again()).manifests) ?? [];
  const drawn = [...drawnFields(content.manifests ?? [], second), ...(input.upgrade?.drawn ?? [])];
  const unsure = findings.filter(({ restsOn }) => restsOn?.some((read) => drawn.some((field) => holds(field, read))));
  const objects = input.manifests.filter(({ origin }) => unsure.some(({ at }) => holds(origin, at)));
  return {
    findings: findings.filter((finding) => !unsure.includes(finding)),
    notSimulated: objects.map(({ body, origin }) => {
      const { file, range } = content.trace.locate(origin) ?? anchorOf(set);
      return { kind: textAt(body, 'kind'), name: writtenNameOf(body), file, range, ...OMISSION };
    }),
  };
}
