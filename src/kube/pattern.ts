import type * as Re2 from 're2js';

// Few runs meet a pattern. The bundler defers a module that is only required, and this one is slow to start.
declare const require: (name: 're2js') => typeof Re2;

export type Pattern = Re2.RE2JS;

const compiled = new Map<string, Pattern | undefined>();
const CACHED_MAX = 1000;

/** Compiles a pattern in Go's RE2 dialect, which matches in linear time. A malformed one gives `undefined`. */
export function compilePattern(pattern: string): Pattern | undefined {
  if (compiled.has(pattern)) return compiled.get(pattern);
  if (compiled.size >= CACHED_MAX) compiled.clear();
  const { RE2JS, RE2JSException } = require('re2js');
  try {
    compiled.set(pattern, RE2JS.compile(pattern));
  } catch (error) {
    if (!(error instanceof RE2JSException)) throw error;
    compiled.set(pattern, undefined);
  }
  return compiled.get(pattern);
}
