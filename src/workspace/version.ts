import type { Release } from '../kube';
import type { Config, VersionScope } from './config/config';
import { homeOf } from './content';
import type { ApplySet } from './discovery/apply-set';
import { isAbsolute, isWithin } from './io/paths';

/** The version that `.drydockrc` gives a set, or the sets that deploy it. The setting for the narrowest path wins. */
export function declaredVersionOf(set: ApplySet): Release | undefined {
  const scopes = [...withSenders(set)].flatMap((each) => scopeOf(each) ?? []);
  const isWidened = ({ path }: VersionScope): boolean =>
    scopes.some((other) => other.path !== path && isWithin(other.path, path));
  return scopes.find((scope) => !isWidened(scope))?.kubernetes;
}

/** The version that `.drydockrc` gives a file, whichever set has it. */
export function declaredVersionAt(file: string, { versions, kubernetes }: Config): Release | undefined {
  return versions.find(({ path }) => isWithin(file, path))?.kubernetes ?? kubernetes;
}

function* withSenders(set: ApplySet): Iterable<ApplySet> {
  yield set;
  if (set.deployer) yield* withSenders(set.deployer.set);
}

function scopeOf(set: ApplySet): VersionScope | undefined {
  const { declared, config, files } = set;
  const home = homeOf(set);
  if (declared?.kubernetes) return { path: home, kubernetes: declared.kubernetes };
  // An untitled buffer lies in no folder.
  if (!isAbsolute(home)) return config.kubernetes && { path: home, kubernetes: config.kubernetes };
  return config.versions.find(({ path }) => isWithin(home, path) || files.includes(path));
}
