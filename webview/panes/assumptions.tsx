import type { VNode } from 'preact';
import { usePreview } from '../preview';
import { IconButton } from '../ui/controls';
import { Prose } from '../ui/text';

export function AssumptionsPane(): VNode {
  const { summary, source } = usePreview();
  return (
    <>
      <p class="muted">Drydock does not see your cluster. The verdict holds if these do.</p>
      <ul class="assumptions">
        {summary.assumptions.map(({ text, place }) => (
          <li key={text}>
            <Prose text={text} />
            {source.send && place !== undefined && (
              <IconButton
                icon="go-to-file"
                label="Go to the source"
                onClick={() => source.send?.({ type: 'reveal', place })}
              />
            )}
          </li>
        ))}
      </ul>
    </>
  );
}
