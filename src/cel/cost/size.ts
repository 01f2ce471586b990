/** How many bytes, items or entries a value may have. */
export interface Size {
  readonly min: number;
  readonly max: number;
}

export const exactly = (size: number): Size => ({ min: size, max: size });

export const upTo = (max: number): Size => ({ min: 0, max });

/** As large as Kubernetes counts. Unlike infinity, it gives 0 when it is multiplied by 0. */
export const UNBOUNDED = upTo(2 ** 64);

export const either = (a: Size, b: Size): Size => ({ min: Math.min(a.min, b.min), max: Math.max(a.max, b.max) });

export const both = (a: Size, b: Size): Size => ({ min: a.min + b.min, max: a.max + b.max });
