import type { Plugin } from './plugin';

export const GATES: readonly Plugin[] = [];
export const MUTATING: readonly Plugin[] = [];
export const VALIDATING: readonly Plugin[] = [];
