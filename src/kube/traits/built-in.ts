import { annotatedIssuersOf, issuedSecretsOf } from '../add-ons/cert-manager';
import type { Kinds, NetworkPolicy } from '../types';
import { EACH } from '../written';
import { backendsAt, referencesAt } from './reference-fields';
import { SCALE_TARGET_PATH, scaleTargetOf } from './scale-target';
import type { SelectorField, Traits } from './traits';
import { CRON_TEMPLATE_PATH, WORKLOADS } from './workloads';

const INGRESS_SECRETS = ['spec', 'tls', EACH, 'secretName'];

export const BUILT_IN: { readonly [Kind in keyof Kinds]?: Traits<Kinds[Kind]> } = {
  ...WORKLOADS,
  CronJob: { podTemplate: CRON_TEMPLATE_PATH, isBatch: true },
  Pod: { podTemplate: [] },
  Service: { selector: { role: 'service', isLabelMap: true } },
  PodDisruptionBudget: { selector: { role: 'budget' } },
  NetworkPolicy: { otherSelectors: policySelectorsOf },
  Ingress: {
    references: (ingress) => [
      ...backendsAt(ingress, ['spec', 'defaultBackend', 'service']),
      ...backendsAt(ingress, ['spec', 'rules', EACH, 'http', 'paths', EACH, 'backend', 'service']),
      ...referencesAt(ingress, 'Secret', 'certificate', INGRESS_SECRETS),
      ...annotatedIssuersOf(ingress),
    ],
    makes: (ingress) => issuedSecretsOf(ingress, referencesAt(ingress, 'Secret', 'certificate', INGRESS_SECRETS)),
  },
  PersistentVolumeClaim: {
    references: (claim) => referencesAt(claim, 'StorageClass', 'storage-class', ['spec', 'storageClassName']),
  },
  HorizontalPodAutoscaler: {
    scaleTarget: scaleTargetOf,
    replicaRange: ({ spec: { minReplicas = 1, maxReplicas } }) => ({
      min: minReplicas,
      max: maxReplicas,
      minPath: ['spec', 'minReplicas'],
    }),
    references: (autoscaler) => [
      {
        ref: scaleTargetOf(autoscaler),
        use: 'scale-target',
        path: [...SCALE_TARGET_PATH, 'name'],
        optional: false,
        keys: [],
      },
    ],
  },
};

function policySelectorsOf({ spec: { podSelector = {}, ingress = [], egress = [] } }: NetworkPolicy): SelectorField[] {
  const fields: SelectorField[] = [{ role: 'policy', path: ['spec', 'podSelector'], selector: podSelector }];
  const rules = [
    ...ingress.map(({ from }, i) => ({ peers: from, path: ['spec', 'ingress', i, 'from'] })),
    ...egress.map(({ to }, i) => ({ peers: to, path: ['spec', 'egress', i, 'to'] })),
  ];
  for (const { peers = [], path } of rules) {
    for (const [i, peer] of peers.entries()) {
      const { podSelector: selector = {}, namespaceSelector } = peer;
      for (const field of ['podSelector', 'namespaceSelector'] as const)
        if (peer[field]) fields.push({ role: 'peer', path: [...path, i, field], selector, namespaceSelector });
    }
  }
  return fields;
}
