import type { Fate, Mark, State, Tone } from '../../src/timeline';

export const TONE_ICONS: Record<Tone | 'safe', string> = {
  error: 'error',
  warning: 'warning',
  information: 'info',
  safe: 'pass',
};

export const FATE_ICONS: Record<Fate, string> = {
  created: 'diff-added',
  changed: 'diff-modified',
  replaced: 'diff-renamed',
  deleted: 'diff-removed',
  unchanged: 'dash',
  refused: 'circle-slash',
  stuck: 'debug-pause',
};

export const STATE_ICONS: Record<State, string> = {
  pending: 'ellipsis',
  starting: 'arrow-up',
  ready: 'check',
  terminating: 'arrow-down',
  failed: 'close',
  completed: 'check-all',
  present: 'dash',
  empty: 'debug-disconnect',
};

export const MARK_ICONS: Record<Mark['type'], string> = {
  changed: 'edit',
  adopted: 'link',
  released: 'debug-disconnect',
  refused: 'circle-slash',
  warning: 'warning',
};

const KIND_ICONS = new Map([
  ['Pod', 'symbol-method'],
  ['Deployment', 'rocket'],
  ['Rollout.argoproj.io', 'rocket'],
  ['ReplicaSet', 'layers'],
  ['ReplicationController', 'layers'],
  ['StatefulSet', 'list-ordered'],
  ['DaemonSet', 'server-process'],
  ['Job', 'checklist'],
  ['CronJob', 'calendar'],
  ['Service', 'plug'],
  ['Ingress', 'globe'],
  ['NetworkPolicy', 'shield'],
  ['ConfigMap', 'settings'],
  ['Secret', 'key'],
  ['ServiceAccount', 'account'],
  ['Namespace', 'symbol-namespace'],
  ['Node', 'server'],
  ['PersistentVolume', 'database'],
  ['PersistentVolumeClaim', 'database'],
]);

export function kindIcon(kind: string): string {
  if (kind.startsWith('Gateway.')) return 'sign-in';
  return KIND_ICONS.get(kind) ?? (/^(?:\w+Route|VirtualService)\./.test(kind) ? 'globe' : 'file');
}
