import { code, named } from '../../base';
import { declaredPortsOf, targetPortIn } from '../../kube';
import { gateForAnyone, opensPort, type Pods, type PolicyRule, rulesOf } from '../../network';
import { podsOfPeer } from '../connections/peers';
import { type Scene, sceneOf } from '../connections/worlds';
import { changeTo } from '../fixes/proposals';
import { servicesOver } from '../relations/services';
import type { Trial } from '../trial';
import { untoldAsBlock } from './connection-blocked';
import { type Report, rule } from './rule';

export const policyOpensServicePort = rule('policy-opens-service-port', 'install', function* (trial, simulation) {
  const policies = trial.all('NetworkPolicy');
  if (policies.length === 0) return;
  const isUntold = untoldAsBlock(trial, simulation);
  for (const policy of policies) {
    for (const each of [...rulesOf(policy, 'ingress'), ...rulesOf(policy, 'egress')])
      yield* reportsOn(trial, each).filter(isUntold);
  }
});

/** The pods whose ports the rule opens, if it picks some out. */
function destinationsOf(scene: Scene, { policy, path, peers }: PolicyRule): readonly Pods[] {
  if (path[1] === 'ingress') return scene.podsMatching(policy.metadata.namespace ?? '', policy.spec.podSelector ?? {});
  return peers.every(({ podSelector }) => podSelector) ? peers.flatMap((peer) => podsOfPeer(scene, policy, peer)) : [];
}

function reportsOn(trial: Trial, each: PolicyRule): Report[] {
  const { policy, path, ports } = each;
  const scene = sceneOf(trial);
  const destinations = ports.length > 0 ? destinationsOf(scene, each) : [];
  const routes = destinations.flatMap((to) =>
    servicesOver(trial, to).flatMap((service) =>
      (service.spec.ports ?? []).map((port) => ({ to, service, port, target: targetPortIn(to.spec, port) })),
    ),
  );
  return ports.flatMap(({ port: opened, endPort, protocol = 'TCP' }, i): Report[] => {
    const route = routes.find(
      ({ port }) => port.protocol === protocol && (port.port === opened || port.name === opened),
    );
    const number = route?.target;
    if (!route || number === undefined || opened === undefined || endPort !== undefined) return [];
    const listens = (to: Pods): boolean =>
      declaredPortsOf(to.spec).some(({ name, containerPort }) => opened === name || opened === containerPort);
    if (routes.some(({ target }) => target === opened) || destinations.some(listens)) return [];
    const isOpenToo =
      path[1] === 'ingress'
        ? gateForAnyone(scene, route.to, { number, protocol }).answer !== 'no'
        : rulesOf(policy, 'egress').some((other) => opensPort(other, { number, protocol }, route.to));
    if (isOpenToo) return [];
    const at = trial.at(policy, ...path, 'ports', i, 'port');
    return [
      {
        at,
        effect: 'harms',
        message: `This lets nothing through to ${named(route.to.object)}: ${code(opened)} is the port of ${named(route.service)}, but a policy sees that of the pods, ${number}.`,
        related: [trial.party(route.service, 'spec', 'ports')],
        proposals: changeTo(number, at),
      },
    ];
  });
}
