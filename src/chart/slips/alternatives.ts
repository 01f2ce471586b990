// A chart runs its pods as one kind or another, and a value was added to only one of those templates.
import { firstOfEach } from '../../base';
import type { Chart } from '../chart';
import { areExclusive } from '../template/exclusive';
import { type Entry, type Guard, isInBranch, type Read, type Site, siteKey } from '../template/read';
import { mayBeRendered, readsOf, readsOfKey } from '../template/reads';
import { isExact, isWithin, pathKey } from '../value-path';
import type { Slip } from './slip';

/** They mean the same whichever kind runs the pod. `hostNetwork` or `affinity` may well be meant for one kind alone. */
const POD_FIELDS = [
  'dnsConfig',
  'dnsPolicy',
  'hostAliases',
  'imagePullSecrets',
  'priorityClassName',
  'runtimeClassName',
  'schedulerName',
  'terminationGracePeriodSeconds',
  'tolerations',
];
const CLAIM_FIELDS = ['storageClassName', 'volumeName'];
/** Two templates are for the same pods, or the same claim, if they take some of these from the same values. */
const TELLING_FIELDS = [...POD_FIELDS, ...CLAIM_FIELDS, 'accessModes', 'affinity', 'nodeSelector', 'resources', 'size'];
const SHARED_MIN = 2;
const KIND = /^kind: *(Deployment|StatefulSet|DaemonSet|PersistentVolumeClaim)\b/;

/** A template of one workload or claim. */
interface Alternative {
  readonly entry: Entry;
  readonly kind: string;
  readonly at: Site;
  readonly guards: readonly Guard[];
  readonly reads: readonly Read[];
}

export function forgottenValuesIn(chart: Chart): Slip[] {
  const all = readsOf(chart).entries.flatMap((entry) => alternativeOf(chart, entry) ?? []);
  const slips = all.flatMap((lacking) =>
    all.flatMap((other) => (other.kind === lacking.kind ? [] : forgottenIn(chart, lacking, other))),
  );
  return firstOfEach(slips, ({ at }) => siteKey(at));
}

function alternativeOf(chart: Chart, entry: Entry): Alternative | undefined {
  const { file, scope } = entry;
  const [line, another] = file.text.matchAll(/^kind:.*/gm);
  const kind = KIND.exec(line?.[0] ?? '')?.[1];
  if (!line || !kind || another || scope.length > 0) return undefined;
  const at = { file, start: line.index, end: line.index + line[0].length };
  const { branches, reads } = readsOf(chart);
  const around = branches.findLast(
    (each) => each.entry === entry && each.guards.every((guard) => isInBranch(at, guard)),
  );
  if (!around || !mayBeRendered(around)) return undefined;
  return { entry, kind, at, guards: around.guards, reads: reads.filter((read) => read.entry === entry) };
}

function forgottenIn(chart: Chart, lacking: Alternative, other: Alternative): Slip[] {
  // A helper that is not at hand may print any field.
  if (readsOf(chart).undefinedHelpers.some(({ entry }) => entry === lacking.entry)) return [];
  const fields = lacking.kind === 'PersistentVolumeClaim' ? CLAIM_FIELDS : POD_FIELDS;
  const forgotten = printedIn(other, fields).filter(
    (read) =>
      !setsField(lacking, fieldOf(read)) &&
      sharedBeside(read, lacking, other) >= SHARED_MIN &&
      // All of the values are taken whole for a checksum or a copy, and not for one field.
      !readsOfKey(chart, read.path).some(({ entry, path }) => entry === lacking.entry && path.length > 0),
  );
  const [first] = forgotten;
  const conditionsOf = ({ guards }: Alternative) => guards.map(({ condition }) => condition);
  if (!first || !areExclusive(conditionsOf(lacking), conditionsOf(other))) return [];
  const paths = forgotten.flatMap(({ path }) => (isExact(path) ? [path] : []));
  return [
    { type: 'forgotten-value', at: lacking.at, paths, kind: lacking.kind, otherKind: other.kind, read: first.at },
  ];
}

function fieldOf({ path }: Read): string {
  return String(path.at(-1));
}

function printedIn({ reads }: Alternative, fields: readonly string[]): Read[] {
  const printed = reads.filter((read) => read.use === 'printed' && fields.includes(fieldOf(read)));
  return firstOfEach(printed, ({ path }) => pathKey(path));
}

/** In a way of its own. What `lookup` gives back only keeps what the cluster has. */
function setsField({ entry, reads }: Alternative, field: string): boolean {
  return (
    new RegExp(`^ *${field}:(?!.*\\blookup\\b)`, 'm').test(entry.file.text) ||
    reads.some((read) => fieldOf(read) === field)
  );
}

function sharedBeside({ path }: Read, a: Alternative, b: Alternative): number {
  const parent = path.slice(0, -1);
  const isRead = (field: string, { reads }: Alternative): boolean =>
    reads.some((read) => isWithin(read.path, [...parent, field]));
  return TELLING_FIELDS.filter((field) => isRead(field, a) && isRead(field, b)).length;
}
