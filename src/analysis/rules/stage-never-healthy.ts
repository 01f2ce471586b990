import { mapDefined, named } from '../../base';
import type { Wait } from '../../cluster';
import {
  isCustom,
  isSameObject,
  type KubeObject,
  type Manifest,
  objectKey,
  type ObjectRef,
  within,
  writtenRefOf,
} from '../../kube';
import type { StageFailure } from '../../kubectl';
import { isOutside } from '../elsewhere';
import { names } from '../reports/phrases';
import type { Trial } from '../trial';
import { type Report, rule } from './rule';

export const stageNeverHealthy = rule('stage-never-healthy', 'both', function* (trial, { install, upgrade }) {
  for (const [i, failure] of (trial.firstAttempt.failures ?? []).entries()) {
    // Whatever fails after a refusal may only follow from it.
    if (failure.refused.length > 0) return;
    const deadlocks = deadlocksIn(trial, failure);
    yield* trial === install ? deadlocks.flatMap((each) => onFirstInstall(each, upgrade)) : deadlocks;
    const first = failure.unhealthy.find(({ object }) => !mayBeBoundByOthers(trial, object));
    if (!first || i > 0 || deadlocks.length > 0 || isToldElsewhere(trial, failure)) continue;
    yield {
      at: trial.at(first.object, ...(first.path ?? ['metadata', 'name'])),
      effect: 'fails',
      assumes: isToolInferred(trial),
      message: `${named(first.object)} ${first.text}. ${consequenceOf(failure)}`,
    };
  }
});

/** Where the upgrade is held up in the same way, it is the one to tell. */
function onFirstInstall(deadlock: Report, upgrade: Trial | undefined): Report[] {
  const onUpgrade = upgrade?.firstAttempt.failures?.flatMap((failure) => deadlocksIn(upgrade, failure)) ?? [];
  if (onUpgrade.some(({ about }) => about === deadlock.about)) return [];
  return [{ ...deadlock, message: `On a first install, ${deadlock.message}` }];
}

/** Objects of a stage that wait for an object of a later one. */
function deadlocksIn(trial: Trial, failure: StageFailure): Report[] {
  const { namespace } = trial.input.delivery;
  const unhealthy = new Map(failure.unhealthy.map((each) => [each.object.metadata.uid, each]));
  return mapDefined(trial.firstAttempt.notes, (note): Report | undefined => {
    if (note.type !== 'waits' || !note.wait) return undefined;
    const { subject, wait } = note;
    const root = trial.rootOf(subject);
    const stuck = unhealthy.get(root.metadata.uid);
    const ref = awaitedIn(wait);
    const late = stuck && ref && failure.unsent.find(({ body }) => isSameObject(ref, writtenRefOf(body, namespace)));
    if (!late) return undefined;
    // If it still waits once everything is sent, the order is not the cause.
    const lasting = trial.blockedIn(root).filter((blocked) => blocked.wait.reason === wait.reason);
    if (lasting.some((blocked) => awaitedIn(blocked.wait)?.name === ref.name)) return undefined;
    const path = [...(wait.path ?? []), ...(wait.reason === 'create-refused' ? (wait.refusal.path ?? []) : [])];
    return {
      at: trial.at(subject, ...path),
      about: objectKey(ref),
      effect: 'fails',
      // A cluster that has had the set before has the later object already.
      assumes: !trial.knowsAll(ref.kind, ref.namespace) || isToolInferred(trial),
      message: `${named(root)} ${stuck.text}: it waits for ${named(ref)}, which is sent after it. ${consequenceOf(failure)}`,
      related: [{ at: within(late.origin, 'metadata', 'name'), message: `${named(ref)} is sent later` }],
    };
  });
}

function awaitedIn(wait: Wait): ObjectRef | undefined {
  if (wait.reason === 'create-refused') return wait.refusal.party;
  return 'ref' in wait ? wait.ref : undefined;
}

/** A claim that waits for its first pod may get one from a custom object, or from a set that does not wait for this one. */
function mayBeBoundByOthers({ input, objects }: Trial, object: KubeObject): boolean {
  if (!input.delivery.deployer || object.kind !== 'PersistentVolumeClaim') return false;
  const mentions = ({ body }: Manifest): boolean =>
    JSON.stringify(body.spec ?? {}).includes(`"${object.metadata.name}"`);
  if (input.later?.some(mentions)) return false;
  const isUser = (manifest: Manifest): boolean => isOutside(input, manifest) && mentions(manifest);
  return objects.some(isCustom) || input.elsewhere().some(isUser);
}

const isToolInferred = ({ input }: Trial): boolean => input.declared?.delivery === false;

/** What is held up even once everything is sent has a rule of its own, but for a Job that is suspended. */
function isToldElsewhere(trial: Trial, { unhealthy }: StageFailure): boolean {
  const isBlocked = (object: KubeObject): boolean =>
    trial.blockedIn(trial.rootOf(object)).some(({ wait }) => wait.reason !== 'suspended');
  return unhealthy.some(({ object }) => isBlocked(object));
}

export function consequenceOf({ tool, stage, unsent }: StageFailure): string {
  const never = names(unsent.map(({ body }) => writtenRefOf(body)));
  if (unsent.length === 0) return `${tool} fails at ${stage}.`;
  return `${tool} stops at ${stage}, so ${never} ${unsent.length > 1 ? 'are' : 'is'} never applied.`;
}
