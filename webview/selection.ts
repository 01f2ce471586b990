import { useEffect, useRef } from 'preact/hooks';
import { usePreview } from './preview';

/** An edit to a template renames its pods. The selection then falls back to their workload. */
export function useSurvivingSelection(): void {
  const { source, view, change, edition } = usePreview();
  const { lane, filter, folds } = view;
  const known = useRef<{ lane: string; root: string } | undefined>(undefined);
  useEffect(() => {
    if (lane === undefined) return;
    void source.ask('position', { lane, filter, folds }).then((position) => {
      const last = known.current;
      if (position?.root !== undefined) known.current = { lane, root: position.root };
      else if (position && last?.lane === lane) change((now) => (now.lane === lane ? { lane: last.root } : {}));
    });
  }, [lane, edition]);
}
