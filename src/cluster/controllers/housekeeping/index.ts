import type { Controller } from '../../controller';
import { definitionCleaner, definitionNamer } from './definitions';
import { garbageCollector } from './garbage-collector';
import { endpointsKeeper } from './legacy-endpoints';
import { namespaceEmptier, namespaceFurnisher } from './namespace';
import { quotaAccountant } from './resource-quota';
import { roleAggregator } from './role-aggregation';
import { tokenIssuer } from './tokens';

export const HOUSEKEEPING_CONTROLLERS: readonly Controller[] = [
  garbageCollector,
  namespaceFurnisher,
  namespaceEmptier,
  quotaAccountant,
  definitionCleaner,
  definitionNamer,
  roleAggregator,
  tokenIssuer,
  endpointsKeeper,
];
