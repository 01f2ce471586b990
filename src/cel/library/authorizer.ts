import { BOOL, CelType, STRING } from '../checker/types';
import { method, type Overload, since } from './overload';

const typeCalled = (name: string): CelType => new CelType('object', `kubernetes.authorization.${name}`);

export const AUTHORIZER = typeCalled('Authorizer');
export const RESOURCE_CHECK = typeCalled('ResourceCheck');

/** Declares k8s.io/apiserver/pkg/cel/library/authz.go. An authorizer is bound to an unknown, so each call gives one. */
export function authorizer(): Overload[] {
  const [pathCheck, groupCheck, decision] = [typeCalled('PathCheck'), typeCalled('GroupCheck'), typeCalled('Decision')];
  const narrowing = (name: string): Overload => method(name, [RESOURCE_CHECK, STRING], RESOURCE_CHECK);
  return [
    method('path', [AUTHORIZER, STRING], pathCheck),
    method('group', [AUTHORIZER, STRING], groupCheck),
    method('serviceAccount', [AUTHORIZER, STRING, STRING], AUTHORIZER),
    method('resource', [groupCheck, STRING], RESOURCE_CHECK),
    ...['subresource', 'namespace', 'name'].map(narrowing),
    ...since(32, ['fieldSelector', 'labelSelector'].map(narrowing)),
    ...[pathCheck, RESOURCE_CHECK].map((check) => method('check', [check, STRING], decision)),
    ...['allowed', 'errored'].map((name) => method(name, [decision], BOOL)),
    ...['reason', 'error'].map((name) => method(name, [decision], STRING)),
  ];
}
