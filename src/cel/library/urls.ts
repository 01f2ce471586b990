import { groupBy } from '../../base';
import { parseIp } from '../../kube';
import { BOOL, CelType, listOf, mapOf, STRING } from '../checker/types';
import { ArrayList, RuntimeError, Scalar, TableMap } from '../values/values';
import { func, method, type Overload } from './overload';

// Models k8s.io/apiserver/pkg/cel/library/urls.go, and Go's net/url, which reads a URL otherwise than browsers do.

interface Parts {
  readonly scheme: string;
  readonly host: string;
  readonly path: string;
  readonly query: string;
}

class Url extends Scalar {
  readonly typeName = 'kubernetes.URL';

  constructor(
    readonly key: string,
    readonly parts: Parts,
  ) {
    super();
  }
}

const URL_TYPE = new CelType<Url>('object', 'kubernetes.URL');

const BAD_ESCAPE = /%(?![\da-f]{2})/i;
const USER = /^[-\w.:~!$&'()*+,;=%@]*$/;
const HOST = /^(?:[-\w.~!$&'()*+,;=:[\]<>"\u0080-\uffff]|%25|%[89a-f][\da-f])*$/i;

/** An absolute URL or an absolute path. In a request's URL, `//` starts a host only after a scheme. */
function split(text: string, isRequest: boolean): Parts | undefined {
  if (text === '*') return { scheme: '', host: '', path: text, query: '' };
  if (/[^ -~\u0080-\uffff]/.test(text)) return undefined;
  const [, name = '', rest = '', query = ''] = /^(?:([a-z][-+.a-z\d]*):)?([^?]*)\??([^]*)$/i.exec(text) ?? [];
  const scheme = name.toLowerCase();
  if (!rest.startsWith('/')) return scheme ? { scheme, host: '', path: '', query } : undefined;
  const hasHost = scheme !== '' || (!isRequest && !rest.startsWith('///'));
  const [, user = '', host = '', path = rest] = (hasHost ? /^\/\/(?:([^/]*)@)?([^/]*)([^]*)$/.exec(rest) : null) ?? [];
  const address = /^\[([^%]*:[^%]*)(?:%25.+)?\](?::\d*)?$/.exec(host)?.[1] ?? '';
  const hasSoundForm = host.startsWith('[') ? parseIp(address) !== undefined : /^[^:]*$|:\d*$/.test(host);
  const isSound = hasSoundForm && HOST.test(host) && USER.test(user) && !BAD_ESCAPE.test(`${user} ${path}`);
  return isSound ? { scheme, host, path, query } : undefined;
}

export const isUrl = (text: string): boolean => split(text, true) !== undefined;

function parse(text: string): Url | RuntimeError {
  const parts = isUrl(text) ? split(text.replace(/#[^]*/, ''), false) : undefined;
  return parts ? new Url(text, parts) : new RuntimeError('a text is not an absolute URL or an absolute path');
}

/** A path that is escaped well keeps its spelling. */
function escapedPath(path: string): string {
  const escape = (characters: string): string =>
    Array.from(
      new TextEncoder().encode(characters),
      (byte) => `%${byte.toString(16).toUpperCase().padStart(2, '0')}`,
    ).join('');
  if (/^[-\w.~!$&'()*+,;=:@[\]%/]*$/.test(path)) return path;
  const ascii = (_: string, hex: string): string => String.fromCharCode(parseInt(hex, 16));
  return path.replace(/%(?!25)([0-7][\da-f])/gi, ascii).replace(/[^-\w.~$&+,/:;=@%]+/g, escape);
}

function queryOf(query: string): TableMap {
  const sound = query.split('&').filter((pair) => !pair.includes(';') && !BAD_ESCAPE.test(pair));
  const values = new TableMap();
  for (const [key, pairs] of groupBy(new URLSearchParams(`&${sound.join('&')}`), ([name]) => name))
    values.set(key, new ArrayList(pairs.map(([, value]) => value)));
  return values;
}

export function urls(): Overload[] {
  const part = (name: string, read: (parts: Parts) => string): Overload =>
    method(name, [URL_TYPE], STRING, ({ parts }) => read(parts));
  return [
    func('url', [STRING], URL_TYPE, parse),
    func('isURL', [STRING], BOOL, isUrl),
    part('getScheme', ({ scheme }) => scheme),
    part('getHost', ({ host }) => host),
    part('getHostname', ({ host }) => host.replace(/:\d*$/, '').replace(/^\[(.*)\]$/, '$1')),
    part('getPort', ({ host }) => /:(\d*)$/.exec(host)?.[1] ?? ''),
    part('getEscapedPath', ({ path }) => escapedPath(path)),
    method('getQuery', [URL_TYPE], mapOf(STRING, listOf(STRING)), ({ parts }) => queryOf(parts.query)),
  ];
}
