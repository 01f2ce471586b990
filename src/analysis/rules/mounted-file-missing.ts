import { code, type FieldPath, groupsOf, named } from '../../base';
import { containersOf, type ManifestEdit, type PlacedContainer, within } from '../../kube';
import type { Fix, Place } from '../finding';
import { changeTo } from '../fixes/proposals';
import { isTypoOf } from '../near-miss/typos';
import type { PodSource } from '../relations/pod-sources';
import { removalOf } from '../relations/removals';
import { names, some } from '../reports/phrases';
import type { Trial } from '../trial';
import {
  filesIn,
  hasPath,
  mountOver,
  type NamedPath,
  normalized,
  pathsNeededBy,
  type VolumeFiles,
} from '../workloads/mounts';
import { type Report, rule } from './rule';

export const mountedFileMissing = rule('mounted-file-missing', 'install', function* (trial) {
  for (const source of trial.sources.written) {
    const volumes = new Map(source.spec.volumes?.map((volume) => [volume.name, filesIn(trial, source.object, volume)]));
    if (![...volumes.values()].some((files) => files)) continue;
    for (const placed of containersOf(source.spec)) {
      yield* missingSubPaths({ trial, source, placed, volumes });
      yield* missingFiles({ trial, source, placed, volumes });
    }
  }
});

interface Mounter {
  readonly trial: Trial;
  readonly source: PodSource;
  readonly placed: PlacedContainer;
  readonly volumes: ReadonlyMap<string, VolumeFiles | undefined>;
}

/** The kubelet makes a folder for a `subPath` that the volume lacks: prepareSubpathTarget() in pkg/volume/util/subpath. */
function* missingSubPaths({ trial, source, placed, volumes }: Mounter): Iterable<Report> {
  for (const [i, { name, subPath = '', mountPath }] of (placed.container.volumeMounts ?? []).entries()) {
    const files = volumes.get(name);
    const lack = files && lackOf(trial, files, normalized(subPath), new Set());
    if (!lack) continue;
    const at = trial.at(source.object, ...source.path, 'spec', ...placed.path, 'volumeMounts', i, 'subPath');
    yield {
      ...{ at, effect: 'harms', related: lack.related, proposals: changeTo(lack.meant, at) },
      message: `An empty folder is mounted at ${code(mountPath)}, or the container never starts: ${lack.text}`,
    };
  }
}

function* missingFiles({ trial, source, placed, volumes }: Mounter): Iterable<Report> {
  const { container } = placed;
  const needed = pathsNeededBy(container);
  const inUse = new Set(needed.flatMap(({ path }) => mountOver(container, path)?.rest ?? []));
  for (const mentions of groupsOf(needed, ({ path }) => path)) {
    const [{ path, field }] = mentions;
    const over = mountOver(container, path);
    const files = over && !over.mount.subPath && !over.mount.subPathExpr ? volumes.get(over.mount.name) : undefined;
    // Some programs take a file's name without its extension.
    if (!over || !files || files.paths.some((each) => each.startsWith(`${over.rest}.`))) continue;
    const lack = lackOf(trial, files, over.rest, inUse);
    if (!lack) continue;
    const placeOf = (at: FieldPath): Place | undefined =>
      trial.at(source.object, ...source.path, 'spec', ...placed.path, ...at);
    yield {
      at: placeOf(field),
      about: `${source.object.metadata.uid} ${container.name} ${path}`,
      effect: 'harms',
      message: `Container ${code(container.name)} finds no ${code(`/${path}`)}: ${lack.text}`,
      related: lack.related,
      proposals: lack.meant === undefined ? [] : naming(mentions, over.rest, lack.meant, placeOf),
    };
  }
}

/** Puts another file in each text that names this one. There is none for a script, which would lose its layout. */
function naming(
  mentions: readonly NamedPath[],
  from: string,
  to: string,
  placeOf: (field: FieldPath) => Place | undefined,
): Fix[] {
  const edits = mentions.flatMap(({ text, written, offset, field }): ManifestEdit[] => {
    const [at, end] = [placeOf(field), offset + written.length];
    const value = text.slice(0, end - from.length) + to + text.slice(end);
    return at && written.endsWith(from) && !text.includes('\n') ? [{ action: 'set', at, value }] : [];
  });
  return edits.length === mentions.length ? [{ title: `Change to ${to}`, edits }] : [];
}

interface Lack {
  readonly text: string;
  readonly meant: string | undefined;
  readonly related: Report['related'];
}

/** `inUse` are the files that the container names, and that so were not meant here. */
function lackOf(trial: Trial, files: VolumeFiles, path: string, inUse: ReadonlySet<string>): Lack | undefined {
  if (hasPath(files, path)) return undefined;
  const { paths, wholes, sources, isUnsure, isOptional } = files;
  const [removal] = wholes.flatMap((ref) => removalOf(trial, ref, path) ?? []);
  const slip = removal?.successor?.name ?? paths.find((each) => isTypoOf(path, each));
  if ((isUnsure || isOptional) && !removal && slip === undefined) return undefined;
  const extensionOf = (file: string): string => /\.\w+$/.exec(file)?.[0].replace('.yml', '.yaml') ?? file;
  const [only, another] = paths.filter((each) => extensionOf(each) === extensionOf(path) && !inUse.has(each));
  const supplier = sources.length > 0 ? `the volume of ${names(sources)}` : 'the volume';
  const hint = slip === undefined ? '' : ` Did you mean ${code(slip)}?`;
  return {
    text: removal
      ? `this change takes key ${code(path)} out of ${named(removal.ref)}.${hint}`
      : `${supplier} ${wholes.length < sources.length ? 'lists' : 'holds'} only ${some(paths.map(code))}.${hint}`,
    meant: slip ?? (another === undefined ? only : undefined),
    related: sources.map((ref) => {
      const { at } = trial.find(ref) ?? {};
      return { at: at && within(at, 'metadata', 'name'), message: named(ref) };
    }),
  };
}
