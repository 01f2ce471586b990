// Outside Flux and Argo CD nothing says which sets share a cluster. These tell which surely do not.
import { entriesOf, type Entry } from '../../analysis';
import { deepEqual } from '../../base';
import type { ApplySet } from '../discovery/apply-set';
import { STAGE } from '../discovery/environments';
import { textOf, type View } from '../io/view';
import type { Project } from '../project';
import type { Member } from './group';

const SHOWCASE = /^(?:examples?|samples?|demos?|docs?|tutorials?|tests?|testdata|fixtures|e2e)$/i;

type Placed = Pick<ApplySet, 'folder' | 'values'>;

/** The sets with a file whose text matches, found with no render. */
export function setsMentioning(project: Project, view: View, pattern: RegExp): readonly ApplySet[] {
  const { layout } = project;
  const all = new Set([...layout.files(), ...layout.explicit.flatMap(({ files }) => files)]);
  const files = [...all].filter((file) => pattern.test(textOf(view, file)));
  return files.length > 0 ? project.sets(files) : [];
}

/** Whether what `holder` sends is not meant for the cluster of `set`, whose objects are `own`. */
export function isApartFrom(set: ApplySet, own: readonly Entry[], holder: Member): boolean {
  return areAlternatives(own, holder) || liesApart(holder.set, set);
}

/** Two sets that hold versions of one object are not applied together. */
function areAlternatives(own: readonly Entry[], other: Member): boolean {
  const keys = new Set(entriesOf(other.all).map(({ key }) => key));
  return own.some(({ key }) => keys.has(key));
}

/** Whether the holder's folder says that it is only shown, or is for another environment than the set. */
export function liesApart(holder: Placed, set: Placed): boolean {
  const [theirs, ours] = [stepsOf(holder), stepsOf(set)];
  const shared = theirs.findIndex((step, i) => step !== ours[i]);
  if (shared < 0) return false;
  const [there, here] = [theirs.slice(shared), ours.slice(shared)];
  const stagesIn = (steps: readonly string[]): string[] =>
    steps.flatMap(
      (step) =>
        STAGE.exec(step)?.[0]
          .replace(/[-_./]/g, '')
          .toLowerCase() ?? [],
    );
  const [theirStages, ourStages] = [stagesIn(there), stagesIn(here)];
  const isOtherStage = theirStages.length > 0 && !deepEqual(theirStages.slice(0, 1), ourStages.slice(0, 1));
  return isOtherStage || [...there, ...here].some((step) => SHOWCASE.test(step));
}

/** A chart's environment is told by its values files. */
function stepsOf({ folder, values = [] }: Placed): string[] {
  return [...folder.split('/'), ...values.flatMap((file) => file.split('/').slice(-2))];
}
