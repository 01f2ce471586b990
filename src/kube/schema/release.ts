import { ensure } from '../../base';
import { type Gate, GATES } from './gates';
import { builtInKind, type BuiltInKind, builtInKinds, versionsOfKind } from './kinds';
import { type Lifespan, unservedLifespanOf } from './lifespans';

/** A minor version of Kubernetes: what its API server serves. Whatever differs by version asks this, not a constant. */
export class Release {
  /** As people write it: `1.34`. */
  readonly version: string;
  #kinds: readonly BuiltInKind[] | undefined;

  /** `isAssumed` holds if nobody said that this is the cluster's version, so that the real one may be newer. */
  constructor(
    readonly minor: number,
    readonly patch: number,
    readonly isAssumed: boolean,
  ) {
    this.version = `1.${minor}`;
  }

  /** As the API server and the kubelets report it: `v1.34.0`. */
  get gitVersion(): string {
    return `v${this.version}.${this.patch}`;
  }

  /** As it would be declared: `1.31`, or `1.31.4`. */
  get label(): string {
    return this.patch === 0 ? this.version : `${this.version}.${this.patch}`;
  }

  /** `atLeast(32)` holds for 1.32 and later. */
  atLeast(minor: number): boolean {
    return this.minor >= minor;
  }

  /** Whether a feature gate is on by default. */
  enables(gate: Gate): boolean {
    return this.atLeast(GATES[gate].since);
  }

  /** Whether it has a kind or field. One without a lifespan is in every release. */
  has({ since = 0, until = Infinity }: Lifespan = {}): boolean {
    return since <= this.minor && this.minor < until;
  }

  /** The same version, as a fact. */
  get declared(): Release {
    return releaseOf(this.minor, this.patch);
  }

  /** In the order of discovery, so a kind's preferred version comes first. */
  kinds(): readonly BuiltInKind[] {
    return (this.#kinds ??= builtInKinds().filter(({ lifespan }) => this.has(lifespan)));
  }

  /** The versions of a kind, the preferred one first. */
  versionsOf(kind: string): readonly BuiltInKind[] {
    return versionsOfKind(kind).filter(({ lifespan }) => this.has(lifespan));
  }

  kind(apiVersion: string, kind: string): BuiltInKind | undefined {
    const found = builtInKind(apiVersion, kind);
    return found && this.has(found.lifespan) ? found : undefined;
  }
}

/** The releases that have a version of a kind, whether or not they serve it by default. */
export function lifespanOf(apiVersion: string, kind: string): Lifespan | undefined {
  return builtInKind(apiVersion, kind)?.lifespan ?? unservedLifespanOf(apiVersion, kind);
}

const OLDEST = 30;
const NEWEST = 37;
const VERSION = /^v?1\.([1-9]\d{0,2})(?:\.(?:(\d{1,3})|x))?(?:[-+][\w.+-]+)?$/;

/** Equal releases are one object, as they are the keys of memoized functions. */
const interned = new Map<string, Release>();

function releaseOf(minor: number, patch = 0, isAssumed = false): Release {
  return ensure(interned, `${minor} ${patch} ${isAssumed}`, () => new Release(minor, patch, isAssumed));
}

/** A release as plain data, which can cross threads. */
export type ReleaseData = Pick<Release, 'minor' | 'patch' | 'isAssumed'>;

export function releaseFrom({ minor, patch, isAssumed }: ReleaseData): Release {
  return releaseOf(minor, patch, isAssumed);
}

/** What is played where nothing says which version the cluster has. */
export const DEFAULT_RELEASE = releaseOf(34, 0, true);

/** All that can be played, oldest first. */
export const RELEASES = Array.from({ length: NEWEST - OLDEST + 1 }, (_, index) => releaseOf(OLDEST + index));

/** Completes "This takes …". */
export const PLAYED_VERSIONS = `a version of Kubernetes from 1.${OLDEST} to 1.${NEWEST}`;

/** Reads `1.31`, `v1.31.4` or `v1.31.4-eks-2d5f260`. For a version that cannot be played, the nearest is assumed. */
export function nearestRelease(text: string): Release | undefined {
  const [, minor, patch = '0'] = VERSION.exec(text.trim()) ?? [];
  if (minor === undefined) return undefined;
  const nearest = Math.min(Math.max(Number(minor), OLDEST), NEWEST);
  return nearest === Number(minor) ? releaseOf(nearest, Number(patch)) : releaseOf(nearest, 0, true);
}

/** Undefined unless the text is a version that can be played. */
export function releaseNamed(text: string): Release | undefined {
  const release = nearestRelease(text);
  return release?.isAssumed ? undefined : release;
}
