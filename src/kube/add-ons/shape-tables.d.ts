// scripts/add-ons/shapes.mjs generates this module. Each table is in a function, so that start-up does not load it.

/** A line for each version of each kind: its `apiVersion`, its kind, and the number of its struct. */
export function kindTable(): string;

/** A line for each struct. */
export function structTable(): string;
