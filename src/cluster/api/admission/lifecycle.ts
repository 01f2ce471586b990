import { named } from '../../../base';
import { isCustom, isDeleting, kindOf, refOf } from '../../../kube';
import { refuse } from '../refusals';
import { definitionOf } from '../versions/discovery';
import type { Plugin } from './plugin';

const PATH = ['metadata', 'namespace'];

/** Models NamespaceLifecycle, in k8s.io/apiserver/pkg/admission/plugin/namespace/lifecycle. */
export const checkNamespace: Plugin = ({ object, old, lookUp }) => {
  const { namespace: name } = object.metadata;
  if (old || !name) return undefined;
  const party = { kind: 'Namespace', name } as const;
  const namespace = lookUp(party, PATH);
  if (namespace.state === 'absent') return refuse('namespace-missing', `${named(party)} does not exist.`, PATH, party);
  if (!namespace.object || !isDeleting(namespace.object)) return undefined;
  return refuse('namespace-terminating', `${named(party)} is being deleted, and takes nothing new.`, PATH, party);
};

/** Models a check in k8s.io/apiextensions-apiserver/pkg/apiserver/customresource_handler.go. */
export const checkDefinition: Plugin = ({ object, old, store }) => {
  const definition = !old && isCustom(object) ? definitionOf(store, kindOf(object)) : undefined;
  if (!definition || !isDeleting(definition)) return undefined;
  return refuse(
    'forbidden',
    `${named(definition)} is being deleted, and takes nothing new.`,
    ['kind'],
    refOf(definition),
  );
};
