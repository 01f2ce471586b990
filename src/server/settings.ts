import { isJsonObject } from '../kube/json';
import type { Settings } from '../protocol/settings';

/** Whatever a client sent, with the default in place of anything missing or of the wrong type. */
export function readSettings(sent: unknown): Settings {
  const given = isJsonObject(sent) ? sent : {};
  const text = (key: string, otherwise: string): string => {
    const value = given[key];
    return typeof value === 'string' && value !== '' ? value : otherwise;
  };
  return {
    simulateOn: given.simulateOn === 'type' ? 'type' : 'save',
    baseline: text('baseline', ''),
    codeLens: given.codeLens !== false,
    helmPath: text('helmPath', 'helm'),
    kustomizePath: text('kustomizePath', 'kustomize'),
    kubectlPath: text('kubectlPath', 'kubectl'),
  };
}
