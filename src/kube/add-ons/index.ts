import type { AddOn, AddOnKind } from './add-on';
import { argoRollouts } from './argo-rollouts';
import { gatewayApi } from './gateway-api';

export const ADD_ONS: readonly AddOn[] = [argoRollouts, gatewayApi];

/** By kind id. */
export const ADD_ON_KINDS: ReadonlyMap<string, AddOnKind> = new Map(
  ADD_ONS.flatMap(({ kinds }) => Object.entries(kinds)),
);
