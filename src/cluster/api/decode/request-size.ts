import type { JsonObject } from '../../../base';
import { REQUEST_BYTES_MAX } from '../../../cel';
import type { Refusal } from '../../../kube';
import { byteLength } from '../validation/text';

/** The most bytes of UTF-8 that one unit of a JavaScript string takes. */
const BYTES_PER_UNIT_MAX = 3;

export function isOversized(body: JsonObject): boolean {
  const json = JSON.stringify(body);
  return json.length * BYTES_PER_UNIT_MAX > REQUEST_BYTES_MAX && byteLength(json) > REQUEST_BYTES_MAX;
}

export const OVERSIZED: Refusal = {
  reason: 'too-large',
  message: 'The request is larger than the 3 MiB that the API server takes.',
  errors: [],
};
