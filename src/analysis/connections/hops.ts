// Each step that traffic is meant to take on its way to a Service, from outside the cluster or from a workload.
import { type FieldPath, groupsOf, memoize, named } from '../../base';
import { type KubeObject, objectKey, type ObjectRef, refOf } from '../../kube';
import {
  type Answer,
  type Backend,
  dnsGateOf,
  findIn,
  type Leg,
  type Pods,
  usesClusterDns,
  type Way,
  waysIn,
} from '../../network';
import { detachmentOf } from '../inbound/detachments';
import { type Cause, causeOf, pathOfRules } from './causes';
import { callsIn, connectionsIn, isSurelyMeant, isToItself, type MeantConnection } from './connections';
import type { Scene } from './worlds';

export interface Hop {
  /** An `entrance` is a Service's load balancer or node port, so it leads from that Service to itself. */
  readonly type: 'entrance' | 'attachment' | 'route' | 'call';
  readonly from: ObjectRef;
  readonly to: ObjectRef;
  readonly answer: Answer;
  /** A sentence on what blocks it, or on why that is unknown. */
  readonly reason?: string;
  readonly policy?: KubeObject;
  /** The field that blocks it, or else the one that asks for it. */
  readonly field: { readonly object: KubeObject; readonly path: FieldPath };
  /** The name that a call dials. */
  readonly host?: string;
  readonly isNodePort?: boolean;
  /** It is blocked, and perhaps was never meant. */
  readonly isDoubtful?: boolean;
}

type Judged = Pick<Hop, 'answer' | 'reason' | 'policy' | 'field'>;

export const hopKey = ({ from, to }: Hop): string => `${objectKey(from)} ${objectKey(to)}`;

const BY_GRAVITY: readonly Answer[] = ['no', 'unknown', 'yes'];
const rankOf = ({ answer, isDoubtful }: Hop): number => (isDoubtful ? BY_GRAVITY.length : BY_GRAVITY.indexOf(answer));

/** By `hopKey`. Where two ends are joined on several ports or paths, the one that fares worst stands for all. */
export const hopsIn: (scene: Scene) => ReadonlyMap<string, Hop> = memoize((scene) => {
  const calls = connectionsIn(scene).flatMap((each) => (isToItself(each) ? [] : callOf(scene, each)));
  const hops = [...waysIn(scene).flatMap((way) => hopsOn(scene, way)), ...calls];
  const worst = groupsOf(hops, hopKey).map((group) => group.reduce((a, b) => (rankOf(b) < rankOf(a) ? b : a)));
  return new Map(worst.map((hop) => [hopKey(hop), hop]));
});

/** What is left of an earlier hop that a scene lacks: a call whose Service is gone is still dialled, and fails. */
export function remainsOf(hop: Hop, scene: Scene): Hop | undefined {
  const call = callsByHost(scene).get(`${objectKey(hop.from)} ${hop.host ?? ''}`);
  if (!call || findIn(scene, hop.to)) return undefined;
  const field = { object: call.setting.holder, path: call.setting.path };
  return { ...hop, answer: 'no', reason: `${named(hop.to)} is gone.`, policy: undefined, field };
}

const callsByHost = memoize(
  (scene: Scene) => new Map(callsIn(scene).map((call) => [`${objectKey(refOf(call.from.object))} ${call.host}`, call])),
);

function callOf(scene: Scene, connection: MeantConnection): Hop {
  const { call, service, legs, answer } = connection;
  const field = { object: call.setting.holder, path: call.setting.path };
  const lacksPort = answer === 'no' && legs.length === 0;
  const judged = lacksPort
    ? { answer, field, reason: `${named(service)} has no port ${call.port ?? call.impliedPort ?? ''}.` }
    : ((answer === 'no' ? undefined : withoutDns(scene, call.from)) ?? judge(scene, call.from, connection, field));
  const isDoubtful =
    judged.answer === 'no' && (lacksPort ? call.port === undefined : !isSurelyMeant(scene, connection));
  return { type: 'call', from: refOf(call.from.object), to: refOf(service), host: call.host, isDoubtful, ...judged };
}

function withoutDns(scene: Scene, pods: Pods): Judged | undefined {
  const gate = usesClusterDns(pods) ? dnsGateOf(scene, pods) : undefined;
  const policy = gate?.answer === 'no' ? gate.policies[0] : undefined;
  if (!policy) return undefined;
  const reason = `${named(policy)} limits the caller's egress, and no policy lets DNS out.`;
  return { answer: 'no', reason, policy, field: { object: policy, path: pathOfRules(policy, 'egress') } };
}

function judge(
  scene: Scene,
  from: Pods | undefined,
  { service, legs, answer }: Pick<Backend, 'service' | 'legs' | 'answer'>,
  field: Hop['field'],
): Judged {
  if (answer !== 'no') {
    const doubt = answer === 'unknown' ? doubtOn(legs) : undefined;
    return { answer, field, reason: doubt && `It is unknown whether this is let through: ${doubt}.` };
  }
  const causes = legs.flatMap((leg): Cause | [] => causeOf(scene, from, service, leg) ?? []);
  const cause = causes.find(({ isNearMiss }) => isNearMiss) ?? causes[0];
  if (!cause) return { answer, field };
  return { answer, reason: cause.text, policy: cause.policy, field: { object: cause.policy, path: cause.path } };
}

const doubtOn = (legs: readonly Leg[]): string | undefined =>
  legs.flatMap(({ gates }) => gates).find(({ doubt }) => doubt)?.doubt;

const LACKS = {
  port: 'has no such port',
  grant: 'is in a namespace that has no ReferenceGrant for this route',
  subset: 'has no such subset',
};

/** Webhooks and monitors carry no traffic of the application's. */
function hopsOn(scene: Scene, way: Way): Hop[] {
  if (way.type === 'api' || way.type === 'monitor') return [];
  const { holder, caller } = way;
  const attachments = way.attachments.map((attachment): Hop => {
    const { reference, answer, doubt } = attachment;
    const detachment = detachmentOf(way, attachment);
    return {
      ...{ type: 'attachment', from: reference.ref, to: refOf(holder), answer },
      reason: detachment?.text ?? (doubt && `It is unknown whether the route attaches: ${doubt}.`),
      field: { object: holder, path: detachment?.inRoute ?? reference.path },
    };
  });
  const backends = way.backends.map((backend): Hop => {
    const { ref, path, lack } = backend;
    const judged = judge(scene, caller, backend, { object: holder, path });
    const isEntrance = way.type === 'load-balancer';
    return {
      ...{ type: isEntrance ? 'entrance' : 'route', from: refOf(holder), to: ref, ...judged },
      ...(isEntrance && { isNodePort: backend.service?.spec.type === 'NodePort' }),
      ...(lack && { reason: `${named(ref)} ${LACKS[lack]}.` }),
    };
  });
  return [...attachments, ...backends];
}
