import { isRolling, type KubeObject, refOf } from '../../kube';
import type { Place } from '../finding';
import type { Simulation } from '../simulate';
import type { Trial } from '../trial';
import { accessHovers } from './access';
import { callHovers, hostHovers } from './calls';
import { environmentHovers } from './environment';
import { explainedTrialOf, objectsIn } from './explained';
import { identityHovers } from './identity';
import { monitorHovers } from './monitors';
import { policyHovers } from './network-policies';
import { portHovers } from './ports';
import { makerHovers, referenceHovers } from './references';
import { forecastsOf, rolloutHovers } from './rollout';
import { labelHovers, nodeSelectorHovers, selectorHovers } from './selectors';
import { type FieldHover, paragraphs } from './text';
import { listenerHovers, wayHovers } from './ways';

export interface Hover {
  /** A field that is written. The hover is for its key and, if it is a scalar, its value. */
  readonly at: Place;
  readonly markdown: string;
}

const TOPICS: readonly ((trial: Trial, object: KubeObject) => Iterable<FieldHover>)[] = [
  identityHovers,
  selectorHovers,
  labelHovers,
  nodeSelectorHovers,
  portHovers,
  environmentHovers,
  referenceHovers,
  accessHovers,
  makerHovers,
  monitorHovers,
  policyHovers,
  callHovers,
  hostHovers,
  wayHovers,
  listenerHovers,
];

const REFUSED_UPGRADE = '*The upgrade of this object is refused. On a first install:*';

export function hoversOf(simulation: Simulation, source: string): Hover[] {
  const trial = explainedTrialOf(simulation);
  const objects = objectsIn(trial, source);
  const forecasts = forecastsOf(trial, objects);
  return objects.flatMap((object) => {
    const forecast = forecasts.get(object);
    const caveat = trial !== simulation.current && simulation.current.wasRefused(refOf(object)) && REFUSED_UPGRADE;
    const hovers = [
      ...TOPICS.flatMap((topic) => [...topic(trial, object)]),
      ...(forecast && isRolling(object) ? rolloutHovers(trial, object, forecast) : []),
    ];
    return hovers.flatMap(({ path, markdown }) => {
      const at = trial.at(object, ...path);
      return at && trial.written(object, ...path) !== undefined ? [{ at, markdown: paragraphs(caveat, markdown) }] : [];
    });
  });
}
