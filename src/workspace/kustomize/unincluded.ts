// A Component that nothing includes is not built, but some mistakes would fail any build that came to include it.
import { sourcesOf } from '../content';
import { type KustomizeTree, locationIn, treeOf } from '../discovery/kustomization';
import { type Diagnostic, notice } from '../findings/diagnostic';
import { UNFILLED } from '../gitops/deployer';
import type { View } from '../io/view';
import { marksOf } from './mistake';
import { isGeneratedBeforeBuild, lackOf } from './render';
import { shapeMistakesIn } from './shape';

const CONSEQUENCE = 'Any build that includes this Component fails.';

/** It runs no program, since an editor asks about every such Component on each save. */
export function mistakesInComponent(view: View, component: string): Diagnostic[] {
  const tree = treeOf(view, component);
  const sources = sourcesOf(view, tree.kustomizations).filter(({ id }) => !view.cache.holds(id));
  // A template is no kustomization until another tool has filled it in.
  const whole = sources.filter(({ problems }) => problems.every(({ rule }) => rule !== 'syntax'));
  const misshapen = whole.flatMap((source) => (source.text.includes('{{') ? [] : [...shapeMistakesIn(source)]));
  const missing = tree.missing.filter((each) => whole.some(({ id }) => id === each.file) && isLacking(view, each));
  return [
    ...misshapen.map((each) => ({ message: each.message, ...marksOf(each) })),
    ...(misshapen.length > 0 ? [] : missing).map((each) => ({
      message: lackOf(view, each),
      ...locationIn(view, each),
    })),
  ].map(({ message, ...marks }) => ({
    ...notice('render-failed', 'warning', `${CONSEQUENCE} ${message}`, marks),
    ...marks,
  }));
}

function isLacking(view: View, missing: KustomizeTree['missing'][number]): boolean {
  const { target } = missing;
  const isElsewhere = view.cache.holds(target) || !!view.whyAbsent(target) || UNFILLED.test(target);
  return !isElsewhere && !isGeneratedBeforeBuild(view, missing);
}
