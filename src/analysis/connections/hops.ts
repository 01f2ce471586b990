// Each step that traffic is meant to take on its way to a Service, from outside the cluster or from a workload.
import { type FieldPath, groupsOf, memoize, named } from '../../base';
import { type KubeObject, objectKey, type ObjectRef, podSelectorOf, refOf } from '../../kube';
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
import { causeOf, pathOfRules } from './causes';
import { callsIn, connectionsIn, isSurelyMeant, isToItself, type MeantConnection } from './connections';
import type { Scene } from './worlds';

export interface Hop {
  /** An `entrance` is a Service's load balancer or node port, so it leads from that Service to itself. */
  readonly type: 'entrance' | 'attachment' | 'route' | 'call';
  readonly from: ObjectRef;
  readonly to: ObjectRef;
  readonly answer: Answer;
  /** The ports, as they are asked for, on which it gets through or may. */
  readonly open: readonly string[];
  /** The Service or Gateway that it names, if the cluster has that or had it. */
  readonly target?: ObjectRef;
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
  const worst = groupsOf(hops, hopKey).map((group) => ({
    ...group.reduce((a, b) => (rankOf(b) < rankOf(a) ? b : a)),
    open: [...new Set(group.flatMap(({ open }) => open))],
  }));
  return new Map(worst.map((hop) => [hopKey(hop), hop]));
});

/** What an earlier hop is in a later scene. One whose target is gone is still asked for, and fails. */
export function successorOf(earlier: Hop, scene: Scene): Hop | undefined {
  const hop = hopsIn(scene).get(hopKey(earlier));
  const { target, from, host = '' } = earlier;
  if (!target || findIn(scene, target)) return hop;
  const setting = callsByHost(scene).get(`${objectKey(from)} ${host}`)?.setting;
  const field = hop?.field ?? (setting && { object: setting.holder, path: setting.path });
  return field && { ...earlier, answer: 'no', open: [], reason: `${named(target)} is gone.`, policy: undefined, field };
}

const openOn = (port: string | number | undefined, answer: Answer): string[] =>
  answer === 'no' ? [] : [String(port ?? '')];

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
  const [from, to] = [refOf(call.from.object), refOf(service)];
  const open = openOn(call.port ?? call.impliedPort, judged.answer);
  return { type: 'call', from, to, target: to, host: call.host, open, isDoubtful, ...judged };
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
    if (service && legs.length === 0 && podSelectorOf(service))
      return { answer, field, reason: `${named(service)} leads to no pod that is known.` };
    const doubt = answer === 'unknown' ? doubtOn(legs) : undefined;
    return { answer, field, reason: doubt && `It is unknown whether this is let through: ${doubt}.` };
  }
  const cause = causeOf(scene, from, service, legs);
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
      ...{ type: 'attachment', from: reference.ref, to: refOf(holder), answer, open: openOn('', answer) },
      target: attachment.parent && !attachment.isPresumed ? reference.ref : undefined,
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
      open: openOn(backend.port?.value ?? backend.servicePort?.port, judged.answer),
      target: backend.service && ref,
      ...(isEntrance && { isNodePort: backend.service?.spec.type === 'NodePort' }),
      ...(lack && { reason: `${named(ref)} ${LACKS[lack]}.` }),
    };
  });
  return [...attachments, ...backends];
}
