// The object is there, but in another namespace.
import { code, memoize, named, onlyOf, valueAt } from '../../../base';
import { isFallbackNamespace } from '../../../delivery';
import { ADD_ON_KINDS, kindOf, type KubeObject, type Manifest, type ObjectRef, textAt, type Use } from '../../../kube';
import { isOutside } from '../../elsewhere';
import type { Fix } from '../../finding';
import { setting } from '../../fixes/proposals';
import { isCopied } from '../../relations/copies';
import { type Provided, providedAmong, providedBySet } from '../../relations/provided';
import { isUnused } from '../../relations/usage';
import type { Trial } from '../../trial';
import { type Evidence, hasKeysFor, mayBeOperated, partyOf, type Sought } from './evidence';

/** What is named for these is shared on purpose, so that it has other users says nothing. */
const SHARED: readonly Use[] = ['backend', 'parent', 'provider'];
/** Bounds the work where each of many namespaces has an object of one name. */
const NAMESAKES_MAX = 20;

export function inOtherNamespace(sought: Sought): Evidence | undefined {
  const { trial, holder, references } = sought;
  const [{ ref }] = references;
  // A kind that is not known may have no namespace, and seek its objects in its operator's.
  const isUnplaced = references[0].isGuessed && !ADD_ON_KINDS.has(kindOf(holder)) && namesNoNamespace(trial, holder);
  if (!ref.namespace || isUnplaced) return undefined;
  const isAway = (each: Provided): boolean =>
    !!each.ref.namespace && each.ref.namespace !== ref.namespace && hasKeysFor(sought, each);
  // An earlier set is another set, whether or not its object is in the slice that this one is played onto.
  const inSet = providedBySet(trial).namesakesOf(ref).slice(0, NAMESAKES_MAX).filter(isAway);
  const namesakes = inSet.length > 0 ? inSet : inOtherSets(sought).filter(isAway);
  const [other] = namesakes;
  if (!other || namesakes.some((each) => isCopiedIn(trial, each))) return undefined;
  const owner = trial.store.find(other.maker ?? other.ref);
  if ([other.ref, ref].some(({ namespace }) => isFallbackNamespace(trial.input.delivery, namespace))) {
    // A chart that fixes some of its namespaces is meant to be installed there, and another folder may be applied anywhere.
    const isOpen = trial.input.delivery.method === 'helm' || inSet.length === 0;
    const destinations = destinationsAmong(trial.input.elsewhere());
    if (isOpen || [other.ref, ref].some(({ namespace }) => namespace !== 'default' && destinations.has(namespace)))
      return undefined;
  }
  const [here, there] = [code(ref.namespace), code(other.ref.namespace ?? '')];
  const hint = namesNoNamespace(trial, owner)
    ? `${named(other.maker ?? other.ref)} names no namespace, so it lands in ${there}.`
    : namesNoNamespace(trial, holder) && ref.namespace === holder.metadata.namespace
      ? `There is one in ${there}, but ${named(holder)} names no namespace.`
      : `There is one in ${there}.`;
  return {
    cause: `there is no ${named(ref)} in namespace ${here}`,
    hint,
    isUnmistakable: ref.kind.includes('.'),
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
  if (!only || mayBeOperated(sought, only.ref.namespace)) return [];
  return SHARED.includes(use) || (!!input.delivery.deployer && isUnused(trial, only)) ? [only] : [];
}

export function isCopiedIn({ input }: Trial, original: Provided): boolean {
  return isCopied(original, input.manifests) || isCopied(original, input.elsewhere());
}

/** The namespaces into which Argo CD or Flux is told to deploy. A deployer that was not followed may send this set there. */
const destinationsAmong = memoize(
  (manifests: readonly Manifest[]): ReadonlySet<string | undefined> =>
    new Set(
      manifests.map(
        ({ body }) => textAt(body, 'spec', 'destination', 'namespace') || textAt(body, 'spec', 'targetNamespace'),
      ),
    ),
);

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
