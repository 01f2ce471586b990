import { isCustom, type ObjectRef } from '../../kube/object';
import type { KubeObject } from '../../kube/types';
import { code, named } from '../../kube/wording';
import type { Report } from '../rules/rule';
import type { Reference } from './references';
import type { Trial } from './trial';
import { isTypoOf } from './typos';
import { textAt } from './written';

/** Reports a name that leads nowhere, if we know that it does or if it looks like a slip. Unknown is not absent. */
export function reportAbsence(
  trial: Trial,
  holder: KubeObject,
  { ref, path }: Reference,
  consequence: string,
): Report[] {
  const {
    store,
    cluster: { knowledge },
  } = trial;
  if (store.find(ref) ?? (trial.wasRefused(ref) || knowledge.isDeclared(ref))) return [];
  const isKnown = knowledge.knows(ref);
  const meant = store.list(ref.kind, ref.namespace).find(({ metadata }) => isTypoOf(ref.name, metadata.name));
  if ((!isKnown && !meant) || trial.find(ref) || isMadeByOperator(trial, ref)) return [];

  const abroad = meant ? undefined : store.list(ref.kind).find(({ metadata }) => metadata.name === ref.name);
  const hint = meant
    ? ` There is a ${named(meant)}.`
    : abroad
      ? ` There is one in namespace ${code(abroad.metadata.namespace ?? '')}.`
      : '';
  const at = trial.at(holder, ...path);
  const other = meant ?? abroad;
  return [
    {
      at,
      impact: 'fails',
      assumes: !isKnown,
      message: `${consequence}: ${named(ref)} ${isKnown ? 'does not exist' : 'is not in the workspace'}.${hint}`,
      related: other && [{ at: trial.at(other, 'metadata', 'name'), message: named(other) }],
      proposals: meant &&
        at && [
          { title: `Change to ${meant.metadata.name}`, edits: [{ action: 'set', at, value: meant.metadata.name }] },
        ],
    },
  ];
}

/** Sealed and external Secrets, certificates and their like name the Secret that their operator will make. */
function isMadeByOperator(trial: Trial, { kind, name, namespace }: ObjectRef): boolean {
  return (
    kind === 'Secret' &&
    trial.objects.some(
      (object) =>
        isCustom(object) &&
        object.metadata.namespace === namespace &&
        [object.metadata.name, textAt(object, 'spec', 'secretName'), textAt(object, 'spec', 'target', 'name')].includes(
          name,
        ),
    )
  );
}
