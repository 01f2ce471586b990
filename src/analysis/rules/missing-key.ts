import { code, named, nearest } from '../../base';
import { isKind, type KubeObject, type Reference, TOKEN_SECRET_TYPE, type Use, within } from '../../kube';
import { changeTo } from '../fixes/proposals';
import { isTypoOf } from '../near-miss/typos';
import { type Making, makingsOf, mayBeMade, partyOf } from '../relations/made';
import { referencesIn } from '../relations/references';
import { some } from '../reports/phrases';
import type { Trial } from '../trial';
import { rule, type Report } from './rule';

const DATA_KEY = /^[\w.-]+$/;

export const missingKey = rule('missing-key', 'install', function* (trial) {
  for (const { holder, reference } of referencesIn(trial))
    // A deployer's settings are checked where they are read.
    if (reference.keys.length > 0 && reference.use !== 'settings') yield* missingKeys(trial, holder, reference);
});

function* missingKeys(trial: Trial, object: KubeObject, reference: Reference): Iterable<Report> {
  const { ref, use, optional } = reference;
  if (trial.wasRefused(ref)) return;
  const sighted = trial.find(ref);
  const hasAll = (keys: readonly string[] | undefined): boolean =>
    reference.keys.every(({ key }) => keys?.includes(key));
  if (sighted && !sighted.isElsewhere && hasAll(keysOf(sighted.object, use))) return;
  const makings = makingsOf(trial, ref);
  // What is made here is not that which another set writes under the same name.
  const found =
    sighted?.isElsewhere && makings.some((each) => !each.isElsewhere && !each.isMerged) ? undefined : sighted;
  const written = found ? keysOf(found.object, use) : [];
  if (!written) return;
  const keys = [...new Set([...written, ...makings.flatMap((each) => each.keys?.map(({ key }) => key) ?? [])])];
  // An object with no keys is a placeholder that something else fills.
  if (keys.length === 0 && !(found && trial.cluster.knowledge.exact)) return;
  // Another set's version may not be the one that runs, and an operator may add keys.
  const isUnsure =
    (found?.isElsewhere ?? makings.every((each) => each.isMerged)) || makings.some(isOpen) || mayBeMade(trial, ref);
  const [making] = makings;
  const lack =
    making && !found
      ? `${named(ref)}, which ${making.by} makes for ${named(making.maker)}, will have`
      : `${named(ref)} has`;
  for (const { key, path } of reference.keys.filter((each) => !keys.includes(each.key))) {
    const meant = optional || makings.some(isOpen) ? keys.find((each) => isTypoOf(key, each)) : nearest(key, keys);
    // An optional key may be absent on purpose, so only a likely typo is reported.
    if (meant === undefined && (optional || isUnsure)) continue;
    const at = trial.at(object, ...path);
    const hint = meant === undefined ? `It has ${some(keys.map(code))}.` : `Did you mean ${code(meant)}?`;
    yield {
      at,
      effect: optional || use === 'credentials' ? 'harms' : 'fails',
      // A later release of an operator may write more keys of its own.
      assumes: isUnsure || makings.some((each) => each.keys?.some((made) => !made.path)),
      message: `${consequenceOf(object, reference)}: ${lack} no key ${code(key)}. ${hint}`,
      related: [{ at: found?.at && within(found.at, 'data'), message: named(ref) }, ...makings.map(partyOf)],
      proposals: changeTo(meant, at),
      invalidValue: true,
    };
  }
}

/** Whether the object may get other keys than those that it lists. A key that is not valid holds a placeholder. */
function isOpen({ ref, keys, isElsewhere }: Making): boolean {
  return isElsewhere || ref.namespace === undefined || !keys?.length || !keys.every(({ key }) => DATA_KEY.test(key));
}

function consequenceOf(holder: KubeObject, { use, optional }: Reference): string {
  if (use === 'credentials') return `${named(holder)} cannot read it`;
  if (use === 'env') return optional ? 'The variable stays unset' : 'The container never starts';
  return optional ? 'The file is left out' : 'The pod never starts';
}

function keysOf(object: KubeObject, use: Use): string[] | undefined {
  if (isKind(object, 'ConfigMap')) return Object.keys({ ...object.data, ...(use !== 'env' && object.binaryData) });
  const isFilledByCluster = !isKind(object, 'Secret') || object.type === TOKEN_SECRET_TYPE;
  return isFilledByCluster ? undefined : Object.keys(object.data ?? {});
}
