import { code, count, groupsOf } from '../../base';
import { isKind, type KubeObject } from '../../kube';
import { lowerFirst } from '../reports/phrases';
import type { Trial } from '../trial';
import { hostOf, probesOfNodeIn } from '../workloads/loopback';
import { serviceHidingPeersOf } from './peers-hidden';
import { type Report, rule } from './rule';

export const podNeverReady = rule('pod-never-ready', 'install', function* (trial) {
  const killed = new Set(trial.incidents('killed-by-probe').map(({ subject }) => trial.rootOf(subject)));
  for (const { subject, root, wait } of trial.blockedBy('image', 'runs-as-root', 'crash-loop', 'unready')) {
    // The probe rules and `peers-hidden` report these causes.
    if (killed.has(root) || wait.path?.at(-1) === 'port' || serviceHidingPeersOf(trial, root)) continue;
    const isAssumed = wait.reason === 'unready';
    const cause = isAssumed
      ? `an \`assume\` line says so of container ${code(wait.container)}.`
      : lowerFirst(wait.text);
    yield {
      at: trial.at(subject, ...(wait.path ?? [])),
      effect: 'fails',
      message: `Never becomes ready: ${cause}${heldBackIn(root)}`,
      invalidValue: true,
    };
  }
  yield* probingTheNode(trial);
});

function* probingTheNode(trial: Trial): Iterable<Report> {
  for (const source of trial.sources.written) {
    for (const probes of groupsOf(probesOfNodeIn(source), ({ container }) => container)) {
      const [first] = probes;
      const places = probes.flatMap(({ path }) => trial.at(source.object, ...path.slice(0, -1), 'host') ?? []);
      const [at, ...repeats] = places;
      const consequence = first.probe === 'livenessProbe' ? 'Restarts again and again' : 'Never becomes ready';
      yield {
        at,
        effect: 'fails',
        // Something on the node may answer.
        assumes: true,
        message: `${consequence}: the kubelet probes from the node, so ${code(hostOf(first))} is the node, and not container ${code(first.container.name)}. Without \`host\`, it probes the pod's address.`,
        related: repeats.map((repeat) => ({ at: repeat, message: 'This probe goes there too' })),
        proposals: [{ title: 'Remove host', edits: places.map((place) => ({ action: 'remove', at: place })) }],
      };
    }
  }
}

function heldBackIn(set: KubeObject): string {
  if (!isKind(set, 'StatefulSet') || set.spec.podManagementPolicy === 'Parallel') return '';
  const missing = (set.spec.replicas ?? 1) - (set.status?.replicas ?? 0);
  if (missing <= 0) return '';
  return ` The StatefulSet waits for it before it creates ${count(missing, 'more pod')}: members that need each other must start with \`podManagementPolicy: Parallel\`.`;
}
