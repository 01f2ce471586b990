import type { Release } from '../kube';
import type { Source } from '../manifest';
import type { BaselineChoice } from './baseline/choice';
import { releaseOfSnapshot, unsupportedVersionIn } from './baseline/snapshot';
import { nearestConfigFile, readConfig, type VersionScope } from './config/config';
import { homeOf, lineageOf } from './content';
import type { ApplySet } from './discovery/apply-set';
import type { Diagnostic } from './findings/diagnostic';
import { isAbsolute, isWithin } from './io/paths';
import type { View } from './io/view';

/** Says which version of Kubernetes each set is played on. */
export class Versions {
  /** `chosen` overrides all else. */
  constructor(
    private readonly chosen: Release | undefined,
    private readonly view: View,
    private readonly baselineOf: (set: ApplySet) => BaselineChoice | undefined,
  ) {}

  of(set: ApplySet): Release {
    return this.#namedFor(set) ?? releaseOfSnapshot(this.#snapshotOf(set));
  }

  /** What is to be said if the set's version comes from a snapshot, and cannot be played. */
  noticesOn(set: ApplySet): Diagnostic[] {
    const snapshot = this.#namedFor(set) ? undefined : this.#snapshotOf(set);
    const unsupported = snapshot && unsupportedVersionIn(snapshot);
    return unsupported ? [unsupported] : [];
  }

  #namedFor(set: ApplySet): Release | undefined {
    return this.chosen ?? declaredVersionOf(set);
  }

  #snapshotOf(set: ApplySet): Source | undefined {
    const baseline = this.baselineOf(set);
    return baseline?.type === 'snapshot' ? this.view.source(baseline.file) : undefined;
  }
}

/** The version that `.drydockrc` gives a set, or the sets that deploy it. The setting for the narrowest path wins. */
function declaredVersionOf(set: ApplySet): Release | undefined {
  const scopes = [...lineageOf(set)].flatMap((each) => scopeOf(each) ?? []);
  const isWidened = ({ path }: VersionScope): boolean =>
    scopes.some((other) => other.path !== path && isWithin(other.path, path));
  return scopes.find((scope) => !isWidened(scope))?.kubernetes;
}

/** The version that the nearest `.drydockrc` gives a file or folder, whichever set has it. */
export function declaredVersionAt(view: View, path: string): Release | undefined {
  const file = nearestConfigFile(view, path);
  const source = file === undefined ? undefined : view.source(file);
  return source && readConfig(source).versions.find((scope) => isWithin(path, scope.path))?.kubernetes;
}

function scopeOf(set: ApplySet): VersionScope | undefined {
  const { declared, config, files } = set;
  const home = homeOf(set);
  if (declared?.kubernetes) return { path: home, kubernetes: declared.kubernetes };
  // An untitled buffer lies in no folder.
  if (!isAbsolute(home)) return config.kubernetes && { path: home, kubernetes: config.kubernetes };
  return config.versions.find(({ path }) => isWithin(home, path) || files.includes(path));
}
