import { code, named } from '../../base';
import { formatPort } from '../../network';
import type { Fix, Place } from '../finding';
import { setting as settingTo } from '../fixes/proposals';
import type { Trial } from '../trial';
import type { Call } from './calls';
import type { MeantConnection } from './connections';
import type { Mention } from './mentions';

export function placeOfCall(trial: Trial, { setting: { holder, path } }: Call | Mention): Place | undefined {
  return trial.at(holder, ...path);
}

/** Only the host and its port: the rest of a URL may hold a password. */
export function addressOf({ host, port }: Call | Mention): string {
  return code(port === undefined ? host : `${host}:${port}`);
}

/** Writes another address in place of the call's, if the text holds it just as it was read. */
export function redial(trial: Trial, call: Call | Mention, from: string, to: string): Fix[] {
  const { setting, offset } = call;
  if (!setting.text.startsWith(from, offset)) return [];
  const text = setting.text.slice(0, offset) + to + setting.text.slice(offset + from.length);
  // A file in a ConfigMap would lose its layout.
  return text.includes('\n') ? [] : settingTo(`Change to ${to}`, placeOfCall(trial, call), text);
}

/** Service `stock` on port 6000. */
export function targetOf({ service, servicePort }: MeantConnection): string {
  const port = servicePort && formatPort({ number: servicePort.port, protocol: servicePort.protocol ?? 'TCP' });
  return port ? `${named(service)} on port ${port}` : named(service);
}
