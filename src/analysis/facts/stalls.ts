import type { FieldPath } from '../../kube/json';
import type { KubeObject } from '../../kube/types';
import { explanationOf, lowerFirst } from './refusals';
import type { Blocked } from './trial';

/** Why a rollout cannot go on, and the field behind it. */
export interface Stall {
  readonly subject: KubeObject;
  readonly path: FieldPath;
  readonly text: string;
  /** The new pod is fine, but cannot exist beside the old one. */
  readonly isCrowding: boolean;
}

export function stallOf(blocked: readonly Pick<Blocked, 'subject' | 'wait'>[]): Stall | undefined {
  for (const { subject, wait } of blocked) {
    const path = wait.path ?? [];
    switch (wait.reason) {
      case 'create-refused':
        return {
          subject,
          path: [...path, ...(wait.refusal.path ?? [])],
          text: `a new pod is refused: ${explanationOf(wait.refusal)}`,
          isCrowding: wait.refusal.reason === 'quota',
        };
      case 'unschedulable':
        return { subject, path, text: `a new pod stays Pending. ${wait.text}`, isCrowding: true };
      case 'volume-in-use':
        return { subject, path, text: `a new pod cannot start: ${lowerFirst(wait.text)}`, isCrowding: true };
      case 'image':
      case 'crash-loop':
      case 'unready':
      case 'runs-as-root':
      case 'missing-key':
      case 'missing-object':
        return { subject, path, text: lowerFirst(wait.text), isCrowding: false };
      default:
    }
  }
  return undefined;
}
