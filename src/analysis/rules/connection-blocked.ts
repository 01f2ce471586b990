import { firstOfEach, groupsOf, memoize, named } from '../../base';
import { holds } from '../../kube';
import { type Cause, causeOf } from '../connections/causes';
import {
  connectionKey,
  connectionsByKey,
  connectionsIn,
  connectionsThrough,
  isBlocked,
  type MeantConnection,
} from '../connections/connections';
import { placeOfCall, targetOf } from '../connections/places';
import { type Scene, sceneBefore, sceneOf } from '../connections/worlds';
import { type Place, placeKey } from '../finding';
import { changeTo } from '../fixes/proposals';
import { names, some } from '../reports/phrases';
import type { Simulation } from '../simulate';
import type { Trial } from '../trial';
import { cutOffFromDnsIn } from './policy-blocks-dns';
import { type Report, rule } from './rule';

interface Block {
  readonly connection: MeantConnection;
  readonly cause: Cause;
  /** It got through before this change. */
  readonly isCut: boolean;
  readonly at: Place;
}

export const connectionBlocked = rule('connection-blocked', 'install', (trial, simulation) =>
  groupsOf(blocksIn(trial, simulation), ({ at }) => placeKey(at)).map((blocks) => reportOf(trial, blocks)),
);

export const blocksIn = (trial: Trial, simulation: Simulation): readonly Block[] => blocksOf(simulation)(trial);

const blocksOf = memoize(({ upgrade }: Simulation) =>
  memoize((trial: Trial): Block[] => {
    if (trial.store.count('NetworkPolicy') === 0) return [];
    const scene = sceneOf(trial);
    return connectionsIn(scene)
      .filter(isBlocked)
      .flatMap((connection) => {
        const { call, service, legs } = connection;
        const causes = legs.flatMap((leg) => causeOf(scene, call.from, service, leg) ?? []);
        const cause = causes.find(({ isNearMiss }) => isNearMiss) ?? causes[0];
        const before = upgrade && (connectionsByKey(sceneBefore(upgrade)).get(connectionKey(connection)) ?? []);
        const isCut = !!before?.length && before.every(({ answer }) => answer !== 'no');
        if (!cause || !(isCut || cause.isNearMiss || isSurelyMeant(scene, connection))) return [];
        // A policy that lets nothing out is told once, by what it does to DNS.
        if (
          cause.path[1] === 'policyTypes' &&
          cutOffFromDnsIn(trial).some(({ pods, policy }) => pods === call.from && policy === cause.policy)
        )
          return [];
        const isNew = before?.length === 0 && !cause.isNearMiss;
        const at = placeFor(trial, connection, cause, isNew);
        return at ? { connection, cause, isCut, at } : [];
      });
  }),
);

/** A ConfigMap that many workloads take whole holds addresses that only some of them dial. */
function isSurelyMeant(scene: Scene, { call: { setting }, service }: MeantConnection): boolean {
  const isSameSetting = ({ call: { setting: other } }: MeantConnection): boolean =>
    other.holder === setting.holder && other.name === setting.name;
  return !setting.isInBulk || connectionsThrough(scene, service).filter(isSameSetting).every(isBlocked);
}

/** On the policy, unless the call is what is new. Another set's policy is told of by that set. */
function placeFor(trial: Trial, { call }: MeantConnection, { policy, path }: Cause, isNew: boolean): Place | undefined {
  const atCall = trial.outcomeOf(call.setting.holder) ? placeOfCall(trial, call) : undefined;
  if (trial.outcomeOf(policy)) return (isNew ? atCall : undefined) ?? trial.at(policy, ...path);
  return isNew || !trial.at(policy) ? atCall : undefined;
}

function reportOf(trial: Trial, blocks: readonly [Block, ...Block[]]): Report {
  const [{ cause, at }] = blocks;
  const connections = firstOfEach(
    blocks.map(({ connection }) => connection),
    connectionKey,
  );
  const callers = names(connections.map(({ call }) => call.from.object));
  const targets = some(connections.map(targetOf));
  const atPolicy = trial.at(cause.policy, ...cause.path);
  const isOnPolicy = !!atPolicy && holds(atPolicy, at);
  return {
    at,
    effect: 'harms',
    message: `${callers} ${blocks.every(({ isCut }) => isCut) ? 'can no longer' : 'cannot'} reach ${targets}: ${cause.text}`,
    related: [
      ...(isOnPolicy ? [] : [{ at: atPolicy, message: named(cause.policy) }]),
      ...(isOnPolicy ? connections : []).map(({ call }) => ({
        at: placeOfCall(trial, call),
        message: `${named(call.from.object)} dials it here`,
      })),
    ],
    proposals: isOnPolicy ? changeTo(cause.meant, at) : [],
  };
}
