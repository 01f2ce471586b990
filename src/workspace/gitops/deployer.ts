// A deployer is an object that makes a tool deploy other objects: a Kustomization, a HelmRelease, an Application.
import { type JsonObject, memoize, valueAt } from '../../base';
import { APPLICATION_SET, objectKey, type ObjectRef, type Origin, within, writtenRefOf } from '../../kube';
import { anchorOf, type Content } from '../content';
import { deliveryOf } from '../delivery';
import type { ApplySet } from '../discovery/apply-set';
import { aspectOf, pathOfId, textOf } from '../io/view';
import { type FieldLocator, inOwnFiles } from '../render/generated';

export const FLUX_INSTANCE = 'FluxInstance.fluxcd.controlplane.io';

/** An object as a set sends it, after every patch and substitution. */
export interface SentObject {
  readonly ref: ObjectRef & { readonly namespace: string };
  /** The `objectKey` of `ref`. */
  readonly key: string;
  readonly body: JsonObject;
  readonly origin: Origin;
  readonly set: ApplySet;
  readonly locate: FieldLocator;
}

/** Every object has a namespace here, also one whose kind has none. */
export function objectsSentBy(set: ApplySet, { manifests = [], trace }: Content): SentObject[] {
  const { namespace } = deliveryOf(set);
  return manifests.map(({ body, origin }) => {
    const ref = writtenRefOf(body, namespace);
    const locate: FieldLocator = (path, part) => {
      const at = trace.locate({ ...within(origin, ...(path.length > 0 ? path : ['metadata', 'name'])), part });
      return at ? inOwnFiles(set.workdir, { ...at, file: pathOfId(at.file) }) : anchorOf(set);
    };
    return { ref, key: objectKey(ref), body, origin, set, locate };
  });
}

/** The file in which the object's name is written. A generated Application has its ApplicationSet's, with no parsing. */
export const fileOf: (object: SentObject) => string = memoize(({ set: { deployer }, locate }) =>
  deployer?.ref.kind === APPLICATION_SET ? fileOf(deployer) : pathOfId(locate([]).file),
);

const OF_FLUX = /\.fluxcd\.io\/v\d|fluxcd\.controlplane\.io\/v\d/;

/** A test that costs no parsing. It holds for a template too. */
export function mayHoldGitOps(text: string): boolean {
  if (text.includes('fluxcd.') && OF_FLUX.test(text)) return true;
  return text.includes('argoproj.io/v1alpha1') && /\bApplication(?:Set)?\b/.test(text);
}

export const MAY_HOLD_GITOPS = aspectOf((view, file) => mayHoldGitOps(textOf(view, file)));

export const MAY_HOLD_KUSTOMIZATION = aspectOf((view, file) =>
  textOf(view, file).includes('kustomize.toolkit.fluxcd.io/v'),
);

export function isSuspended({ body }: SentObject): boolean {
  return valueAt(body, ['spec', 'suspend']) === true;
}

/** A text that a variable or a generator has yet to fill in. */
export const UNFILLED = /\$\{|\{\{/;
