import { compilePattern } from '../../kube';

/** Whether a field of a selector is a plain name. A dot is taken for itself, as in `networking.k8s.io`. */
export function isLiteral(pattern: string): boolean {
  return /^[\w.:-]+$/.test(pattern);
}

/** A selector's fields are regular expressions that must match the whole text. An empty one matches any. */
export function fitsPattern(pattern: string, text: string): boolean {
  if (pattern === '' || pattern === text) return true;
  if (isLiteral(pattern) && (pattern.length !== text.length || !pattern.includes('.'))) return false;
  return compilePattern(pattern)?.matches(text) ?? false;
}
