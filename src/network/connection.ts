import { type core, podSelectorOf, type Service, targetPortIn } from '../kube';
import { type Passage, passageOf } from './gates';
import type { End } from './rules';
import { type Answer, any, type Pods, type Port, type World } from './world';

/** The way to one of a Service's workloads. Policies see the port of its pods, not that of the Service. */
export interface Leg extends Passage {
  readonly to: Pods;
  readonly port: Port;
}

export interface Connection {
  readonly service: Service;
  /** Undefined if the Service lacks the port that is dialled, or if it has several and none is dialled. */
  readonly servicePort: core.IServicePort | undefined;
  readonly legs: readonly Leg[];
  /** Yes if any of its workloads is reached, on any port that may be meant. Without known pods it is unknown. */
  readonly answer: Answer;
}

export function backendsOf(world: World, service: Service): readonly Pods[] {
  const selector = service.spec.type === 'ExternalName' ? undefined : podSelectorOf(service);
  return selector ? world.podsMatching(service.metadata.namespace ?? '', selector) : [];
}

/** With no leg, no pod is known, and so neither is the answer. */
export function endingIn(legs: readonly Leg[]): Pick<Connection, 'legs' | 'answer'> {
  return { legs, answer: legs.length > 0 ? any(legs.map(({ answer }) => answer)) : 'unknown' };
}

/** A name of a headless Service leads to the pods themselves, so the port that is dialled is theirs. */
export function connect(world: World, from: End, service: Service, dialled: number | undefined): Connection {
  const { ports = [], clusterIP, type } = service.spec;
  const isHeadless = clusterIP === 'None';
  const meant = ports.filter(({ port }) => dialled === undefined || port === dialled);
  const servicePort = dialled === undefined && meant.length > 1 ? undefined : meant[0];
  if (meant.length === 0 && !isHeadless && type !== 'ExternalName')
    return { service, servicePort, legs: [], answer: 'no' };
  const portsOf = (to: Pods): Port[] =>
    isHeadless && dialled !== undefined
      ? (meant.length > 0 ? meant : [{}]).map(({ protocol = 'TCP' }: Partial<core.IServicePort>) => ({
          number: dialled,
          protocol,
        }))
      : meant.flatMap((each) => {
          const number = targetPortIn(to.spec, each);
          return number === undefined ? [] : { number, protocol: each.protocol ?? 'TCP' };
        });
  const legs = backendsOf(world, service).flatMap((to) =>
    portsOf(to).map((port) => ({ to, port, ...passageOf(world, from, to, port) })),
  );
  return { service, servicePort, ...endingIn(legs) };
}
