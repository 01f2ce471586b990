/** What a tool fills in before the apply, such as `${TAG}`. */
export const PLACEHOLDER =
  /\$\{[^{}]*\}|\$\([\w.]+\)|\$[A-Z_][A-Z0-9_]+|\{\{[^{}]*\}\}|#\{[^{}]*\}#?|ENC\[[^[\]]*\]|<[\w .:/#|-]+>|\b__(?!proto__)[A-Za-z]\w*__\b|%[A-Z_]{2,}%|@[A-Za-z_.]{2,}@/g;
const HINT = /[$<%@]|\{\{|#\{|ENC\[|__/;
const PLACEHOLDER_LENGTH_MAX = 500;

export function hasPlaceholder(text: string): boolean {
  const isCandidate = (text.length <= PLACEHOLDER_LENGTH_MAX || text.startsWith('ENC[')) && HINT.test(text);
  return isCandidate && text.search(PLACEHOLDER) >= 0;
}
