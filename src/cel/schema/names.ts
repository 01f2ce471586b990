// How a field's name is written in an expression. Models k8s.io/apiserver/pkg/cel/escaping.go.

const KEYWORDS =
  /^(?:true|false|null|in|as|break|const|continue|else|for|function|if|import|let|loop|package|namespace|return|var|void|while)$/;
const SPELT = { __: 'underscores', '.': 'dot', '-': 'dash', '/': 'slash' };

export const isKeyword = (name: string): boolean => KEYWORDS.test(name);

/** `undefined` for a field that no expression can name. */
export function escaped(name: string): string | undefined {
  if (isKeyword(name)) return `__${name}__`;
  if (!/^(?!\d)[-\w./]+$/.test(name)) return undefined;
  return Object.entries(SPELT).reduce((text, [sign, word]) => text.replaceAll(sign, `__${word}__`), name);
}

export function unescaped(written: string): string {
  if (!written.includes('__')) return written;
  return written.replace(/__([a-z]+)__/g, (whole, word: string) => {
    if (whole === written && isKeyword(word)) return word;
    return Object.entries(SPELT).find(([, each]) => each === word)?.[0] ?? whole;
  });
}
