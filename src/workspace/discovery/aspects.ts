// What it takes of a file to tell which set it belongs to.
import { isSnapshot } from '../baseline/snapshot';
import { isUnfinished } from '../findings/check-text';
import { manifestKey } from '../identity';
import { aspectOf } from '../io/view';
import { conflictKeysOf } from './alternatives';
import { mightBeManifest, whySkipped } from './classify';

/** It parses nothing. Undefined if the file cannot be read. */
export const LOOKS_LIKE_MANIFEST = aspectOf((view, file) => {
  const text = view.text(file);
  return typeof text === 'string' ? mightBeManifest(text) : undefined;
});

export const CLASSIFICATION = aspectOf((view, file) => {
  const source = view.source(file);
  return (
    source && {
      reason: whySkipped(source),
      isSnapshot: isSnapshot(source),
      isBroken: source.problems.some(({ rule, stops }) => stops && rule !== 'not-an-object'),
    }
  );
});

export const IS_UNFINISHED = aspectOf((view, file) => {
  const source = view.source(file);
  return !!source && isUnfinished(source);
});

export const CONFLICT_KEYS = aspectOf((view, file) => {
  const source = view.source(file);
  return source && conflictKeysOf(source);
});

export const OBJECT_KEYS = aspectOf(
  (view, file) => view.source(file)?.manifests.map((each) => manifestKey(each)) ?? [],
);
