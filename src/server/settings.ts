import { valueAt } from '../base';
import { listAt, objectAt, textAt } from '../kube';
import type { Choice, InitializationOptions, Settings } from '../protocol';

export function readOptions(sent: unknown): Required<InitializationOptions> {
  const given = objectAt(sent);
  return {
    trusted: given.trusted !== false,
    settings: objectAt(given, 'settings'),
    companion: given.companion === true,
    choices: listAt(given, 'choices').flatMap((choice): Choice | [] => {
      const kubernetes = valueAt(choice, ['kubernetes']);
      if (typeof kubernetes === 'string') return { kubernetes };
      const [set, baseline] = [textAt(choice, 'set'), valueAt(choice, ['baseline'])];
      return set === '' ? [] : { set, baseline: typeof baseline === 'string' ? baseline : undefined };
    }),
  };
}

/** Whatever a client sent, with the default in place of anything missing or of the wrong type. */
export function readSettings(sent: unknown): Settings {
  const given = objectAt(sent);
  return {
    simulateOn: given.simulateOn === 'type' ? 'type' : 'save',
    baseline: textAt(given, 'baseline'),
    codeLens: given.codeLens !== false,
    helmPath: textAt(given, 'helmPath') || 'helm',
    kustomizePath: textAt(given, 'kustomizePath') || 'kustomize',
    kubectlPath: textAt(given, 'kubectlPath') || 'kubectl',
  };
}
