// A route leads nowhere, and the one Service beside it has no route.
import { onlyOf } from '../../../base';
import { objectKey, refOf } from '../../../kube';
import { isBackend } from '../../../network';
import { referencesIn } from '../../relations/references';
import { didYouMean, type Evidence, mayBeOperated, renaming, type Sought } from './evidence';

export function unrouted(sought: Sought): Evidence | undefined {
  const { trial, references } = sought;
  const [reference] = references;
  const { ref, port } = reference;
  const service = isBackend(reference) && port ? onlyOf(trial.all('Service')) : undefined;
  if (!service || service.metadata.namespace !== ref.namespace || mayBeOperated(sought)) return undefined;
  const hasPort = service.spec.ports?.some((each) => [each.name, each.port].includes(port?.value));
  const isRouted = referencesIn(trial).some(
    (each) => isBackend(each.reference) && objectKey(each.reference.ref) === objectKey(refOf(service)),
  );
  if (!hasPort || isRouted) return undefined;
  const { name } = service.metadata;
  return {
    hint: `${didYouMean(name)} No route leads to that.`,
    other: trial.party(service),
    proposals: renaming(sought, name),
  };
}
