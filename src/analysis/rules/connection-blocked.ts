import { firstOfEach, groupsOf, list, memoize, named } from '../../base';
import { holds } from '../../kube';
import { type Cause, causeOf } from '../connections/causes';
import {
  connectionKey,
  connectionsAround,
  connectionsByKey,
  isBlocked,
  isSurelyMeant,
} from '../connections/connections';
import { placeOfCall, targetOf } from '../connections/places';
import { sceneBefore, sceneOf } from '../connections/worlds';
import { type Place, placeKey } from '../finding';
import { changeTo } from '../fixes/proposals';
import { callerOf, closedWaysIn, destinationOf } from '../inbound/blocks';
import { some } from '../reports/phrases';
import type { Simulation } from '../simulate';
import type { Trial } from '../trial';
import { cutOffFromDnsIn } from './policy-blocks-dns';
import { type Report, rule } from './rule';

const CALLERS_SHOWN = 3;

interface Block {
  /** Who cannot reach what, as phrases. */
  readonly caller: string;
  readonly target: string;
  /** The field that shows that the connection is meant. */
  readonly party: ReturnType<Trial['party']>;
  readonly cause: Cause;
  /** It got through before this change. */
  readonly isCut: boolean;
  readonly at: Place;
}

export const connectionBlocked = rule('connection-blocked', 'install', (trial, simulation) =>
  groupsOf(blocksIn(trial, simulation), ({ at }) => placeKey(at)).map((blocks) => reportOf(trial, blocks)),
);

/** Passes the reports on places at which this rule tells of no connection. */
export function untoldAsBlock(trial: Trial, simulation: Simulation): (report: Report) => boolean {
  const told = new Set(blocksIn(trial, simulation).map(({ at }) => placeKey(at)));
  return ({ at }) => !!at && !told.has(placeKey(at));
}

const blocksIn = (trial: Trial, simulation: Simulation): readonly Block[] => blocksOf(simulation)(trial);

const blocksOf = memoize((simulation: Simulation) =>
  memoize((trial: Trial): Block[] => {
    if (trial.store.count('NetworkPolicy') === 0) return [];
    const [scene, { upgrade }] = [sceneOf(trial), simulation];
    const fromWithin = connectionsAround(trial)
      .filter(isBlocked)
      .flatMap((connection) => {
        const { call, service, legs } = connection;
        const cause = causeOf(scene, call.from, service, legs);
        const before = upgrade && (connectionsByKey(sceneBefore(upgrade)).get(connectionKey(connection)) ?? []);
        const isCut = !!before?.length && before.every(({ answer }) => answer !== 'no');
        if (!cause || !(isCut || cause.isNearMiss || isSurelyMeant(scene, connection))) return [];
        // A policy that lets nothing out is told once, by what it does to DNS.
        if (cause.path[1] === 'policyTypes' && cutOffFromDnsIn(trial).get(call.from)?.policy === cause.policy)
          return [];
        const isNew = before?.length === 0 && !cause.isNearMiss;
        const caller = named(call.from.object);
        const party = { at: placeOfCall(trial, call), message: `${caller} dials it here` };
        const at = placeFor(trial, trial.outcomeOf(call.setting.holder) && party.at, cause, isNew);
        return at ? { caller, target: targetOf(connection), party, cause, isCut, at } : [];
      });
    const fromOutside = closedWaysIn(trial, simulation).flatMap((closed) => {
      const { way, backend, cause, isCut, isNew } = closed;
      const party = trial.party(way.holder, ...backend.path);
      const at = placeFor(trial, trial.outcomeOf(way.holder) && party.at, cause, isNew && !cause.isNearMiss);
      return at ? { caller: callerOf(closed), target: destinationOf(closed), party, cause, isCut, at } : [];
    });
    return [...fromWithin, ...fromOutside];
  }),
);

/** On the policy, unless the call is what is new. Another set's policy is told of by that set. */
function placeFor(trial: Trial, atCall: Place | undefined, { policy, path }: Cause, isNew: boolean): Place | undefined {
  if (trial.outcomeOf(policy)) return (isNew ? atCall : undefined) ?? trial.at(policy, ...path);
  return isNew || !trial.at(policy) ? atCall : undefined;
}

function reportOf(trial: Trial, blocks: readonly [Block, ...Block[]]): Report {
  const [{ cause, at }] = blocks;
  const connections = firstOfEach(blocks, ({ caller, target }) => `${caller} ${target}`);
  const callers = list([...new Set(connections.map(({ caller }) => caller))], 'and', CALLERS_SHOWN);
  const targets = some(connections.map(({ target }) => target));
  const atPolicy = trial.at(cause.policy, ...cause.path);
  const isOnPolicy = !!atPolicy && holds(atPolicy, at);
  return {
    at,
    effect: 'harms',
    message: `${callers} ${blocks.every(({ isCut }) => isCut) ? 'can no longer' : 'cannot'} reach ${targets}: ${cause.text}`,
    related: isOnPolicy ? connections.map(({ party }) => party) : [{ at: atPolicy, message: named(cause.policy) }],
    proposals: isOnPolicy ? changeTo(cause.meant, at) : [],
  };
}
