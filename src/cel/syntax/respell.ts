/** Stands before an optional item of a list, and as a key before an optional entry of a map. */
export const OPTIONAL_MARK = '__drydock_optional__';

const RAW = `[bB]?[rR](?:"""[^]*?"""|'''[^]*?'''|"[^"\\n\\r]*"|'[^'\\n\\r]*')`;
const quoted = (quote: string): string => `${quote}(?:\\\\[^]|[^\\\\])*?${quote}`;
const TEXT = `[bB]?(?:${['"""', "'''", '"', "'"].map(quoted).join('|')})`;
const TOKEN = new RegExp(`//.*|${RAW}|${TEXT}|\\d*\\.\\d+|\\w+|[^]`, 'g');

const endsOperand = (token: string): boolean => token !== 'in' && /[\w)\]}'"]$/.test(token);

/** Writes the forms of CEL that the library's parser lacks or misreads in forms that it has. */
export function respell(text: string): string {
  /** For each open bracket, how an optional item in it is marked. */
  const marks: (string | undefined)[] = [];
  let previous = '';
  return text.replace(TOKEN, (token) => {
    if (token.startsWith('//') || /^[ \t\n\r\f]$/.test(token)) return ' ';
    const before = previous;
    previous = token;
    // The library takes a comma after a call's last argument, and CEL does not.
    if (token === ')' && before === ',') return ',)';
    if (token === '(') marks.push(undefined);
    else if (token === '[') marks.push(endsOperand(before) ? undefined : `${OPTIONAL_MARK},`);
    else if (token === '{') marks.push(`${OPTIONAL_MARK}:0,`);
    else if (/^[)\]}]$/.test(token)) marks.pop();
    else if (token === '?' && /^[[{,]$/.test(before)) return marks.at(-1) ?? token;
    else if (token === '.' && !endsOperand(before)) return '';
    else if (/^\.\d/.test(token)) return `0${token}`;
    return /['"]$/.test(token) ? respellText(token) : token;
  });
}

function respellText(token: string): string {
  const [, bytes = '', raw, quote = '', content = ''] = /^(b?)(r?)("""|'''|"|')([^]*)\3$/i.exec(token) ?? [];
  if (!quote) return token;
  const escaped = raw ? content.replace(/[\\'"]/g, '\\$&') : content;
  const inUtf8 = (characters: string): string =>
    Array.from(new TextEncoder().encode(characters), (byte) => `\\x${byte.toString(16)}`).join('');
  return bytes + quote + (bytes ? escaped.replace(/[\u0080-\uffff]+/g, inUtf8) : escaped) + quote;
}
