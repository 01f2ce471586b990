// Finds the addresses in a setting's text: a variable, an argument, or a line of a configuration file.

export interface Address {
  readonly host: string;
  /** As it is written. */
  readonly port?: number;
  /** That of its scheme, or of a setting beside it. */
  readonly impliedPort?: number;
  /** Its form or its setting's name says that it is an address, and not an image or a time. */
  readonly isCertain: boolean;
  /** Where `host` starts in the text. */
  readonly offset: number;
}

const NAME = String.raw`[a-z][a-z\d-]*(?:\.[a-z\d][a-z\d-]*)*\.?`;
const NOT_IN_WORD = String.raw`(?<![\w./\\:$%{})*-])`;
const ENDS = String.raw`(?![\w.$%{*-])`;

const URL = /\b([a-z][a-z\d+]{1,19}):\/\/\/?(?:[^\s/@"']{0,200}@)?([^\s/?#"';)<>`\\|&]+)/dg;
const AUTHORITY = new RegExp(String.raw`(?<=^|,)(${NAME})(?::(\d{1,5}))?(?=,|$|(:))`, 'g');
const WITH_PORT = new RegExp(String.raw`${NOT_IN_WORD}(${NAME}):(\d{1,5})(?![\w.:-])`, 'g');
const IN_ZONE = new RegExp(String.raw`${NOT_IN_WORD}(?=[a-z\d.-]*\.(?:svc|cluster\.local)\b)(${NAME})${ENDS}`, 'g');
/** `host: db`, `--db-host=db`, `DB_HOST=db`, `-h db`. */
const AFTER_KEY = new RegExp(
  String.raw`(?:(?:[Hh]ost|HOST|[Hh]ostname|HOSTNAME|[Aa]ddr|ADDR|[Aa]ddress|ADDRESS|SERVER|ENDPOINT)["']?(?:\s?[=:]\s?|(?<=--[\w-]+) )|(?:^|\s)-h )["']?(${NAME})(?=["']?(?:$|[\s,;]))`,
  'dg',
);

const SCHEME_PORTS = new Map(
  Object.entries({
    http: 80,
    ws: 80,
    https: 443,
    wss: 443,
    postgres: 5432,
    postgresql: 5432,
    mysql: 3306,
    redis: 6379,
    amqp: 5672,
    mongodb: 27_017,
    nats: 4222,
  }),
);
/** What follows these is a bucket, a path or an identity. */
const NO_HOST = /^(?:file|unix|s3a?|gs|gcs|az|azure|spiffe|secret|vault|env|k8s|kubernetes|sqlite3?|classpath)$/;

const NAMES_ADDRESS =
  /host|addr|server|endpoint|ur[il]|dsn|broker|upstream|backend|target|seed|peer|conn|proxy|service/i;
/** These hold the pod's own name, or one that a browser or a certificate uses. */
const NOT_DIALLED =
  /allow|origin|cors|no_?proxy|advertis|announce|listen|bind|public|external|issuer|audience|redirect|callback|trusted|whitelist|domain|suffix|server_?name|\bsans?\b|dns_?names|common_?name|image|react_app|vite_|vue_app|\$schema|xmlns|description|example/i;

/** Longer lines are data, such as a packed dashboard. */
const LINE_LENGTH_MAX = 2000;
const HINT = /[:.=]|\s-h /;

/** `setting` names the whole text. In a file, each line has its own. */
export function addressesIn(text: string, setting: string): Address[] {
  if (!text.includes('\n')) return inLine(text, setting, 0);
  const found: Address[] = [];
  let [offset, above] = [0, ''];
  for (const line of text.split('\n')) {
    const isItem = /^\s*(?:- )?["']?[\w.:/-]+["']?,?\s*$/.test(line) && !line.trimEnd().endsWith(':');
    if (!/^\s*(?:#|\/\/|;|--\s|<!--)/.test(line))
      found.push(...inLine(line.replace(/\s#.*/, ''), isItem ? above : '', offset));
    if (!isItem) above = line.slice(0, LINE_LENGTH_MAX);
    offset += line.length + 1;
  }
  return found;
}

function inLine(value: string, setting: string, start: number): Address[] {
  // The setting's name goes in front, so that `DB_HOST` and `db` read as they would in a file.
  const prefix = setting === '' ? '' : `${setting.trim().replace(/:$/, '')}=`;
  const line = prefix + value;
  if (line.length > LINE_LENGTH_MAX || !HINT.test(line)) return [];
  const found = new Map<number, Address>();
  const add = (index: number, address: Omit<Address, 'offset' | 'isCertain'>, hasForm: boolean): void => {
    const before = keyBefore(line, index);
    if (index < prefix.length || found.has(index) || NOT_DIALLED.test(before)) return;
    const isCertain = hasForm || address.host.includes('.svc') || NAMES_ADDRESS.test(before);
    found.set(index, { ...address, isCertain, offset: start + index - prefix.length });
  };
  for (const { 1: scheme = '', 2: authority = '', indices } of line.includes('://') ? line.matchAll(URL) : []) {
    if (NO_HOST.test(scheme)) continue;
    for (const { 1: host = '', 2: port, 3: hasUnknownPort, index } of authority.matchAll(AUTHORITY)) {
      const impliedPort = hasUnknownPort ? undefined : SCHEME_PORTS.get(scheme);
      add((indices?.[2]?.[0] ?? 0) + index, port ? { host, port: Number(port) } : { host, impliedPort }, true);
    }
  }
  for (const { 1: host = '', 2: port, index } of line.matchAll(WITH_PORT))
    add(index, { host, port: Number(port) }, false);
  for (const { 1: host = '', index } of /\.(?:svc|local)/.test(line) ? line.matchAll(IN_ZONE) : [])
    add(index, { host }, true);
  for (const { 1: host = '', indices } of line.matchAll(AFTER_KEY)) add(indices?.[1]?.[0] ?? 0, { host }, false);
  return [...found.values()].sort((a, b) => a.offset - b.offset);
}

/** The words that name the value at `index`: the line's first, and those just before it. Other addresses are left out. */
function keyBefore(line: string, index: number): string {
  const before = line.slice(0, index);
  const [first = ''] = /^[\s"'-]*[\w.$-]*/.exec(before) ?? [];
  const [nearest = ''] = /[\w.-]+["']?[=:\s]+["'[(]*(?:[a-z\d+:]+:\/\/\S*)?$/i.exec(before.slice(-120)) ?? [];
  return `${first} ${nearest.replace(/[a-z\d+]+:\/\/.*/, '')}`;
}
