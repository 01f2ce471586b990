// The Services that an object names in full, wherever it does: a chart or an operator hands such a field to its pods.

import { type FieldPath, isJsonArray, isJsonObject, type Json } from '../../base';
import { asJson, type KubeObject, textAt } from '../../kube';
import { type ServiceName, serviceNamesOf } from '../../network';
import { type Address, addressesIn } from './addresses';
import { FILE_LENGTH_MAX } from './calls';

export interface Mention extends Address {
  readonly service: ServiceName;
  readonly setting: { readonly holder: KubeObject; readonly path: FieldPath; readonly text: string };
}

/** These give names, match them or describe them, and dial none. */
const DIALS_NOTHING = /^(?:Certificate|ServiceEntry|DNSEndpoint|CustomResourceDefinition)$|Policy$|Rule$|Dashboard$/;
const IN_FULL = /\.svc(?:\.cluster\.local\.?)?$/;

export function mentionsIn(holder: KubeObject): Mention[] {
  const mentions: Mention[] = [];
  const visit = (value: Json | undefined, path: FieldPath, name: string): void => {
    if (isJsonArray(value)) for (const [i, item] of value.entries()) visit(item, [...path, i], name);
    else if (isJsonObject(value) && value.enabled !== false) {
      for (const [key, inner] of Object.entries(value))
        visit(inner, [...path, key], key === 'value' ? textAt(value, 'name') : key);
    } else if (typeof value === 'string' && value.length <= FILE_LENGTH_MAX && value.includes('.svc')) {
      for (const address of addressesIn(value, name)) {
        const service = IN_FULL.test(address.host) ? serviceNamesOf(address.host, '').at(-1) : undefined;
        if (service) mentions.push({ ...address, service, setting: { holder, path, text: value } });
      }
    }
  };
  const field = holder.kind === 'ConfigMap' ? 'data' : 'spec';
  if (!DIALS_NOTHING.test(holder.kind)) visit(asJson(holder)[field], [field], '');
  return mentions;
}
