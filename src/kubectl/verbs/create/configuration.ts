import { sha256 } from '@noble/hashes/sha2.js';
import { bytesToHex } from '@noble/hashes/utils.js';
import { code, encodeBase64, groupBy, type JsonObject } from '../../../base';
import { dataKey, textErrorOf } from '../../../cluster';
import { envLinesOf, toGoJson, unicodeEscape } from '../../../kube';
import { decode } from '../../../manifest';
import { checkArgument, parsePair, required } from '../../command/arguments';
import type { Command, Verb } from '../../command/command';
import { text, toggle } from '../../command/flags';
import { CommandError } from '../../send/client';
import { generator } from './generator';

type Entry = readonly [key: string, bytes: Uint8Array];

const SOURCES = [
  text('from-literal', 'A key and its value, as `key=value`.'),
  text('from-file', 'A file, `key=file`, or a folder of files.'),
  text('from-env-file', 'A file of `key=value` lines.'),
];

const literal = ([key, value]: [string, string]): Entry => [key, new TextEncoder().encode(value)];

function fileEntries({ terminal: { reader } }: Command, source: string): Entry[] {
  const [key, path] = source.includes('=') ? parsePair(source) : [undefined, source];
  const entries = reader.files.list(path);
  if (!entries) return [[key ?? path.slice(path.lastIndexOf('/') + 1), reader.bytesOf(path)]];
  if (key !== undefined) throw new CommandError(`${code(path)} is a folder, so it cannot be one key.`);
  return entries.filter(({ isFolder }) => !isFolder).map(({ name }) => [name, reader.bytesOf(`${path}/${name}`)]);
}

function envEntries({ terminal: { reader } }: Command, path: string, isSecret: boolean): Entry[] {
  return envLinesOf(decode(reader.bytesOf(path))).map(({ line, key, value, isStray }) => {
    if (!isStray || !isSecret) return literal([key, value]);
    // Errors quote keys, and this key may be a stray line of a Secret's value.
    if (textErrorOf(key, dataKey) === undefined) return literal([`line-${line}`, value]);
    throw new CommandError(`Line ${line} of ${code(path)} is not of the form \`key=value\`.`);
  });
}

function entriesOf(command: Command, isSecret = false): Entry[] {
  const { flags } = command;
  if (flags.has('from-env-file') && (flags.has('from-file') || flags.has('from-literal')))
    throw new CommandError('`--from-env-file` cannot be combined with `--from-file` or `--from-literal`.');
  if (flags.all('from-literal').some((pair) => pair.indexOf('=') <= 0))
    throw new CommandError('`--from-literal` takes `key=value`.');
  const entries = [
    ...flags.list('from-file').flatMap((source) => fileEntries(command, source)),
    ...flags.all('from-literal').map((pair) => literal(parsePair(pair))),
    ...flags.list('from-env-file').flatMap((path) => envEntries(command, path, isSecret)),
  ];
  const seen = new Set<string>();
  for (const [key] of entries) {
    checkArgument(dataKey, key);
    if (seen.has(key)) throw new CommandError(`The key ${code(key)} is given twice.`);
    seen.add(key);
  }
  return entries;
}

function mapOf(
  entries: readonly Entry[] | undefined,
  write: (bytes: Uint8Array) => string,
): Record<string, string> | undefined {
  return entries?.length ? Object.fromEntries(entries.map(([key, bytes]) => [key, write(bytes)])) : undefined;
}

const asText = (bytes: Uint8Array): string => new TextDecoder('utf-8', { ignoreBOM: true }).decode(bytes);
const isText = ([, bytes]: Entry): boolean => encodeBase64(asText(bytes)) === encodeBase64(bytes);

/** kubectl swaps the digits and vowels with which a hash could spell a word. */
const HASH_LETTERS: Readonly<Record<string, string>> = { 0: 'g', 1: 'h', 3: 'k', a: 'm', e: 't' };

/** Models ConfigMapHash() in kubectl's pkg/util/hash/hash.go, and its twin for Secrets. */
function hashedName(kind: string, name: string, content: JsonObject): string {
  const type = kind === 'Secret' ? (content.type ?? '') : undefined;
  const json = toGoJson({ ...content, data: content.data ?? {}, kind, name, type });
  const hash = bytesToHex(sha256(new TextEncoder().encode(json))).slice(0, 10);
  return `${name}-${hash.replace(/./g, (digit) => HASH_LETTERS[digit] ?? digit)}`;
}

/** A generator of a ConfigMap or a Secret, which can be named after its content. */
function hashable(
  kind: string,
  verb: Pick<Verb, 'name' | 'summary' | 'flags'>,
  contentOf: (command: Command) => JsonObject,
): Verb {
  return generator({
    ...verb,
    apiVersion: 'v1',
    kind,
    flags: [...verb.flags, toggle('append-hash', 'End the name with a hash of the content.')],
    make(command, name) {
      const content = contentOf(command);
      return command.flags.isOn('append-hash')
        ? { ...content, metadata: { name: hashedName(kind, name, content) } }
        : content;
    },
  });
}

function configMapContent(command: Command): JsonObject {
  const entries = groupBy(entriesOf(command), isText);
  return { data: mapOf(entries.get(true), asText), binaryData: mapOf(entries.get(false), encodeBase64) };
}

/** Whether the key belongs to the certificate is not checked. */
function tlsContent(command: Command): JsonObject {
  const read = (flag: string, block: string): string => {
    const path = required(command, flag);
    const bytes = command.terminal.reader.bytesOf(path);
    if (!asText(bytes).includes(`${block}-----`))
      throw new CommandError(`${code(path)} holds no ${block.toLowerCase()} in PEM.`);
    return encodeBase64(bytes);
  };
  return {
    type: 'kubernetes.io/tls',
    data: { 'tls.crt': read('cert', 'CERTIFICATE'), 'tls.key': read('key', 'PRIVATE KEY') },
  };
}

function registryContent(command: Command): JsonObject {
  const [file] = command.flags.list('from-file').flatMap((source) => fileEntries(command, source));
  const configuration = file?.[1] ?? dockerConfiguration(command);
  return { type: 'kubernetes.io/dockerconfigjson', data: { '.dockerconfigjson': encodeBase64(configuration) } };
}

function dockerConfiguration(command: Command): string {
  const [username, password] = [required(command, 'docker-username'), required(command, 'docker-password')];
  const server = command.flags.text('docker-server') ?? 'https://index.docker.io/v1/';
  const email = command.flags.text('docker-email');
  const account = { username, password, email, auth: encodeBase64(`${username}:${password}`) };
  // Go keeps a struct's fields in their order, which `toGoJson` would sort.
  return JSON.stringify({ auths: { [server]: account } }).replace(/[<>&]/g, unicodeEscape);
}

export const CONFIGURATION_GENERATORS: readonly Verb[] = [
  generator({
    name: 'create namespace',
    summary: 'Create a Namespace.',
    apiVersion: 'v1',
    kind: 'Namespace',
    make: () => ({ spec: {}, status: {} }),
  }),
  hashable(
    'ConfigMap',
    { name: 'create configmap', summary: 'Create a ConfigMap from values or files.', flags: SOURCES },
    configMapContent,
  ),
  hashable(
    'Secret',
    {
      name: 'create secret generic',
      summary: 'Create a Secret from values or files.',
      flags: [...SOURCES, text('type', 'The type of the Secret.')],
    },
    (command) => ({ type: command.flags.text('type'), data: mapOf(entriesOf(command, true), encodeBase64) }),
  ),
  hashable(
    'Secret',
    {
      name: 'create secret tls',
      summary: 'Create a Secret from a certificate and its key.',
      flags: [text('cert', 'The file of the certificate.'), text('key', 'The file of the key.')],
    },
    tlsContent,
  ),
  hashable(
    'Secret',
    {
      name: 'create secret docker-registry',
      summary: 'Create a Secret for pulling images.',
      flags: [
        ...['server', 'username', 'password', 'email'].map((part) =>
          text(`docker-${part}`, `The ${part} of the account.`),
        ),
        text('from-file', "Docker's `config.json`, in place of an account."),
      ],
    },
    registryContent,
  ),
];
