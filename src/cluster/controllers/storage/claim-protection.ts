import { code, list } from '../../../base';
import { isDeleting } from '../../../kube';
import { CLAIM_PROTECTION } from '../../api/admission/storage';
import { controller, watch } from '../../controller';
import { claimsOf, claimsUsedBy, podsUsingClaim } from '../../store/claims';
import { removeFinalizer } from '../finalizers';

/**
 * A deleted claim stays while any scheduled pod names it, even one that has finished.
 * Models processPVC() in pkg/controller/volume/pvcprotection/pvc_protection_controller.go.
 */
export const claimProtection = controller(
  'claim-protection',
  {
    kind: 'PersistentVolumeClaim',
    cares: isDeleting,
    wakesOn: [
      watch('Pod', ({ object, after }, store) =>
        !after || after.metadata.deletionGracePeriodSeconds === 0
          ? claimsUsedBy(object, store).filter(isDeleting)
          : undefined,
      ),
    ],
  },
  (claim, api) => {
    if (!isDeleting(claim)) return undefined;
    const users = podsUsingClaim(api.store, claim).filter((pod) => {
      // A pod that is deleted in the foreground waits for its own ephemeral claim.
      const isOwn = claimsOf(pod).some(({ name, ephemeral }) => ephemeral && name === claim.metadata.name);
      return pod.spec.nodeName && !(isOwn && pod.metadata.deletionGracePeriodSeconds === 0);
    });
    const names = list(
      users.map(({ metadata }) => code(metadata.name)),
      'and',
      3,
    );
    api.waitsFor(users[0] && { reason: 'claim-in-use', text: `The claim is not removed while in use by ${names}.` });
    if (users.length === 0)
      removeFinalizer(api, claim, CLAIM_PROTECTION, { reason: 'unprotected', text: 'No pod uses the claim.' });
    return undefined;
  },
);
