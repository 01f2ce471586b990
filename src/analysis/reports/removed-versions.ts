// An object in a removed API version is refused unread. Its pod template reads the same in the version that replaced it.
import { code, type FieldPath, memoize } from '../../base';
import { type FieldErrorType, traitsOf, writtenRefOf } from '../../kube';
import { dryRun } from '../dry-run';
import type { Report } from '../rules/rule';
import type { Trial } from '../trial';
import { reportErrors } from './refusals';

const retriedIn = memoize(({ refused, input }: Trial) =>
  refused.flatMap(({ refusal, written, origin }) => {
    const remedy = refusal?.reason === 'removed-api' ? refusal.remedy : undefined;
    if (remedy?.action !== 'replace' || typeof remedy.with !== 'string' || !written || !origin) return [];
    const body = { ...written, apiVersion: remedy.with };
    const template = traitsOf(writtenRefOf(body).kind).podTemplate;
    if (!template) return [];
    const spec: FieldPath = [...origin.path, ...template, 'spec'];
    return { version: remedy.with, spec, outcome: dryRun({ body, origin }, input.release) };
  }),
);

/** What must change along with the version, such as a `selector`, is left until the version has changed. */
export function errorsBehindRemovedVersions(trial: Trial, isWanted: (type: FieldErrorType) => boolean): Report[] {
  return retriedIn(trial).flatMap(({ version, spec, outcome }) =>
    reportErrors(outcome, isWanted)
      .filter(({ at }) => spec.every((step, i) => at?.path[i] === step))
      .map((report) => ({ ...report, message: report.message.replace('Refused', `Refused in ${code(version)} too`) })),
  );
}
