// How Argo CD writes one object. Models applyObject() in gitops-engine/pkg/sync/sync_context.go of argoproj/argo-cd.
import { withoutNulls } from '../../cluster';
import { asJson, type KubeObject } from '../../kube';
import { applyItem, createItem, type Item, type Outcome, recreateItem, requestOf } from '../../kubectl';
import type { SendContext } from '../applier';
import type { Delivery } from '../delivery';
import { deleteForUpdate } from '../recreate';
import { hasSyncOption, isHook } from './annotations';
import { isAskedFor } from './application';
import { isCreatedAnew } from './hooks';
import { IgnoredDifferences } from './ignore-differences';

export function send(written: Item, given: SendContext, delivery: Delivery): Outcome {
  const { client } = given;
  const { body, ref } = written;
  const skipsValidation = isAskedFor('Validate=false', delivery, body);
  const options = skipsValidation ? { ...given.options, fieldValidation: 'WarnOfSlips' as const } : given.options;
  const context = { client, options };
  const live = client.api.get(ref);
  if (isHook(body) && isCreatedAnew(body, live)) return recreateItem(client, written, options);

  const item = isAskedFor('RespectIgnoreDifferences=true', delivery)
    ? new IgnoredDifferences(delivery.deployer?.spec, body, ref).respectedIn(written, context)
    : written;
  const isOnLive = (option: string): boolean => !!live && hasSyncOption(asJson(live), option);
  // Among an Application's own options, `Force` has no effect.
  const isForced = hasSyncOption(body, 'Force=true') || isOnLive('Force=true');
  if (isAskedFor('Replace=true', delivery, body) || isOnLive('Replace=true'))
    return replace({ ...item, body: withoutNulls(item.body) }, live, isForced, context);
  const isServerSide = delivery.method === 'server-side' || hasSyncOption(body, 'ServerSideApply=true');
  return applyItem(client, item, {
    ...options,
    isServerSide: isServerSide && !hasSyncOption(body, 'ServerSideApply=false'),
    forcesConflicts: true,
    force: isForced ? {} : undefined,
  });
}

/** `kubectl create` or `kubectl replace`, which with `--force` deletes the object whether or not it has changed. */
function replace(item: Item, live: KubeObject | undefined, isForced: boolean, context: SendContext): Outcome {
  const { client, options } = context;
  if (!live) return createItem(client, item, options);
  if (isForced && live.kind !== 'CustomResourceDefinition' && live.kind !== 'Namespace')
    return deleteForUpdate(item, live, context) ?? createItem(client, item, options, 'replaced');
  const response = client.api.replace(item.resource, item.body, requestOf(options, item.origin));
  return client.record(item, response.object === live ? 'unchanged' : 'configured', response);
}
