import type { AddOn, AddOnKind } from './add-on';
import { gatewayApi } from './gateway-api';

export const ADD_ONS: readonly AddOn[] = [gatewayApi];

/** By kind id. */
export const ADD_ON_KINDS: ReadonlyMap<string, AddOnKind> = new Map(
  ADD_ONS.flatMap(({ kinds }) => Object.entries(kinds)),
);
