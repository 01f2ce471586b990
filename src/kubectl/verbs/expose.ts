import type { JsonObject } from '../../kube/json';
import { isKind } from '../../kube/object';
import type { KubeObject, Labels } from '../../kube/types';
import { named } from '../../kube/wording';
import { podSelectorOf, podShapeOf } from '../../kube/workload';
import type { Command } from '../command/command';
import { INPUT, SAVE_CONFIG, WRITING } from '../command/common-flags';
import { forEachTarget, unfit } from '../command/edit';
import { choice, integer, text } from '../command/flags';
import { findModels, parsePairs } from '../command/targets';
import type { Verb } from '../command/verb';
import { CommandError } from '../send/client';
import { createGenerated, intOrString, unlessEmpty } from './create/generator';

const EXPOSABLE = ['Pod', 'Service', 'ReplicationController', 'Deployment', 'ReplicaSet'];
const NAME_LENGTH_MAX = 63;

export const expose: Verb = {
  name: 'expose',
  summary: 'Create a Service for the pods of an object.',
  flags: [
    ...[...INPUT, ...WRITING, SAVE_CONFIG],
    text('name', 'The name of the Service.'),
    integer('port', 'The port of the Service.'),
    text('target-port', 'The number or name of the port on the pods.'),
    choice('protocol', 'The protocol of the port.', ['TCP', 'UDP', 'SCTP']),
    text('type', '`ClusterIP`, `NodePort` or `LoadBalancer`.'),
    text('selector', "The pods to select, if not the object's own."),
    text('labels,l', 'The labels of the Service.'),
    text('cluster-ip', 'The address, or `None` for a headless Service.'),
    text('external-ip', 'One more address that reaches it.'),
    text('load-balancer-ip', 'The address to ask a load balancer for.'),
    choice('session-affinity', 'Whether a client keeps its pod.', ['None', 'ClientIP']),
  ],
  run(command) {
    forEachTarget(command, findModels(command), (object) =>
      createGenerated(command, serviceFor(command, object), 'exposed'),
    );
  },
};

function serviceFor(command: Command, object: KubeObject): JsonObject {
  const { flags } = command;
  if (!EXPOSABLE.some((kind) => isKind(object, kind)))
    throw unfit(object, 'expose', 'Deployments, ReplicaSets, pods and Services');
  const clusterIP = flags.text('cluster-ip');
  const ports = portsOf(command, object);
  if (ports.length === 0 && clusterIP !== 'None')
    throw new CommandError(`${named(object)} declares no port. Give \`--port\`.`);
  const { name, namespace, labels } = object.metadata;
  return {
    apiVersion: 'v1',
    kind: 'Service',
    metadata: {
      name: flags.text('name') ?? name.slice(0, NAME_LENGTH_MAX),
      namespace: namespace === command.namespace ? undefined : namespace,
      labels: parsePairs(flags.list('labels')) ?? labels,
    },
    spec: {
      selector: parsePairs(flags.list('selector')) ?? selectorOf(object),
      ports: unlessEmpty(ports),
      type: flags.text('type'),
      clusterIP,
      externalIPs: unlessEmpty(flags.all('external-ip')),
      loadBalancerIP: flags.text('type') === 'LoadBalancer' ? flags.text('load-balancer-ip') : undefined,
      sessionAffinity: flags.text('session-affinity'),
    },
    status: { loadBalancer: {} },
  };
}

function selectorOf(object: KubeObject): Labels {
  const { matchLabels = {}, matchExpressions = [] } = isKind(object, 'Pod')
    ? { matchLabels: object.metadata.labels }
    : (podSelectorOf(object) ?? {});
  if (Object.keys(matchLabels).length > 0 && matchExpressions.length === 0) return matchLabels;
  throw new CommandError(`${named(object)} has no plain labels that a Service could select. Give \`--selector\`.`);
}

function portsOf({ flags }: Command, object: KubeObject): JsonObject[] {
  const declared = isKind(object, 'Service')
    ? (object.spec.ports ?? [])
    : (podShapeOf(object)?.spec.containers ?? []).flatMap(({ ports = [] }) =>
        ports.map(({ containerPort, protocol }) => ({ port: containerPort, protocol })),
      );
  const given = flags.integer('port');
  const chosen =
    given === undefined ? declared : [declared.find(({ port }) => port === given) ?? { port: given, protocol: 'TCP' }];
  const target = flags.text('target-port');
  return chosen.map(({ port, protocol }, i) => ({
    name: chosen.length > 1 ? `port-${i + 1}` : undefined,
    port,
    protocol: flags.text('protocol') ?? protocol,
    targetPort: target === undefined ? port : intOrString(target),
  }));
}
