import { own } from '../../kube/json';
import { code, named } from '../../kube/wording';
import { podSelectorOf } from '../../kube/workload';
import { correctionOf, nearMissOf, pair, pairs } from '../facts/near-selector';
import { rule } from './rule';

export const serviceSelectsNothing = rule('service-selects-nothing', 'install', function* (trial) {
  for (const service of trial.all('Service')) {
    const { namespace = '' } = service.metadata;
    const selector = podSelectorOf(service);
    const wanted = selector?.matchLabels;
    if (!wanted || service.spec.type === 'ExternalName' || trial.sources.capturedBy(namespace, selector).length > 0)
      continue;
    const miss = nearMissOf(trial, service, wanted);
    if (
      (!miss && !trial.cluster.knowledge.knowsAll('Pod', namespace)) ||
      trial.sources.capturesUnseen(namespace, selector)
    )
      continue;
    const at = trial.at(service, 'spec', 'selector');
    const asked = miss?.key === undefined ? pairs(wanted) : pair(miss.key, own(wanted, miss.key));
    const isLocal = miss?.source.object.metadata.namespace === namespace;
    yield {
      at: miss?.key === undefined ? at : trial.at(service, 'spec', 'selector', miss.key),
      impact: 'harms',
      message: `Gets no traffic: no pod ${isLocal ? '' : `in namespace ${code(namespace)} `}has ${asked}.${miss ? ` ${miss.text}` : ''}`,
      related: miss && [{ at: trial.at(miss.source.object, ...miss.path), message: named(miss.source.object) }],
      proposals: miss && correctionOf(at, wanted, miss),
    };
  }
});
