import { count } from '../../base';
import { isKind, type KubeObject, podSelectorOf, type Service } from '../../kube';
import type { Span } from '../../timeline';
import { type ObjectState, stateOf } from '../impact/object-state';
import type { ObjectHistory, Version } from './history';

/** Joins consecutive versions that are drawn alike. There is no span for one that lasts no time, or for a deleted object. */
export function spansOf({ versions }: ObjectHistory, isOld?: (object: KubeObject) => boolean | undefined): Span[] {
  const spans: Span[] = [];
  versions.forEach((version, i) => {
    const { at, object } = version;
    const to = versions[i + 1]?.at ?? 1;
    const isOldOne = isOld?.(object);
    const shown = to === at ? undefined : stateIn(version, isOldOne);
    if (!shown) return;
    const { state, label, node } = shown;
    const old = isOldOne ? true : undefined;
    const last = spans.at(-1);
    if (last?.to === at && last.state === state && last.label === label && last.node === node && last.old === old)
      spans[spans.length - 1] = { from: last.from, to, state, label, node, old };
    else spans.push({ from: at, to, state, label, node, old });
  });
  return spans;
}

/** An object that is gone has none. */
export function stateIn({ object, isGone, backends }: Version, isOld?: boolean): ObjectState | undefined {
  if (isGone) return undefined;
  return isKind(object, 'Service') ? serviceState(object, backends, isOld) : stateOf(object);
}

/** `isOld` is set if the Service leads to only one of several revisions. */
function serviceState(service: Service, backends: number, isOld: boolean | undefined): ObjectState {
  if (service.spec.type === 'ExternalName') return { state: 'present', label: 'External name' };
  const noun = isOld === undefined ? 'backend' : `${isOld ? 'old' : 'new'} backend`;
  if (backends > 0) return { state: 'ready', label: count(backends, noun) };
  return { state: 'empty', label: podSelectorOf(service) ? 'No backends' : 'No selector' };
}
