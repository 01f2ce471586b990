import type { Moment, Span } from '../../timeline';
import type { Look } from './looks';

/** Joins looks into spans. A look that lasts no time leaves none, and a missing one is a time of absence. */
export function spansOf(looks: readonly { readonly at: Moment; readonly look: Look | undefined }[]): Span[] {
  const spans: Span[] = [];
  looks.forEach(({ at, look }, i) => {
    const to = looks[i + 1]?.at ?? 1;
    if (!look || to === at) return;
    const last = spans.at(-1);
    const { state, label, node, old } = look;
    if (last?.to === at && last.state === state && last.label === label && last.node === node && last.old === old)
      spans[spans.length - 1] = { from: last.from, to, state, label, node, old };
    else spans.push({ from: at, to, state, label, node, old });
  });
  return spans;
}
