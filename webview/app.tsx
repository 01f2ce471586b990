import type { VNode } from 'preact';
import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { PreviewSource, Update } from '../src/protocol';
import { AS_WRITTEN, countOverrides } from '../src/timeline';
import { Header } from './header';
import { Preview, PreviewContext, type ViewChange } from './preview';
import { Button } from './toolkit';
import { Icon, Prose } from './ui/text';
import { INITIAL_VIEW, type ViewStateStore } from './view';
import { Workbench } from './workbench';

type Shown = Extract<Update, { type: 'show' }>;

const SAVE_DELAY_MS = 100;

export function App({ source, memory }: { source: PreviewSource; memory?: ViewStateStore }): VNode {
  const [shown, setShown] = useState<Shown>({ type: 'show', freshness: 'running' });
  const [view, setView] = useState(() => ({ ...INITIAL_VIEW, ...memory?.load() }));
  const change = (next: ViewChange): void => setView((current) => ({ ...current, ...next(current) }));
  const uri = useRef<string | undefined>(undefined);

  useLayoutEffect(() => {
    source.subscribe((update) => {
      if (update.type === 'select') {
        change(() => ({ lane: update.lane }));
        return;
      }
      const isAnother = uri.current !== undefined && uri.current !== update.target?.uri;
      if (isAnother)
        setView(({ tab, arePanesOpen, split, isChartOpen }) => ({
          ...INITIAL_VIEW,
          tab,
          arePanesOpen,
          split,
          isChartOpen,
        }));
      const opensOn = update.result?.status === 'ready' ? update.result.summary.opensOn : undefined;
      change(({ main = opensOn }) => ({ main }));
      uri.current = update.target?.uri;
      setShown(update);
    });
  }, []);
  useEffect(() => {
    const timer = setTimeout(() => memory?.save(view), SAVE_DELAY_MS);
    return () => clearTimeout(timer);
  }, [view]);

  const { result, target, freshness } = shown;
  if (result?.status !== 'ready') return <Notice shown={shown} source={source} />;
  const preview = new Preview(source, result.edition, result.summary, target?.whatIf ?? AS_WRITTEN, view, change);
  return (
    <PreviewContext.Provider value={preview}>
      <Header labels={result.labels} freshness={freshness} />
      <Workbench />
    </PreviewContext.Provider>
  );
}

const NOTICES = {
  loading: { icon: 'loading codicon-modifier-spin', title: 'Simulating the apply…' },
  empty: { icon: 'info', title: 'Nothing to apply' },
  failed: { icon: 'error', title: 'The simulation could not run' },
};

function Notice({ shown: { result, target }, source: { send } }: { shown: Shown; source: PreviewSource }): VNode {
  const problem = result?.status === 'ready' ? undefined : result;
  const { icon, title } = NOTICES[problem?.status ?? 'loading'];
  return (
    <div class="notice" role="status">
      <Icon name={icon} />
      <h1>{title}</h1>
      <p>
        <Prose text={problem?.message ?? 'No cluster is touched. You can go on editing.'} />
      </p>
      {problem?.status === 'failed' && send && (
        <div class="row">
          <Button onClick={() => send({ type: 'retry' })}>Try again</Button>
          {target && countOverrides(target.whatIf) > 0 && (
            <Button secondary onClick={() => send({ type: 'what-if', whatIf: AS_WRITTEN })}>
              Reset “what if”
            </Button>
          )}
        </div>
      )}
    </div>
  );
}
