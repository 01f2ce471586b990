import { code, deepEqual, named, own } from '../../../base';
import { refuse } from '../refusals';
import { newPodOf, type Plugin } from './plugin';

// Models RuntimeClass admission, in plugin/pkg/admission/runtimeclass.

const PATH = ['spec', 'runtimeClassName'];

export const resolveRuntimeClass: Plugin = (review) => {
  const spec = newPodOf(review)?.spec;
  if (!spec) return undefined;
  if (!spec.runtimeClassName) {
    return (
      spec.overhead &&
      refuse('forbidden', 'A pod takes `overhead` from its RuntimeClass, and this one names none.', [
        'spec',
        'overhead',
      ])
    );
  }
  const ref = { kind: 'RuntimeClass', name: spec.runtimeClassName } as const;
  const found = review.lookUp(ref, PATH);
  if (found.state === 'absent') return refuse('class-missing', `${named(ref)} does not exist.`, PATH, ref);
  if (!found.object) return undefined;

  const { overhead, scheduling: { nodeSelector, tolerations = [] } = {} } = found.object;
  if (spec.overhead && !deepEqual(spec.overhead, overhead?.podFixed)) {
    return refuse('forbidden', `The pod's \`overhead\` differs from that of ${named(ref)}.`, ['spec', 'overhead'], ref);
  }
  const clash = Object.entries(nodeSelector ?? {}).find(
    ([key, value]) => (own(spec.nodeSelector, key) ?? value) !== value,
  );
  if (clash)
    return refuse(
      'forbidden',
      `${named(ref)} needs nodes with ${code(clash.join(': '))}.`,
      ['spec', 'nodeSelector', clash[0]],
      ref,
    );
  spec.overhead = overhead?.podFixed;
  if (nodeSelector) spec.nodeSelector = { ...spec.nodeSelector, ...nodeSelector };
  const added = tolerations.filter((toleration) => !spec.tolerations?.some((other) => deepEqual(other, toleration)));
  spec.tolerations = [...(spec.tolerations ?? []), ...added];
  return undefined;
};
