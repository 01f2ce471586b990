import { encodeBase64 } from '../../../kube/base64';
import { code } from '../../../kube/wording';
import { decode } from '../../../manifest';
import type { Command } from '../../command/command';
import { text } from '../../command/flags';
import { parsePair } from '../../command/targets';
import type { Verb } from '../../command/verb';
import { CommandError } from '../../send/client';
import { generator, required } from './generator';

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

function envEntries({ terminal: { reader } }: Command, path: string): Entry[] {
  return decode(reader.bytesOf(path))
    .split(/\r?\n/)
    .map((line) => line.trimStart())
    .filter((line) => line !== '' && !line.startsWith('#'))
    .map((line) => literal(line.includes('=') ? parsePair(line) : [line, '']));
}

function entriesOf(command: Command): Entry[] {
  const { flags } = command;
  if (flags.has('from-env-file') && (flags.has('from-file') || flags.has('from-literal')))
    throw new CommandError('`--from-env-file` cannot be combined with `--from-file` or `--from-literal`.');
  if (flags.all('from-literal').some((pair) => pair.indexOf('=') <= 0))
    throw new CommandError('`--from-literal` takes `key=value`.');
  const entries = [
    ...flags.list('from-file').flatMap((source) => fileEntries(command, source)),
    ...flags.all('from-literal').map((pair) => literal(parsePair(pair))),
    ...flags.list('from-env-file').flatMap((path) => envEntries(command, path)),
  ];
  const seen = new Set<string>();
  for (const [key] of entries) {
    if (!/^(?!\.$|\.\.)[\w.-]{1,253}$/.test(key))
      throw new CommandError(`${code(key)} cannot be a key: use letters, digits, \`-\`, \`_\` and \`.\`.`);
    if (seen.has(key)) throw new CommandError(`The key ${code(key)} is given twice.`);
    seen.add(key);
  }
  return entries;
}

function mapOf(entries: readonly Entry[], write: (bytes: Uint8Array) => string): Record<string, string> | undefined {
  return entries.length > 0 ? Object.fromEntries(entries.map(([key, bytes]) => [key, write(bytes)])) : undefined;
}

const asText = (bytes: Uint8Array): string => new TextDecoder('utf-8', { ignoreBOM: true }).decode(bytes);
const asBase64 = (bytes: Uint8Array): string => btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(''));
const isText = ([, bytes]: Entry): boolean => encodeBase64(asText(bytes)) === asBase64(bytes);

export const CONFIGURATION_GENERATORS: readonly Verb[] = [
  generator({
    name: 'create namespace',
    summary: 'Create a Namespace.',
    apiVersion: 'v1',
    kind: 'Namespace',
    make: () => ({ spec: {}, status: {} }),
  }),
  generator({
    name: 'create configmap',
    summary: 'Create a ConfigMap from values or files.',
    apiVersion: 'v1',
    kind: 'ConfigMap',
    flags: SOURCES,
    make(command) {
      const entries = entriesOf(command);
      return {
        data: mapOf(entries.filter(isText), asText),
        binaryData: mapOf(
          entries.filter((entry) => !isText(entry)),
          asBase64,
        ),
      };
    },
  }),
  generator({
    name: 'create secret generic',
    summary: 'Create a Secret from values or files.',
    apiVersion: 'v1',
    kind: 'Secret',
    flags: [...SOURCES, text('type', 'The type of the Secret.')],
    make: (command) => ({ type: command.flags.text('type'), data: mapOf(entriesOf(command), asBase64) }),
  }),
  generator({
    name: 'create secret tls',
    summary: 'Create a Secret from a certificate and its key, which are not checked.',
    apiVersion: 'v1',
    kind: 'Secret',
    flags: [text('cert', 'The file of the certificate.'), text('key', 'The file of the key.')],
    make(command) {
      const read = (flag: string): string => asBase64(command.terminal.reader.bytesOf(required(command, flag)));
      return { type: 'kubernetes.io/tls', data: { 'tls.crt': read('cert'), 'tls.key': read('key') } };
    },
  }),
  generator({
    name: 'create secret docker-registry',
    summary: 'Create a Secret for pulling images.',
    apiVersion: 'v1',
    kind: 'Secret',
    flags: ['server', 'username', 'password', 'email'].map((part) =>
      text(`docker-${part}`, `The ${part} of the account.`),
    ),
    make(command) {
      const [username, password] = [required(command, 'docker-username'), required(command, 'docker-password')];
      const server = command.flags.text('docker-server') ?? 'https://index.docker.io/v1/';
      const account = {
        username,
        password,
        email: command.flags.text('docker-email'),
        auth: encodeBase64(`${username}:${password}`),
      };
      const data = { '.dockerconfigjson': encodeBase64(JSON.stringify({ auths: { [server]: account } })) };
      return { type: 'kubernetes.io/dockerconfigjson', data };
    },
  }),
];
