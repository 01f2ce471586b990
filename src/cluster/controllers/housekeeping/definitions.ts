import { named } from '../../../base';
import { isCustom, isDeleting, kindOf, kindServedBy } from '../../../kube';
import { isEstablished, namedStatus } from '../../api/custom/names';
import { DEFINITION_FINALIZER } from '../../api/deletion';
import { definitionOf } from '../../api/versions/discovery';
import { controller, watch } from '../../controller';
import { index } from '../../store/indexes';
import { ANY_KIND } from '../../store/view';
import { removeFinalizer } from '../finalizers';

/**
 * Deletes every custom resource of a CustomResourceDefinition that is being deleted.
 * Models deleteInstances() in staging/src/k8s.io/apiextensions-apiserver/pkg/controller/finalizer/crd_finalizer.go.
 */
export const crdFinalizer = controller(
  'crd-finalizer',
  {
    kind: 'CustomResourceDefinition',
    cares: isDeleting,
    wakesOn: [
      watch(ANY_KIND, ({ object, after }, store) =>
        after || !isCustom(object) ? undefined : [definitionOf(store, kindOf(object))],
      ),
    ],
  },
  (definition, api) => {
    if (!isDeleting(definition)) return undefined;
    const kind = kindServedBy(definition);
    const why = { reason: 'definition-deleted', text: `${named(definition)} was deleted.` };
    // One that was never served has no objects, though another may have some of the same kind.
    const isServed = isEstablished(definition);
    if (isServed) for (const object of api.store.list(kind)) api.delete(object, why);
    if (!isServed || api.store.count(kind) === 0) removeFinalizer(api, definition, DEFINITION_FINALIZER, why);
    return undefined;
  },
);

const WAITING = 'waiting';
const byState = index('CustomResourceDefinition', isEstablished, (isServed) => (isServed ? [] : [WAITING]));

/**
 * Establishes a CustomResourceDefinition whose names conflicted with another's, once they are free.
 * Models calculateNamesAndConditions() in
 * staging/src/k8s.io/apiextensions-apiserver/pkg/controller/status/naming_controller.go.
 */
export const crdNaming = controller(
  'crd-naming-controller',
  {
    kind: 'CustomResourceDefinition',
    cares: () => false,
    wakesOn: [
      watch(
        'CustomResourceDefinition',
        ({ before }, store) => before?.status?.acceptedNames && byState.get(store, WAITING),
      ),
    ],
  },
  (definition, api) => {
    if (isEstablished(definition)) return undefined;
    const { status, text } = namedStatus(definition, api.store, api.now);
    api.writeStatus(definition, status, { reason: 'established', text });
    return undefined;
  },
);
