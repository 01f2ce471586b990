// What a deployer says that it waits for. Models checkDependencies() and checkHealth() in internal/controller of
// fluxcd/kustomize-controller and of helm-controller.
import { shortKind, valueAt } from '../../base';
import {
  APPLICATION,
  HELM_RELEASE,
  KUSTOMIZATION,
  listAt,
  objectKey,
  type ObjectRef,
  textAt,
  writtenRefOf,
} from '../../kube';
import type { SentObject } from './deployer';
import { type Reference, referencesOf } from './references/fields';

/** Those that must be ready before it starts. A `readyExpr` takes the place of that test, and is not evaluated here. */
export function dependenciesOf(deployer: SentObject): Reference[] {
  return referencesOf(deployer).filter(
    ({ use, path }) => use === 'dependency' && textAt(deployer.body, ...path.slice(0, -1), 'readyExpr') === '',
  );
}

export function waitsForAll({ ref, body }: SentObject): boolean {
  return ref.kind === KUSTOMIZATION && valueAt(body, ['spec', 'wait']) === true;
}

/** The objects that a Kustomization's `healthChecks` name, in their order. `wait` overrules them. */
export function healthChecksOf(deployer: SentObject): (ObjectRef & { readonly namespace: string })[] {
  const isRead = deployer.ref.kind === KUSTOMIZATION && !waitsForAll(deployer);
  return (isRead ? listAt(deployer.body, 'spec', 'healthChecks') : []).map((entry) => {
    const [apiVersion, kind] = [textAt(entry, 'apiVersion') || 'apps/v1', textAt(entry, 'kind')];
    const metadata = { name: textAt(entry, 'name'), namespace: textAt(entry, 'namespace') };
    return writtenRefOf({ apiVersion, kind, metadata });
  });
}

/** Whether a deployer is ready only once this object is healthy. */
export function awaitsHealthOf(deployer: SentObject, ref: ObjectRef): boolean {
  const isSet = (...path: string[]): boolean => valueAt(deployer.body, ['spec', ...path]) === true;
  switch (deployer.ref.kind) {
    case APPLICATION:
      return true;
    // Helm knows the health of built-in kinds only.
    case HELM_RELEASE:
      return (
        !ref.kind.includes('.') &&
        !isSet('install', 'disableWait') &&
        !(ref.kind === 'Job' && isSet('install', 'disableWaitForJobs'))
      );
    default:
      if (hasHealthExpression(deployer, ref)) return false;
      return waitsForAll(deployer) || healthChecksOf(deployer).some((each) => objectKey(each) === objectKey(ref));
  }
}

/** An expression may call an unready object healthy. */
export function hasHealthExpression({ body }: SentObject, { kind }: ObjectRef): boolean {
  return listAt(body, 'spec', 'healthCheckExprs').some((each) => textAt(each, 'kind') === shortKind(kind));
}
