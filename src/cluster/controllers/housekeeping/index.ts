import type { Controller } from '../../controller';
import { definitionCleaner } from './definition-cleaner';
import { garbageCollector } from './garbage-collector';
import { namespaceEmptier, namespaceFurnisher } from './namespace';
import { quotaAccountant } from './resource-quota';
import { roleAggregator } from './role-aggregation';

export const HOUSEKEEPING_CONTROLLERS: readonly Controller[] = [
  garbageCollector,
  namespaceFurnisher,
  namespaceEmptier,
  quotaAccountant,
  definitionCleaner,
  roleAggregator,
];
