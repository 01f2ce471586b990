// What admission reads in a run, apart from what is stored: the policies of other sets, and the set's own.

import { deepEqual, groupsOf, memoize } from '../../base';
import { BINDING, MUTATING_KINDS, POLICY, type Standing } from '../../cluster';
import { groupOf, isBuiltInGroup, type KubeObject, type Manifest, objectKey, textAt, writtenRefOf } from '../../kube';
import { decoderFor } from '../elsewhere';
import type { SimulationInput } from '../input';
import { parametersAmong } from './parameters';

const SENT_WITH_IT = 'Only a first install, which is sent with the policy, gets past it.';
const IN_ANOTHER_SET = 'The policy is in another set, and is taken to be in force.';

const hasKind = ({ body }: Manifest, kinds: readonly string[]): boolean =>
  typeof body.kind === 'string' && kinds.includes(body.kind) && isBuiltInGroup(groupOf(textAt(body, 'apiVersion')));

const POLICY_KINDS = [POLICY, BINDING];

/** Whether it is a ValidatingAdmissionPolicy or a binding of one. */
export const isPolicy = (manifest: Manifest): boolean => hasKind(manifest, POLICY_KINDS);

const keyOf = ({ body }: Manifest): string => objectKey(writtenRefOf(body));

export function standingFor(input: SimulationInput): Standing[] {
  const { manifests, admission = [], presumedAdmission = [], release, delivery } = input;
  const others = [...admission, ...presumedAdmission];
  const ownPolicies = manifests.filter(isPolicy);
  if (ownPolicies.length === 0 && !others.some(isPolicy)) return [];
  const policies = [...ownPolicies, ...others.filter(isPolicy)];
  const own = [
    ...ownPolicies,
    ...manifests.filter((each) => hasKind(each, MUTATING_KINDS)),
    ...parametersAmong(
      policies,
      (kind) => manifests.filter(({ body }) => writtenRefOf(body).kind === kind),
      ({ body }) => body,
    ),
  ];
  const replaced = new Set([...own, ...disputedAmong(presumedAdmission)].map(keyOf));
  const standing = (some: readonly Manifest[], presumption?: string): Standing[] =>
    some.flatMap((manifest) => {
      const { object } = decoderFor(release)(manifest);
      return object
        ? { object: placed(object, manifest, delivery.namespace), origin: manifest.origin, presumption }
        : [];
    });
  const isKept = (manifest: Manifest): boolean => !replaced.has(keyOf(manifest));
  return [
    ...standing(admission.filter(isKept)),
    ...standing(presumedAdmission.filter(isKept), IN_ANOTHER_SET),
    ...standing(own, SENT_WITH_IT),
  ];
}

/** Decoding puts an object that names no namespace into `default`. */
function placed(object: KubeObject, { body }: Manifest, namespace: string): KubeObject {
  const isPlaced = !object.metadata.namespace || textAt(body, 'metadata', 'namespace') !== '';
  return isPlaced ? object : { ...object, metadata: { ...object.metadata, namespace } };
}

/** One version of each object of which several sets hold different ones. Nothing says which is in force. */
export const disputedAmong: (presumed: readonly Manifest[]) => Manifest[] = memoize((presumed) => {
  const contentOf = ({ body: { metadata, ...content } }: Manifest): unknown => content;
  return groupsOf(presumed, keyOf).flatMap(([first, ...rest]) =>
    rest.every((other) => deepEqual(contentOf(other), contentOf(first))) ? [] : first,
  );
});
