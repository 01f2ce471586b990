import { code, named, nearest } from '../../base';
import { type KubeObject, type Reference, within } from '../../kube';
import { changeTo } from '../fixes/proposals';
import { isTypoOf } from '../near-miss/typos';
import { keysHeldBy, keysOf } from '../relations/keys';
import { partyOf } from '../relations/made';
import { referencesIn } from '../relations/references';
import { removalOf } from '../relations/removals';
import { some } from '../reports/phrases';
import type { Trial } from '../trial';
import { rule, type Report } from './rule';

export const missingKey = rule('missing-key', 'install', function* (trial) {
  for (const { holder, reference } of referencesIn(trial))
    // A deployer's settings are checked where they are read.
    if (reference.keys.length > 0 && reference.use !== 'settings') yield* missingKeys(trial, holder, reference);
});

function* missingKeys(trial: Trial, object: KubeObject, reference: Reference): Iterable<Report> {
  const { ref, use, optional } = reference;
  const stored = keysOf(trial.store.find(ref), use);
  const held = reference.keys.every(({ key }) => stored?.includes(key)) ? undefined : keysHeldBy(trial, ref, use);
  if (!held) return;
  const { keys, found, makings, isOpen } = held;
  const isPlaceholder = keys.length === 0 && !(found && trial.cluster.knowledge.exact);
  const isUnsure = held.isUnsure || isPlaceholder;
  const [making] = makings;
  const lack =
    making && !found
      ? `${named(ref)}, which ${making.by} makes for ${named(making.maker)}, will have`
      : `${named(ref)} has`;
  for (const { key, path } of reference.keys.filter((each) => !keys.includes(each.key))) {
    const removal = removalOf(trial, ref, key);
    const alike = optional || isOpen ? keys.find((each) => isTypoOf(key, each)) : nearest(key, keys);
    const meant = removal?.successor?.name ?? alike;
    // An optional key may be absent on purpose, so it takes another that was likely meant.
    if (meant === undefined && (optional || (isUnsure && !removal))) continue;
    const at = trial.at(object, ...path);
    const hint = removal
      ? `This change ${removal.successor ? `renames it to ${code(removal.successor.name)}` : 'removes it'}.`
      : meant === undefined
        ? `It has ${some(keys.map(code))}.`
        : `Did you mean ${code(meant)}?`;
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

function consequenceOf(holder: KubeObject, { use, optional }: Reference): string {
  if (use === 'credentials') return `${named(holder)} cannot read it`;
  if (use === 'env') return optional ? 'The variable stays unset' : 'The container never starts';
  return optional ? 'The file is left out' : 'The pod never starts';
}
