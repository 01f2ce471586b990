// Indexes of a list of objects by their names. The store gives the same list until it changes, so each is built once.

import { groupBy, memoize } from '../../base';
import type { KubeObject } from '../../kube';
import { SpellingIndex } from './typos';

const nameOf = ({ metadata }: KubeObject): string => metadata.name;

export const namesakesIn: (objects: readonly KubeObject[]) => ReadonlyMap<string, readonly KubeObject[]> = memoize(
  (objects: readonly KubeObject[]) => groupBy(objects, nameOf),
);

export const spellingsOf = memoize((objects: readonly KubeObject[]) => new SpellingIndex(objects.map(nameOf)));
