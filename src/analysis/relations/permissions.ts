import { type Service, userOfAccount } from '../../kube';
import { accountOf } from '../access/accounts';
import { authorizerAt } from '../access/authorizers';
import type { Trial } from '../trial';

const ENDPOINT_RESOURCES = [
  { group: '', resource: 'endpoints' },
  { group: 'discovery.k8s.io', resource: 'endpointslices' },
];

/**
 * Whether pods beside a Service may create its endpoints, as Patroni does for the Service of its leader. A role whose
 * rules are unknown is assumed to allow it.
 */
export function mayGetEndpointsFromPods(trial: Trial, { metadata: { namespace, name } }: Service): boolean {
  const authorizer = authorizerAt(trial, 'end', namespace);
  return trial.sources.in(namespace).all.some((source) =>
    ENDPOINT_RESOURCES.some((target) => {
      const decision = authorizer.authorize(userOfAccount(accountOf(source)), {
        ...target,
        verb: 'create',
        name,
        namespace,
      });
      return decision.answer === 'yes' || decision.unresolved.some(({ rules }) => !rules);
    }),
  );
}
