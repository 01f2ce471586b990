import { serviceVariables } from '../../cluster/kubelet/service-variables';
import type { Service } from '../../kube/types';
import { code, named, nearest } from '../../kube/wording';
import { servicePrefixOf, unexpandedIn, type Unexpanded } from '../facts/environments';
import { isTypoOf } from '../facts/typos';
import { rule } from './rule';

export const serviceVariableAbsent = rule('service-variable-absent', 'install', function* (trial) {
  for (const use of unexpandedIn(trial)) {
    const { pod } = use.launch;
    const { namespace } = pod.metadata;
    const name = use.definedLater ? undefined : servicePrefixOf(use.name)?.toLowerCase().replaceAll('_', '-');
    if (!name || trial.wasRefused({ kind: 'Service', namespace, name })) continue;
    const all = trial.store.list('Service');
    const service =
      trial.store.get('Service', namespace, name) ??
      all.find(({ metadata }) => metadata.name === name) ??
      all.find(({ metadata }) => metadata.namespace === namespace && isTypoOf(name, metadata.name));
    const isSure = service?.metadata.name === name && service.metadata.namespace === namespace;
    const mayExist = pod.spec.enableServiceLinks !== false && !trial.cluster.knowledge.knowsAll('Service', namespace);
    if (!isSure && mayExist && (!service || trial.find({ kind: 'Service', namespace, name }))) continue;
    yield {
      at: trial.at(pod, ...use.path),
      impact: 'harms',
      message: `${code(`$(${use.name})`)} stays as text: ${causeOf(use, name, service)}`,
      related: service && [{ at: trial.at(service, 'metadata', 'name'), message: named(service) }],
    };
  }
});

function causeOf({ launch: { pod }, name: variable }: Unexpanded, name: string, service: Service | undefined): string {
  if (pod.spec.enableServiceLinks === false)
    return '`enableServiceLinks` is off, so Services give this pod no variables.';
  if (!service) return `there is no Service ${code(name)} in this namespace.`;
  if (service.metadata.name !== name) return `there is no Service ${code(name)}. There is a ${named(service)}.`;
  if (service.metadata.namespace !== pod.metadata.namespace)
    return `${named(service)} is in another namespace. Use its DNS name.`;
  const given = serviceVariables(service).map(([each]) => each);
  if (given.length === 0) return `${named(service)} has no cluster IP, so it gives no variables. Use its DNS name.`;
  if (given.includes(variable))
    return `the container starts before ${named(service)} exists, and gets the variable only when it restarts. Its DNS name works in any order.`;
  const meant = nearest(variable, given);
  return `${named(service)} has no such port.${meant ? ` It gives ${code(meant)}.` : ''}`;
}
