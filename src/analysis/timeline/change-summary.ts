import { type FieldPath, own, valueAt } from '../../base';
import type { Change } from '../../cluster';
import { asJson, controllerOf, isArgoRollout, isDeleting, isKind, type KubeObject, rolloutStatusOf } from '../../kube';
import { differences, type Mark } from '../../timeline';
import { changesObject, refusalPhrase } from '../impact/fates';
import { isByUser } from '../impact/inventory';
import { stateOf } from '../impact/object-state';
import type { Entry, Version } from './history';
import { stateIn } from './spans';

/** What a change did to its object. */
export interface ChangeSummary {
  /** A predicate, to follow the object's name: `is scaled to 3`. */
  readonly what: string;
  readonly routine: boolean;
  readonly mark?: Mark['type'];
  /** Given only where the write's own reason does not explain it. */
  readonly cause?: string;
  /** The field behind it, such as the first that a user's command changed. */
  readonly field?: FieldPath;
}

const REPLICAS = ['spec', 'replicas'];
const SELECTOR = ['spec', 'selector'];
const PASSING_MAX_MS = 1000;
const ROUTINE: ChangeSummary = { what: 'has a new status', routine: true };

const notable = (what: string, mark?: ChangeSummary['mark']): ChangeSummary => ({ what, routine: false, mark });

/** What a write of Argo Rollouts' controller does, by its reason. */
const UPDATE_MOVES: Readonly<Record<string, (change: Change) => string>> = {
  'update-begins': () => 'begins an update',
  step: ({ object }) => nextStepOf(object),
  'pause-begins': () => 'pauses',
  analysis: () => 'is analysed',
  weight: () => 'shifts its traffic',
  cleared: () => 'is cleared for the switch',
  promoted: () => 'is fully promoted',
  'switch-service': () => 'is switched',
  'scale-down-delay': () => 'is kept for a while',
};

/** By the label of the state that an object enters. Any other is a status of kubectl's, and is quoted as it is. */
const STATE_PHRASES: Readonly<Record<string, string>> = {
  Pending: 'is pending',
  Starting: 'is starting',
  Restarting: 'restarts',
  'Not ready': 'is not ready',
  Ready: 'is ready',
  Complete: 'completes',
  Completed: 'completes',
  Error: 'exits with an error',
  Failed: 'fails',
  Stalled: 'stalls',
  'Pods refused': 'cannot create its pods',
  'Invalid spec': 'has an invalid spec',
};

export function summarize(entry: Entry): ChangeSummary {
  if ('refusal' in entry) return notable(refusalPhrase(entry.refusal), 'refused');
  const { change, object } = entry;
  if (!change) return { what: 'is there', routine: true };
  if (isPassingRefusal(entry)) return ROUTINE;
  return change.object === object ? summarizeWrite(change) : summarizeBackends(entry);
}

/** Whether a controller only reports refused pods that it creates a moment later, as once their ServiceAccount is there. */
function isPassingRefusal({ object, change, history, index }: Version): boolean {
  const isRefused = (version: KubeObject): boolean => stateOf(version).label === 'Pods refused';
  if (object.kind === 'Pod' || !change?.before || isByUser(change)) return false;
  if (!isRefused(object) || isRefused(change.before)) return false;
  const healed = history.versions.find((later) => later.index > index && !isRefused(later.object))?.change;
  return !!healed && healed.atMs - change.atMs <= PASSING_MAX_MS;
}

/** A Service does not change with its backends, but its lane shows them. */
function summarizeBackends(version: Version): ChangeSummary {
  const state = stateIn(version)?.state;
  if (!version.previous || state === stateIn(version.previous)?.state) return ROUTINE;
  return state === 'ready'
    ? { ...notable('gets its first backend'), cause: 'One of its endpoints is ready.', field: SELECTOR }
    : { ...notable('loses its last backend'), cause: 'None of its endpoints is ready.', field: SELECTOR };
}

function summarizeWrite(change: Change): ChangeSummary {
  const { type, object, before } = change;
  if (type === 'ADDED' || !before) return notable('is created');
  if (type === 'DELETED') return notable(isDeleting(before) ? 'is gone' : 'is deleted');
  if (isDeleting(object) && !isDeleting(before))
    return notable(object.kind === 'Pod' ? 'is told to stop' : 'is being deleted');
  const owner = controllerOf(object);
  const ownerBefore = controllerOf(before);
  if (owner && owner.uid !== ownerBefore?.uid) return notable(`is adopted by ${owner.kind} ${owner.name}`, 'adopted');
  if (ownerBefore && !owner) return notable(`is released by ${ownerBefore.kind} ${ownerBefore.name}`, 'released');
  const isPod = object.kind === 'Pod';
  const replicas = isPod ? undefined : valueAt(object, REPLICAS);
  const isScaled = typeof replicas === 'number' && replicas !== valueAt(before, REPLICAS);
  if (isByUser(change) && changesObject({ result: 'configured', before, after: object })) {
    const fields = differences(asJson(before), asJson(object)).map(({ path }) => path);
    const intended = fields.filter(([top]) => top !== 'metadata');
    const what = isScaled && intended.length === 1 ? `is scaled to ${replicas}` : 'is changed';
    return { ...notable(what, 'changed'), field: intended[0] };
  }
  if (isScaled) return notable(`is scaled to ${replicas}`);
  const move = own(UPDATE_MOVES, change.why.reason);
  if (move) return notable(move(change));
  if (isKind(object, 'Service') && addressOf(object) !== addressOf(before)) return notable('gets an outside address');
  const [now, was] = [stateOf(object), stateOf(before)];
  if (now.node !== was.node) return notable(`is placed on ${now.node ?? ''}`);
  const isNotable = isPod ? !isDeleting(object) : now.state === 'failed' || now.state === 'completed';
  if (!isNotable || now.label === was.label) return ROUTINE;
  return notable(own(STATE_PHRASES, now.label) ?? `reports ${now.label}`);
}

function nextStepOf(rollout: KubeObject): string {
  const { steps = [] } = (isArgoRollout(rollout) ? rollout.spec.strategy?.canary : undefined) ?? {};
  const { currentStepIndex: index = 0 } = rolloutStatusOf(rollout);
  return index < steps.length ? `goes on to step ${index + 1} of ${steps.length}` : 'has done all its steps';
}

function addressOf(service: KubeObject): unknown {
  return valueAt(service, ['status', 'loadBalancer', 'ingress', 0, 'ip']);
}
