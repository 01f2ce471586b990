import { timestamp } from '../../../kube/time';
import type { CustomResourceDefinition, Draft } from '../../../kube/types';
import { code } from '../../../kube/wording';
import type { State } from '../../state';
import { overwrite } from '../registry';

/** Fills in defaults, in place. The status is never the client's to write. */
export function defaultDefinition(
  definition: Draft<CustomResourceDefinition>,
  old: Draft<CustomResourceDefinition> | undefined,
): void {
  definition.status = old?.status;
  const { spec = {} } = definition;
  const { names } = spec;
  if (names?.kind) {
    names.singular ??= names.kind.toLowerCase();
    names.listKind ??= `${names.kind}List`;
  }
  spec.conversion ??= { strategy: 'None' };
  const service = spec.conversion.webhook?.clientConfig?.service;
  if (service) service.port ??= 443;
}

/** Does at once what the API server's own controllers do within moments of accepting a definition. */
export function establish(state: State, definition: CustomResourceDefinition): void {
  const { spec, status: old } = definition;
  const lastTransitionTime = timestamp(state.nowMs);
  const storage = spec.versions.filter((version) => version.storage).map(({ name }) => name);
  const status = {
    acceptedNames: spec.names,
    storedVersions: [...new Set([...(old?.storedVersions ?? []), ...storage])],
    conditions: old?.conditions ?? [
      { type: 'NamesAccepted', status: 'True', reason: 'NoConflicts', lastTransitionTime },
      { type: 'Established', status: 'True', reason: 'InitialNamesAccepted', lastTransitionTime },
    ],
  };
  const why = { reason: 'established', text: `The cluster now serves ${code(spec.names.kind)}.` };
  overwrite(state, { ...definition, status }, { actor: 'crd-establisher' }, why);
}
