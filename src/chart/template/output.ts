// What a template prints, as far as that can be told without its values.
import type { ValuePath } from '../value-path';
import type { Guard, Site } from './read';

export type Output =
  | { readonly type: 'text'; readonly text: string }
  /** One of the chart's values, as it is. */
  | { readonly type: 'value'; readonly path: ValuePath }
  /** The result of `toYaml`. It has a `path` if it is of one value. */
  | { readonly type: 'yaml'; readonly path: ValuePath | undefined }
  | { readonly type: 'quoted' }
  /** The result of `indent`, or of `nindent` if it `startsLine`. */
  | { readonly type: 'indented'; readonly inner: Output; readonly width: number; readonly startsLine: boolean }
  | { readonly type: 'trimmed'; readonly inner: Output }
  /** What a helper prints. */
  | { readonly type: 'parts'; readonly parts: readonly Part[] }
  | { readonly type: 'unknown' };

/** A text or an action of a template. It prints if all of its guards hold. */
export interface Part {
  readonly output: Output;
  readonly at: Site;
  readonly guards: readonly Guard[];
}

/** What is still known of an output once a function has edited it. `keepsYaml` holds if that leaves its lines as they are. */
export function afterEdit(output: Output | undefined, keepsYaml: boolean): Output | undefined {
  if (output?.type === 'indented')
    return { ...output, inner: afterEdit(output.inner, keepsYaml) ?? { type: 'unknown' } };
  return keepsYaml && output?.type === 'yaml' ? output : undefined;
}
