// The files that a container finds under its mounts, and the paths that it names.
import type { FieldPath } from '../../base';
import type { Container, core, KubeObject, ObjectRef } from '../../kube';
import { keysHeldBy } from '../relations/keys';
import { referencesOf } from '../relations/references';
import type { Trial } from '../trial';
import { PROBES } from './probes';

/** What the kubelet writes into a volume. Nothing else is ever in it, since it is mounted read-only. */
export interface VolumeFiles {
  /** From the top of the volume. */
  readonly paths: readonly string[];
  /** The objects whose every key becomes a file. */
  readonly wholes: readonly ObjectRef[];
  readonly sources: readonly ObjectRef[];
  /** There may be more than `paths`. */
  readonly isUnsure: boolean;
  readonly isOptional: boolean;
}

/** Undefined for a volume of another type, and for one with an object whose keys are unknown. */
export function filesIn(trial: Trial, holder: KubeObject, volume: core.IVolume): VolumeFiles | undefined {
  const { configMap, secret, downwardAPI, projected, name } = volume;
  if (!(configMap ?? secret ?? downwardAPI ?? projected)) return undefined;
  const parts: readonly Projection[] = projected?.sources ?? [{ configMap, secret, downwardAPI }];
  const listed = parts.flatMap((part) => [
    ...[part.configMap, part.secret, part.downwardAPI].flatMap((source) => source?.items ?? []),
    ...[part.serviceAccountToken, part.clusterTrustBundle].flatMap((file) => file ?? []),
  ]);
  const references = referencesOf(holder).filter((reference) => reference.volume === name);
  const wholes = references.filter(({ keys }) => keys.length === 0).map(({ ref }) => ref);
  const held = wholes.flatMap((ref) => keysHeldBy(trial, ref, 'volume') ?? []);
  const isKnown = held.length === wholes.length && held.every(({ keys }) => keys.length > 0);
  if (!isKnown || parts.some((part) => 'podCertificate' in part) || listed.length + held.length === 0) return undefined;
  return {
    paths: [...listed.map(({ path }) => normalized(path)), ...held.flatMap(({ keys }) => keys)],
    wholes,
    sources: references.map(({ ref }) => ref),
    isUnsure: held.some(({ isUnsure }) => isUnsure),
    isOptional: references.some(({ optional }) => optional),
  };
}

interface Projection extends Pick<core.IVolumeProjection, 'serviceAccountToken' | 'clusterTrustBundle'> {
  readonly configMap?: Listing;
  readonly secret?: Listing;
  readonly downwardAPI?: Listing;
}

interface Listing {
  readonly items?: readonly { readonly path: string }[];
}

/** Whether a path from the top of the volume is one of its files or folders. */
export function hasPath({ paths }: VolumeFiles, path: string): boolean {
  return path === '' || path.startsWith('..') || paths.some((each) => each === path || each.startsWith(`${path}/`));
}

/** Without `.` and empty steps, and so without a leading slash. */
export function normalized(path: string): string {
  return path
    .split('/')
    .filter((step) => step !== '' && step !== '.')
    .join('/');
}

/** The innermost mount that a path lies under, unless the path leads to another mount. */
export function mountOver(
  { volumeMounts = [] }: Container,
  path: string,
): { readonly mount: core.IVolumeMount; readonly rest: string } | undefined {
  const mounts = volumeMounts.map((mount) => ({ mount, top: normalized(mount.mountPath) }));
  if (mounts.some(({ top }) => top === path || top.startsWith(`${path}/`))) return undefined;
  const [over] = mounts.filter(({ top }) => path.startsWith(`${top}/`)).sort((a, b) => b.top.length - a.top.length);
  return over && { mount: over.mount, rest: path.slice(over.top.length + 1) };
}

export interface NamedPath {
  /** Normalized. */
  readonly path: string;
  /** As it stands in `text`, at `offset`. */
  readonly written: string;
  readonly offset: number;
  readonly text: string;
  /** From the container. */
  readonly field: FieldPath;
}

/** A whole path, absolute or from the working folder. It is no part of a URL or a pattern, and holds no variable. */
const PATH = /(?<=^|[\s=,;'"(<@[]|(?:^|[\s=,])file:(?:\/\/)?)\.?\/[\w@+.-][\w@+./-]*(?=$|[\s,;'")|&>\]])/g;
/** What comes before a path that need not exist: a test, a write, a removal, a message or a comment. */
const NEEDS_NO_FILE =
  /(?:\s-[defrsxL]\s+["']?$(?<=(?:\[|test|!)\s+-\w\s+["']?)|>\s*["']?$|\b(?:touch|tee|mkdir|rm|ls|stat|echo|printf)\s[^;|&]*$|^\s*#|optional:\S*$)/;
/** A command that may fail. */
const TOLERATED = /\|\||2>|^\s*(?:if|elif|while|until)\s/;
/** An option or a variable that names what a program writes, or only looks for. */
const NAMES_NO_INPUT =
  /(?:^|[^a-z])(?:optional|out|output|pid|sock|socket|logs?|cache|te?mp|lock|prefix|url)(?:[^a-z]|$)/i;

/** The files that a container's command, arguments, variables, probes and hooks need. */
export function pathsNeededBy(container: Container): NamedPath[] {
  const { command = [], args = [], env = [], lifecycle, workingDir } = container;
  const listed = (
    texts: readonly string[] = [],
    ...at: FieldPath
  ): { text: string; field: FieldPath; label: string }[] =>
    texts.map((text, i) => ({ text, field: [...at, i], label: /^-[\w.-]+$/.exec(texts[i - 1] ?? '')?.[0] ?? '' }));
  const settings = [
    ...listed(command, 'command'),
    ...listed(args, 'args'),
    ...env.map(({ name, value = '' }, i) => ({ text: value, field: ['env', i, 'value'], label: name })),
    ...PROBES.flatMap((probe) => listed(container[probe]?.exec?.command, probe, 'exec', 'command')),
    ...HOOKS.flatMap((hook) => listed(lifecycle?.[hook]?.exec?.command, 'lifecycle', hook, 'exec', 'command')),
  ];
  const all = settings.flatMap(({ text, field, label }) =>
    [...text.matchAll(PATH)].flatMap(({ 0: written, index: offset }) => {
      const isRelative = written.startsWith('.');
      if ((isRelative && (!workingDir || /\bcd\s/.test(text))) || written.includes('/../')) return [];
      const [before, after] = lineAround(text, offset);
      const option = /[\w.-]+(?=[= ]["']?$)/.exec(before)?.[0] ?? label;
      const isSpared = NEEDS_NO_FILE.test(before) || TOLERATED.test(before + after) || NAMES_NO_INPUT.test(option);
      const path = normalized(isRelative ? `${workingDir ?? ''}/${written}` : written);
      return { path, written, offset, text, field, isSpared };
    }),
  );
  const spared = new Set(all.flatMap(({ path, isSpared }) => (isSpared ? path : [])));
  return all.filter(({ path }) => !spared.has(path));
}

const HOOKS = ['postStart', 'preStop'] as const;
/** Bounds the work on a script that is one long line. */
const CONTEXT_MAX = 200;

function lineAround(text: string, offset: number): [string, string] {
  const [before, after] = [
    text.slice(Math.max(0, offset - CONTEXT_MAX), offset),
    text.slice(offset, offset + CONTEXT_MAX),
  ];
  return [before.slice(before.lastIndexOf('\n') + 1), after.split('\n', 1).join('')];
}
