// Selectors against labels of which some are unknown.

import { type LabelSelector, matchesKnown, NAMESPACE_NAME_LABEL } from '../kube';
import type { Answer, Pods, World } from './world';

/** A template lacks the labels that controllers, service meshes and databases put on its pods. */
const SET_LATER =
  /^(?:(?:rollouts-)?pod-template-(?:hash|generation)|controller-revision-hash|job-name|controller-uid)$|(?:^|\.)(?:(?:statefulset|apps|batch)\.kubernetes\.io|istio\.io|linkerd\.io)\//;

const answerOf = (isMatch: boolean | undefined): Answer => (isMatch === undefined ? 'unknown' : isMatch ? 'yes' : 'no');

export function selectsPods(selector: LabelSelector, { labels, path }: Pods): Answer {
  const isTemplate = path.length > 0;
  return answerOf(matchesKnown(selector, labels, (key) => !isTemplate || key in labels || !asksForLaterLabel(key)));
}

export function selectsNamespace(world: World, selector: LabelSelector, name: string): Answer {
  const labels = world.labelsOfNamespace(name);
  const isKnown = (key: string): boolean => labels !== undefined || key === NAMESPACE_NAME_LABEL;
  return answerOf(matchesKnown(selector, labels ?? { [NAMESPACE_NAME_LABEL]: name }, isKnown));
}

/** Whether the pods that a selector asks for could be told only once they run. */
export function asksForLaterLabel(key: string): boolean {
  return SET_LATER.test(key);
}
