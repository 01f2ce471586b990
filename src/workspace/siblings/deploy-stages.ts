// The order that `dependsOn` gives the deployers around one set.
import type { DeployStages } from '../../analysis';
import { groupBy } from '../../base';
import type { ObjectRef } from '../../kube';
import type { SentObject } from '../gitops/deployer';
import type { SetResult } from '../set-result';
import { deployersAwaitedBy } from './deploy-order';
import { Precedence } from './precedence';

export function deployStagesOf({ set, expansions = [] }: SetResult): DeployStages {
  const precedence = new Precedence<SentObject>(deployersAwaitedBy);
  const inStages = (deployers: Iterable<SentObject>): ObjectRef[][] =>
    [...groupBy(deployers, (each) => precedence.depthOf(each))]
      .sort(([a], [b]) => a - b)
      .map(([, stage]) => stage.map(({ ref }) => ref));
  const awaited = new Set(set.deployer ? deployersAwaitedBy(set.deployer) : []);
  for (const each of awaited) for (const next of deployersAwaitedBy(each)) awaited.add(next);
  const later = inStages(expansions.map(({ deployer }) => deployer));
  return { earlier: inStages(awaited), later: later.length > 1 ? later : [] };
}
