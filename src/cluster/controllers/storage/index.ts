import type { Controller } from '../../controller';
import { claimBinder } from './claim-binder';
import { claimProtection } from './claim-protection';
import { ephemeralClaims } from './ephemeral-claims';
import { volumeLifecycle } from './volume-lifecycle';

export const STORAGE_CONTROLLERS: readonly Controller[] = [
  ephemeralClaims,
  volumeLifecycle,
  claimBinder,
  claimProtection,
];
