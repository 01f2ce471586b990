import type { FieldPath } from '../../base';
import type { Site } from '../template/read';

/** A mistake that a template's text shows, although it does no harm until some value is set. */
export type Slip = { readonly at: Site } & (
  | /** The dot is the chart's whole context, and is printed. `keyword` is the `if` that was meant to be a `with`. */
    { readonly type: 'context-printed'; readonly keyword: Site | undefined }
    /** In one block the dot is a value, and each of `fields` asks it for a part of the context, such as `.Values`. */
  | { readonly type: 'context-lost'; readonly fields: readonly Site[]; readonly control: 'with' | 'range' }
  /** A block tests one value, and prints another that nothing offers. */
  | { readonly type: 'other-value'; readonly tested: FieldPath; readonly printed: FieldPath }
  /** An object stays in the release's namespace, while `others` follow the value `override`. */
  | { readonly type: 'fixed-namespace'; readonly override: FieldPath; readonly others: readonly Site[] }
);
