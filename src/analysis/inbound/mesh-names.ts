// Istio writes a name and its namespace in one text, so a fix must rewrite that text.

import { deepEqual } from '../../base';
import { type ObjectRef, refOf, textAt } from '../../kube';
import { fullNameOf } from '../../network';
import { changeTo } from '../fixes/proposals';
import { namesakesIn } from '../near-miss/by-name';
import { type Dangling, reportDangling } from '../near-miss/dangling';
import type { Report } from '../rules/rule';
import type { Trial } from '../trial';

/** Like `reportDangling`, for the hosts and gateways of a VirtualService. */
export function reportDanglingInMesh(trial: Trial, dangling: Dangling, consequence: string): Report[] {
  const { holder, references } = dangling;
  const [{ ref, path }] = references;
  const places = references.map((each) => trial.at(holder, ...each.path));
  const isQualified = /[./]/.test(textAt(holder, ...path));
  const spell = (meant: ObjectRef): string => {
    if (!isQualified && meant.namespace === holder.metadata.namespace) return meant.name;
    return meant.kind === 'Service' ? fullNameOf(meant) : `${meant.namespace ?? ''}/${meant.name}`;
  };
  const [namesake, another] = namesakesIn(trial.store.list(ref.kind)).get(ref.name) ?? [];
  return reportDangling(trial, dangling, consequence).map((report) => {
    const edit = report.proposals?.flatMap(({ edits }) => edits).find(({ at }) => deepEqual(at, places[0]));
    const renamed = edit?.action === 'set' && typeof edit.value === 'string' && { ...ref, name: edit.value };
    const meant = renamed || (namesake && !another && refOf(namesake));
    // Even if all Services are known, the mesh's registry is not.
    const assumes = report.assumes === true || ref.kind === 'Service';
    return { ...report, assumes, proposals: meant ? changeTo(spell(meant), ...places) : [] };
  });
}
