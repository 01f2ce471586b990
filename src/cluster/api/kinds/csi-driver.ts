import type { Field } from '../validation/field';
import { between } from '../validation/numbers';
import { oneOf, unique } from '../validation/text';
import { immutable } from '../validation/updates';
import type { DraftOf } from './drafts';
import type { Strategy } from './strategy';

const fsGroupPolicy = oneOf('File', 'None', 'ReadWriteOnceWithFSType');
const lifecycleMode = oneOf('Persistent', 'Ephemeral');
const updateSeconds = between(10, Infinity);
const tokenSeconds = between(600, 2 ** 32);

/** Models pkg/registry/storage/csidriver/strategy.go. */
export const csiDriverStrategy: Strategy<'CSIDriver'> = {
  applyDefaults: defaultCsiDriver,
  validate: validateCsiDriver,
};

function defaultCsiDriver(driver: DraftOf<'CSIDriver'>): void {
  const spec = (driver.spec ??= {});
  spec.attachRequired ??= true;
  spec.podInfoOnMount ??= false;
  spec.storageCapacity ??= false;
  spec.fsGroupPolicy ??= 'ReadWriteOnceWithFSType';
  spec.volumeLifecycleModes ??= ['Persistent'];
  spec.requiresRepublish ??= false;
  spec.seLinuxMount ??= false;
}

function validateCsiDriver(driver: Field<DraftOf<'CSIDriver'>>, old?: DraftOf<'CSIDriver'>): void {
  const at = driver.to('spec');
  const audiences = new Set<string>();
  fsGroupPolicy(at.to('fsGroupPolicy'));
  at.to('volumeLifecycleModes').each((mode) => lifecycleMode(mode.printedAsParent()));
  at.to('tokenRequests').each((request) => {
    if (at.passes(() => unique(request.to('audience'), audiences, 'audience')))
      request.to('expirationSeconds').ifSet(tokenSeconds);
  });
  at.to('nodeAllocatableUpdatePeriodSeconds').ifSet(updateSeconds);
  if (!old?.spec) return;
  immutable(at.to('attachRequired').printedAs('attachedRequired'), old.spec.attachRequired);
  immutable(at.to('volumeLifecycleModes'), old.spec.volumeLifecycleModes);
}
