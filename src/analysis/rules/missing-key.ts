import { isKind } from '../../kube/object';
import { within } from '../../kube/origin';
import type { KubeObject } from '../../kube/types';
import { code, list, named, nearest } from '../../kube/wording';
import { referencesOf, type Use } from '../facts/references';
import { rule } from './rule';

export const missingKey = rule('missing-key', 'install', function* (trial) {
  for (const object of trial.objects) {
    for (const { ref, use, keys: wanted, optional } of referencesOf(object)) {
      const found = wanted.length > 0 && !optional ? trial.find(ref) : undefined;
      const keys = found && keysOf(found.object, use);
      // An empty one is a placeholder that something else fills.
      if (!keys || (keys.length === 0 && !trial.cluster.knowledge.exact)) continue;
      for (const { key, path } of wanted.filter((each) => !keys.includes(each.key))) {
        const meant = nearest(key, keys);
        // Another set's version may not be the one that runs.
        if (found.isElsewhere && meant === undefined) continue;
        const at = trial.at(object, ...path);
        const has = meant === undefined ? list(keys.map(code), 'and', 4) || 'none' : code(meant);
        yield {
          at,
          impact: 'fails',
          assumes: found.isElsewhere,
          message: `The ${use === 'env' ? 'container' : 'pod'} never starts: ${named(ref)} has no key ${code(key)}. It has ${has}.`,
          related: [{ at: found.at && within(found.at, 'data'), message: named(ref) }],
          proposals:
            at && meant !== undefined
              ? [{ title: `Change to ${meant}`, edits: [{ action: 'set', at, value: meant }] }]
              : [],
          invalidValue: true,
        };
      }
    }
  }
});

function keysOf(object: KubeObject, use: Use): string[] | undefined {
  if (isKind(object, 'ConfigMap')) return Object.keys({ ...object.data, ...(use === 'volume' && object.binaryData) });
  return isKind(object, 'Secret') && object.type !== 'kubernetes.io/service-account-token'
    ? Object.keys(object.data ?? {})
    : undefined;
}
