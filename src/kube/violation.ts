import type { FieldPath } from '../base';
import type { Origin } from './origin';

/** Why it is not sure that a policy acts as it did in the simulation. */
export interface Doubt {
  /** It very likely does. Otherwise Drydock cannot tell. */
  readonly isLikely: boolean;
  /** A sentence. */
  readonly text: string;
}

/** What a ValidatingAdmissionPolicy holds against a request. With a doubt, the request goes through all the same. */
export interface Violation {
  readonly policy: string;
  readonly binding: string;
  readonly action: 'Deny' | 'Warn';
  readonly operation: 'CREATE' | 'UPDATE' | 'DELETE';
  /** The policy's own message, or what keeps it from judging. One sentence that holds no Secret's value. */
  readonly text: string;
  readonly doubt?: Doubt;
  /** The field of the object that is at fault, if one can be told. */
  readonly path?: FieldPath;
  /** Where the expression, or the binding's `paramRef`, is written. */
  readonly source?: Origin;
}
