import type { AddOn, AddOnKind } from './add-on';
import { argoCd } from './argo-cd';
import { argoRollouts } from './argo-rollouts';
import { certManager } from './cert-manager';
import { cloudNativePg } from './cloudnative-pg';
import { externalSecrets } from './external-secrets';
import { flux } from './flux';
import { gatewayApi } from './gateway-api';
import { istio } from './istio';
import { keda } from './keda';
import { openShift } from './openshift';
import { prometheusOperator } from './prometheus-operator';
import { sealedSecrets } from './sealed-secrets';
import { traefik } from './traefik';
import { verticalAutoscaler } from './vertical-autoscaler';

const ADD_ONS: readonly AddOn[] = [
  argoCd,
  argoRollouts,
  certManager,
  cloudNativePg,
  externalSecrets,
  flux,
  gatewayApi,
  istio,
  keda,
  openShift,
  prometheusOperator,
  sealedSecrets,
  traefik,
  verticalAutoscaler,
];

/** By kind id. */
export const ADD_ON_KINDS: ReadonlyMap<string, AddOnKind> = new Map(
  ADD_ONS.flatMap(({ kinds }) => Object.entries(kinds)),
);

/** Takes a kind id. */
export function addOnOf(kind: string): AddOn | undefined {
  return ADD_ONS.find(({ kinds }) => Object.hasOwn(kinds, kind));
}
