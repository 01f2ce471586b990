import type { VNode } from 'preact';
import { usePreview } from '../preview';
import { SourceButton } from '../ui/controls';
import { Prose } from '../ui/text';

export function AssumptionsPane(): VNode {
  const { summary } = usePreview();
  return (
    <>
      <p class="muted">Drydock does not see your cluster. The verdict holds if these do.</p>
      <ul class="assumptions">
        {summary.assumptions.map(({ text, place }) => (
          <li key={text}>
            <Prose text={text} />
            <SourceButton place={place} />
          </li>
        ))}
      </ul>
    </>
  );
}
