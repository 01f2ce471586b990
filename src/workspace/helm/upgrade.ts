// Helm renders a chart anew for an upgrade, and then it may find what the baseline left in the cluster.
import { clusterBefore, type SimulateOptions, type SimulationInput } from '../../analysis';
import { code } from '../../base';
import { lastRevisionIn } from '../../delivery';
import { anchorOf, type Content } from '../content';
import type { ApplySet } from '../discovery/apply-set';
import type { Diagnostic } from '../findings/diagnostic';
import { withStandInsFor } from '../findings/placeholders';
import type { NotSimulated } from '../not-simulated';
import { causeOf } from '../render/failure';
import { drawnFields, withDrawnKeysKept } from './random';
import { releaseNameOf } from './release';
import type { Renderer } from '../render/renderer';

export interface Upgrade {
  /** With what the upgrade sends, or with no baseline if it cannot be rendered. */
  readonly input: SimulationInput;
  readonly content?: Content;
  readonly diagnostics: readonly Diagnostic[];
  readonly notSimulated: readonly NotSimulated[];
}

/** `input` holds the render of a first install. */
export function withUpgrade(
  renderer: Renderer,
  set: ApplySet,
  input: SimulationInput,
  options: SimulateOptions,
): Upgrade {
  const { baseline, delivery } = input;
  const { charts } = renderer;
  // kubectl is handed what `helm template` has printed once.
  const rendersAnew = set.type === 'helm' && (delivery.method === 'helm' || delivery.tool === 'argocd');
  if (!rendersAnew || baseline.type === 'empty' || !charts.variesOnUpgrade(set))
    return { input, diagnostics: [], notSimulated: [] };
  const { cluster } = clusterBefore(input, options);
  const release = { name: releaseNameOf(set), namespace: delivery.namespace };
  const last = baseline.type === 'snapshot' ? lastRevisionIn(cluster.store, release) : 1;
  const { content: rendered, again } = charts.onto(set, cluster, last + 1);
  const content = renderer.finished(set, rendered);
  if (!content.manifests) return unrendered(set, input, baseline.label, content);
  const second = (again && renderer.finished(set, again()).manifests) ?? [];
  const drawn = drawnFields(content.manifests, second);
  const previous = baseline.type === 'manifests' ? baseline.manifests : input.manifests;
  const manifests = withDrawnKeysKept(content.manifests, drawn, second, previous).map(
    (each) => withStandInsFor(input.release)(each).manifest,
  );
  return {
    input: { ...input, upgrade: { manifests, drawn } },
    content,
    diagnostics: content.diagnostics,
    notSimulated: [],
  };
}

function unrendered(set: ApplySet, input: SimulationInput, label: string, content: Content): Upgrade {
  const [cause] = content.diagnostics;
  const { file, range } = cause ?? anchorOf(set);
  const isFault = cause?.severity === 'error';
  const message = `The upgrade from ${code(label)} ${isFault ? 'fails' : 'was not played'}. ${causeOf(content)}`;
  const severity = isFault && input.declared?.baseline ? 'error' : 'warning';
  const omission = { reason: 'It could not be rendered.', advice: 'Mend what the finding on it says.' };
  return {
    input: { ...input, baseline: { type: 'empty' } },
    diagnostics: cause ? [{ ...cause, message, severity }] : [],
    notSimulated: [{ kind: 'upgrade', name: set.label, file, range, ...omission }],
  };
}
