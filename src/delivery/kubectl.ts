import { withoutNulls } from '../cluster';
import { applyItem, applyManager, isListed, type Item, type Outcome, refusalInList, requestOf } from '../kubectl';
import type { Applier, SendContext } from './applier';

/** `kubectl apply -f`: one stage in the order of the files, no waiting, and no annotation obeyed. */
export const kubectl: Applier = {
  name: 'kubectl',
  invocation: (method) => ({
    command: method === 'server-side' ? 'kubectl apply --server-side --force-conflicts' : 'kubectl apply',
    manager: applyManager(method === 'server-side'),
  }),
  schedule: (manifests, { delivery: { method } }) => ({
    stages: [{ name: 'the apply', manifests, prunes: true }],
    send: (item, { client, options }) =>
      refuseInList(item, { client, options }) ??
      applyItem(client, item, { ...options, isServerSide: method === 'server-side', forcesConflicts: true }),
  }),
  isHook: () => false,
  keeps: () => false,
};

/** What the API server would refuse too is left to it, since it tells more. */
function refuseInList(item: Item, { client, options }: SendContext): Outcome | undefined {
  const { resource, body, origin } = item;
  const refusal = isListed(origin) ? refusalInList(client.api, resource, body) : undefined;
  if (!refusal) return undefined;
  const onServer = client.api.create(resource, withoutNulls(body), { ...requestOf(options), dryRun: true }).refusal;
  return onServer?.errors.length ? undefined : client.refuse(item, refusal);
}
