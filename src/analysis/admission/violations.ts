import { groupBy, memoize } from '../../base';
import type { Cluster } from '../../cluster';
import { objectKey, type ObjectRef, refOf, type Violation, within } from '../../kube';
import type { Outcome, Step } from '../../kubectl';
import type { Place } from '../finding';
import { placeIn } from '../reports/refusals';

/** A violation by an object that the user wrote, or by one that a controller makes of it. */
export interface Offence {
  readonly violation: Violation;
  readonly root: ObjectRef;
  /** The kind of the object that a controller wrote, if it was one. */
  readonly through?: string;
  readonly at: Place | undefined;
}

type Answers = Pick<Step, 'outcomes' | 'dryRuns' | 'notes'>;

/** What a policy holds against a Deployment it mostly holds against its pods too, so only the first kind counts. */
export function offencesIn(steps: readonly Answers[], cluster: Cluster): Offence[] {
  const answers = steps.flatMap(({ outcomes, dryRuns = [] }) => [...outcomes, ...dryRuns]);
  const all = [...answers.flatMap(offencesOf), ...steps.flatMap((step) => byControllersIn(step, cluster, answers))];
  return [...groupBy(all, ({ root, violation }) => `${objectKey(root)} ${violation.policy}`).values()].flatMap(
    (group) => {
      const gravest = group.find(({ violation }) => !violation.doubt) ?? group[0];
      return group.filter(({ through }) => through === gravest?.through);
    },
  );
}

function offencesOf(outcome: Outcome): Offence[] {
  const { ref, refusal, warnings } = outcome;
  const violations = refusal?.violations ?? warnings.flatMap(({ violation }) => violation ?? []);
  return violations.map((violation) => ({ violation, root: ref, at: placeIn(outcome, violation.path) }));
}

function byControllersIn({ notes }: Answers, { origins }: Cluster, answers: readonly Outcome[]): Offence[] {
  return notes.flatMap((note) => {
    if (note.type !== 'incident' || note.incident.reason !== 'policy') return [];
    const { subject, incident } = note;
    const { violation } = incident;
    const rootUid = origins.rootOf(subject.metadata.uid);
    const root = storedBy(answers).get(rootUid);
    if (!root?.after) return [];
    // A controller's own fields, such as a ReplicaSet's size, are where its owner has them.
    const origin = violation.path && origins.of(subject.metadata.uid);
    const at = origin ? within(origin, ...(violation.path ?? [])) : placeIn(root);
    return { violation, root: refOf(root.after), through: subject.kind, at };
  });
}

const storedBy = memoize(
  (answers: readonly Outcome[]) => new Map(answers.map((outcome) => [outcome.after?.metadata.uid, outcome])),
);
