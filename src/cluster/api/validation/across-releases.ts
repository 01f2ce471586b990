// Rules are relaxed and tightened over the releases. To learn which an error's rule is, the other releases are asked.
import { deepEqual, ensure } from '../../../base';
import { type FieldError, type Release, RELEASES } from '../../../kube';

type Validate = (release: Release) => readonly FieldError[];

/**
 * Has each error name the nearest release that accepts its field. Kubernetes holds no stored object to a rule that it
 * has tightened, so such an error is left out of an update if `validateOld` finds it in the stored object too.
 */
export function acrossReleases(
  errors: readonly FieldError[],
  release: Release,
  validate: Validate,
  validateOld: Validate,
): FieldError[] {
  const acceptedBy = acceptance(validate);
  let stored: readonly FieldError[] | undefined;
  const later = RELEASES.filter(({ minor }) => minor > release.minor);
  const earlier = RELEASES.filter(({ minor }) => minor < release.minor).reverse();
  return errors.flatMap((error) => {
    const accepts = acceptedBy(error);
    const told = (sentence: string): FieldError => ({ ...error, explanation: `${error.explanation} ${sentence}` });
    // Most errors hold in every release, which the one furthest off shows.
    const nearestAccepting = (releases: readonly Release[]): Release | undefined =>
      releases.slice(-1).some(accepts) ? releases.find(accepts) : undefined;
    const relaxed = nearestAccepting(later);
    if (relaxed) return told(`Kubernetes ${relaxed.version} is the first to allow it.`);
    const lenient = nearestAccepting(earlier);
    if (!lenient) return error;
    if ((stored ??= validateOld(release)).some((other) => deepEqual(other, error))) return [];
    return release.isAssumed ? error : told(`The API server took it up to Kubernetes ${lenient.version}.`);
  });
}

/** Those of the errors that every release gives. */
export function commonErrors(errors: readonly FieldError[], validate: Validate): FieldError[] {
  const acceptedBy = acceptance(validate);
  return errors.filter((error) => !RELEASES.some(acceptedBy(error)));
}

/** Tells whether a release finds no error where this one is. Each release is asked once at most. */
function acceptance(validate: Validate): (error: FieldError) => (release: Release) => boolean {
  const faulty = new Map<Release, ReadonlySet<string>>();
  const placeOf = ({ path }: FieldError): string => JSON.stringify(path);
  return (error) => (release) =>
    !ensure(faulty, release, () => new Set(validate(release).map(placeOf))).has(placeOf(error));
}
