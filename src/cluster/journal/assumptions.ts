import type { FieldPath } from '../../kube/json';
import type { ObjectRef } from '../../kube/object';
import type { Origin } from '../../kube/origin';

/** What the run took for granted in order to go on. `path` is the subject's field that needed it. */
export type Assumption = { readonly text: string; readonly path?: FieldPath } & (
  | { readonly reason: 'exists'; readonly ref: ObjectRef }
  | { readonly reason: 'found-elsewhere'; readonly ref: ObjectRef; readonly origin: Origin }
  /** A custom kind whose definition is unknown. */
  | { readonly reason: 'kind-served'; readonly kind: string }
  /** One more node, because the subject fitted none. `lacked` is what stood in its way on the others. */
  | { readonly reason: 'node'; readonly node: string; readonly lacked: readonly string[] }
  /** Something outside the control plane does its part: a provisioner, another scheduler, a readiness gate's owner. */
  | { readonly reason: 'outside-controller' }
);
