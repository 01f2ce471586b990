import { clone } from '../../../base';
import { NAMESPACE_NAME_LABEL } from '../../../kube';
import type { Field } from '../validation/field';
import { domainFinalizer } from '../validation/metadata';
import { dnsLabel, qualifiedName } from '../validation/names';
import type { DraftOf } from './drafts';
import type { Strategy } from './strategy';

const IMMORTAL_NAMESPACES = ['default', 'kube-system', 'kube-public'];

/** Models pkg/registry/core/namespace/strategy.go. */
export const namespaceStrategy: Strategy<'Namespace'> = {
  hasNoGeneration: true,
  nameRule: dnsLabel,
  initialStatus: { phase: 'Active' },
  applyDefaults: defaultNamespace,
  prepare: prepareNamespace,
  validate: validateNamespace,
  isUndeletable: ({ metadata }) => IMMORTAL_NAMESPACES.includes(metadata.name),
};

function defaultNamespace(namespace: DraftOf<'Namespace'>): void {
  const { metadata } = namespace;
  namespace.spec ??= {};
  if (metadata?.name) metadata.labels = { ...metadata.labels, [NAMESPACE_NAME_LABEL]: metadata.name };
}

/** Only the `finalize` subresource changes a Namespace's own finalizers. */
function prepareNamespace(namespace: DraftOf<'Namespace'>, old: DraftOf<'Namespace'> | undefined): void {
  const finalizers = namespace.spec?.finalizers ?? [];
  if (old) namespace.spec = clone(old.spec);
  else if (!finalizers.includes('kubernetes')) namespace.spec = { finalizers: [...finalizers, 'kubernetes'] };
}

function validateNamespace(at: Field<DraftOf<'Namespace'>>): void {
  at.to('spec')
    .to('finalizers')
    .each((item, finalizer) => {
      if (at.passes(() => qualifiedName(item.printedAsParent()))) domainFinalizer(item.printedAsParent(), finalizer);
    });
}
