// The user cannot edit a fetched chart or base, so what is found in one goes to the line that names it.
import { memoize } from '../../base';
import { anchorOf, lineageOf } from '../content';
import type { ApplySet } from '../discovery/apply-set';
import { type Diagnostic, distinct, type Location } from '../findings/diagnostic';
import { applyPolicy } from '../findings/policy';
import { isWithin } from '../io/paths';
import type { View } from '../io/view';
import { inOwnFiles } from '../render/generated';
import type { SetResult } from '../set-result';
import type { FetchCache } from './cache';
import type { RemoteUse } from './remote';
import { remotesUsedBy } from './uses';

/** These find what is untidy in a file, and not what it does to a cluster. */
const FOR_THE_AUTHOR = ['unused-value', 'mismatched-value', 'patch-selects-nothing', 'duplicate-key'];

export function outOfCache(result: SetResult, view: View): SetResult {
  const { set } = result;
  const { cache } = view;
  if (![...lineageOf(set)].some(({ files }) => files.some((file) => cache.holds(file)))) return result;
  const usesOf = memoize((each: ApplySet) => remotesUsedBy(view, each));
  /** A base may name another, and a fetched chart may hold the deployer of the next set. */
  const reachable = (start: Location): Location => {
    let at = { file: start.file, range: start.range };
    for (const each of lineageOf(set)) {
      const left = new Set(usesOf(each));
      for (let use = namerOf(at, left, cache); use; use = namerOf(at, left, cache)) {
        left.delete(use);
        at = inOwnFiles(each.workdir, use.at);
      }
      if (!cache.holds(at.file)) break;
      at = anchorOf(each);
    }
    return at;
  };
  const moved = (diagnostic: Diagnostic): Diagnostic | [] => {
    const { file, range, rule, severity, related, fix } = diagnostic;
    if (!cache.holds(file))
      return fix?.edits.some((edit) => cache.holds(edit.file)) ? { ...diagnostic, fix: undefined } : diagnostic;
    if (severity === 'information' || FOR_THE_AUTHOR.includes(rule)) return [];
    const place = { file, range, message: 'In what was fetched' };
    return { ...diagnostic, ...reachable(diagnostic), fix: undefined, related: [place, ...related] };
  };
  return {
    ...result,
    diagnostics: applyPolicy(distinct(result.diagnostics.flatMap(moved)), set.config.rules, (file) =>
      view.source(file),
    ),
    notSimulated: result.notSimulated.map((each) => ({ ...each, ...reachable(each) })),
    textEdits(edits) {
      const made = result.textEdits(edits);
      return made?.some(({ file }) => cache.holds(file)) ? undefined : made;
    },
  };
}

/** The field that brings in a file of the cache: one that names a folder above it, or else any in the same download. */
function namerOf({ file }: Location, uses: Iterable<RemoteUse>, cache: FetchCache): RemoteUse | undefined {
  const entry = cache.entryOver(file);
  const namers = [...uses].filter(({ target = '' }) => entry !== undefined && isWithin(target, entry));
  return namers.find(({ target = '' }) => isWithin(file, target)) ?? namers[0];
}
