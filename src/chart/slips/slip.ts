import type { FieldPath } from '../../base';
import type { Site } from '../template/read';

/** A mistake that a template's text shows, although it does no harm until some value is set. */
export type Slip = { readonly at: Site } & (
  | /** The dot is the chart's whole context, and is printed. `keyword` is the `if` that was meant to be a `with`. */
    { readonly type: 'context-printed'; readonly keyword: Site | undefined }
    /** In one block the dot is a value, and each of `fields` asks it for a part of the context, such as `.Values`. */
  | { readonly type: 'context-lost'; readonly fields: readonly Site[]; readonly control: 'with' | 'range' }
  /** A helper asks for `field`, a part of the context, and is handed a value. `dot` is the argument that should be `$`. */
  | { readonly type: 'context-withheld'; readonly field: Site; readonly dot: Site | undefined }
  | { readonly type: 'undefined-helper'; readonly name: string; readonly meant: string | undefined }
  /** A chain of keys leads through `missing`, which the values do not have. */
  | { readonly type: 'missing-map'; readonly missing: FieldPath }
  /** A template reads a path that nothing offers, and the values have `meant`. */
  | { readonly type: 'misspelt-value'; readonly read: FieldPath; readonly meant: FieldPath }
  /** A block tests a map, which is never empty, and not the switch in it. */
  | { readonly type: 'switch-ignored'; readonly tested: FieldPath }
  /** A block tests one value, and prints the like of another part of the chart. */
  | { readonly type: 'copied-block'; readonly tested: FieldPath; readonly printed: FieldPath }
  /** A value is given the default `true`, which takes the place of `false` too. */
  | { readonly type: 'stuck-switch'; readonly path: FieldPath }
  /** A format of `printf` does not fit its arguments. */
  | { readonly type: 'argument-count'; readonly verbs: number; readonly given: number }
  | { readonly type: 'argument-type'; readonly verb: string }
  /** A lower bound on the version of Kubernetes that no version with a suffix meets. */
  | { readonly type: 'strict-bound' }
  /** A block tests one value, and prints another that nothing offers. */
  | { readonly type: 'other-value'; readonly tested: FieldPath; readonly printed: FieldPath }
  /** The template of a `kind` does not read these values, while that of the `otherKind`, which takes its place, does. */
  | {
      readonly type: 'forgotten-value';
      readonly paths: readonly FieldPath[];
      readonly kind: string;
      readonly otherKind: string;
      readonly read: Site;
    }
  /**
   * An object stays in the release's namespace, or a field still names that, while `others` follow the value `override`.
   * That is empty if they follow a helper that is not at hand.
   */
  | {
      readonly type: 'fixed-namespace' | 'stale-namespace';
      readonly override: FieldPath;
      readonly others: readonly Site[];
    }
);
