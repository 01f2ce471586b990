// The object is there, but in another namespace.
import { code, named, valueAt } from '../../../base';
import { type KubeObject, type ObjectRef, textAt, type Use } from '../../../kube';
import { isOutside } from '../../elsewhere';
import type { Fix } from '../../finding';
import { setting } from '../../fixes/proposals';
import { isCopied } from '../../relations/copies';
import { mayBeOperated } from '../../relations/made';
import { type Provided, providedAmong, providedIn } from '../../relations/provided';
import { isUnused } from '../../relations/usage';
import type { Trial } from '../../trial';
import { type Evidence, hasKeysFor, onlyOf, partyOf, type Sought } from './evidence';

/** What is named for these is shared on purpose, so that it has other users says nothing. */
const SHARED: readonly Use[] = ['backend', 'parent', 'provider'];

export function inOtherNamespace(sought: Sought): Evidence | undefined {
  const { trial, holder, references } = sought;
  const [{ ref }] = references;
  if (!ref.namespace) return undefined;
  const isAway = (each: Provided): boolean =>
    !!each.ref.namespace && each.ref.namespace !== ref.namespace && hasKeysFor(sought, each);
  const inSet = providedIn(trial).namesakesOf(ref).filter(isAway);
  const namesakes = inSet.length > 0 ? inSet : inOtherSets(sought).filter(isAway);
  const [other] = namesakes;
  if (!other || namesakes.some((each) => isCopiedIn(trial, each)) || mayBeOperated(trial, ref)) return undefined;
  const owner = trial.store.find(other.maker ?? other.ref);
  const [isOthersOmitted, isHoldersOmitted] = [namesNoNamespace(trial, owner), namesNoNamespace(trial, holder)];
  // A chart that fixes some of its namespaces is meant to be installed there.
  if (isNamespaceGuessed(trial) && [other.ref, ref].some((each) => each.namespace === trial.input.delivery.namespace))
    if (trial.input.delivery.method === 'helm' || inSet.length === 0) return undefined;
  const [here, there] = [code(ref.namespace), code(other.ref.namespace ?? '')];
  const hint = isOthersOmitted
    ? `${named(other.maker ?? other.ref)} names no namespace, so it lands in ${there}.`
    : isHoldersOmitted && ref.namespace === holder.metadata.namespace
      ? `There is one in ${there}, but ${named(holder)} names no namespace.`
      : `There is one in ${there}.`;
  return {
    cause: `there is no ${named(ref)} in namespace ${here}`,
    hint,
    other: partyOf(other),
    proposals: namesakes.length === 1 ? proposalsFor(sought, other, owner) : [],
  };
}

/** Any application may have an object of a common name, so another set's counts only if it is the one of its name. */
function inOtherSets(sought: Sought): Provided[] {
  const { trial, references } = sought;
  const [{ ref, use }] = references;
  const { input } = trial;
  const namesakes = providedAmong(input.elsewhere())
    .namesakesOf(ref)
    .filter(({ body, origin }) => origin && isOutside(input, { body, origin }));
  const only = onlyOf(namesakes);
  return only && (SHARED.includes(use) || (!!input.delivery.deployer && isUnused(trial, only))) ? [only] : [];
}

export function isCopiedIn({ input }: Trial, original: Provided): boolean {
  return isCopied(original, input.manifests) || isCopied(original, input.elsewhere());
}

function isNamespaceGuessed({ input: { delivery } }: Trial): boolean {
  return delivery.namespace === 'default' && !delivery.deployer;
}

function namesNoNamespace(trial: Trial, object: KubeObject | undefined): boolean {
  const written = object && trial.written(object);
  return !!written && textAt(written, 'metadata', 'namespace') === '';
}

function proposalsFor(sought: Sought, other: Provided, owner: KubeObject | undefined): Fix[] {
  const { trial, holder, references } = sought;
  const [{ ref, path, use }] = references;
  const beside = [...path.slice(0, -1), 'namespace'];
  const canName = valueAt(holder, beside) !== undefined || (use === 'parent' && /^Gateway\.gateway/.test(ref.kind));
  if (path.at(-1) === 'name' && canName) {
    const { namespace } = other.ref;
    return setting(`Set namespace to ${namespace ?? ''}`, trial.at(holder, ...beside), namespace);
  }
  const move = (object: KubeObject, { namespace }: ObjectRef): Fix[] => {
    const title = `Put ${object.kind} ${object.metadata.name} in namespace ${namespace ?? ''}`;
    return setting(title, trial.at(object, 'metadata', 'namespace'), namespace);
  };
  if (namesNoNamespace(trial, holder)) return move(holder, other.ref);
  const canMove = owner && trial.outcomeOf(owner) && isUnused(trial, other);
  return canMove ? move(owner, ref) : [];
}
