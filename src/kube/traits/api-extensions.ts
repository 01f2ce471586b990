// The kinds that have the API server call a Service.

import { type FieldPath, valueAt } from '../../base';
import type { KubeObject } from '../types';
import { EACH, listAt, pathsLike, textAt } from '../written';
import { backendsAt } from './reference-fields';
import type { Reference, Traits } from './traits';

const DEFAULT_PORT = 443;

function servicesAt(holder: KubeObject, at: FieldPath, optional: boolean): Reference[] {
  const byDefault = { value: DEFAULT_PORT, path: [...at, 'port'] };
  return backendsAt(holder, at).map((each) => ({ ...each, use: 'api', optional, port: each.port ?? byDefault }));
}

const WEBHOOKS: Traits = {
  references: (configuration) =>
    pathsLike(configuration, ['webhooks', EACH]).flatMap((webhook) =>
      servicesAt(
        configuration,
        [...webhook, 'clientConfig', 'service'],
        textAt(configuration, ...webhook, 'failurePolicy') === 'Ignore',
      ),
    ),
};

/** With one version there is nothing to convert. */
function conversionOf(definition: KubeObject): Reference[] {
  const inUse = listAt(definition, 'spec', 'versions').filter((version) =>
    ['served', 'storage'].some((field) => valueAt(version, [field]) === true),
  );
  return servicesAt(definition, ['spec', 'conversion', 'webhook', 'clientConfig', 'service'], inUse.length < 2);
}

export const API_EXTENSIONS: Readonly<Record<string, Traits>> = {
  MutatingWebhookConfiguration: WEBHOOKS,
  ValidatingWebhookConfiguration: WEBHOOKS,
  APIService: { references: (apiService) => servicesAt(apiService, ['spec', 'service'], false) },
  CustomResourceDefinition: { references: conversionOf },
};
