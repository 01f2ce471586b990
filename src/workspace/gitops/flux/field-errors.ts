// What the API server says of a Flux deployer beyond its shape, where Flux's definitions are not in the files.
import { shapeErrorsOf } from '../../../analysis';
import { code, formatPath, memoize, valueAt } from '../../../base';
import { schemaErrorsOf } from '../../../cluster';
import { type FieldError, listAt, textAt } from '../../../kube';
import type { Diagnostic } from '../../findings/diagnostic';
import type { ExpandedDeployer } from '../cluster';
import type { SentObject } from '../deployer';
import type { Fleet } from '../fleet';
import { CONSTRAINTS } from './constraints';

/** The beta versions had these, and a change of `apiVersion` alone leaves them behind. */
const SUCCESSORS = new Map([
  ['patchesStrategicMerge', 'patches'],
  ['patchesJson6902', 'patches'],
]);
const UNFILLED = /\$\{|\{\{|^ENC\[/;

/** The cluster's Flux may be newer than the constraints here, so a choice that they lack is at most a warning. */
export function fieldErrorsOf({ deployer }: ExpandedDeployer, fleet: Fleet): Diagnostic[] {
  const { body, ref } = deployer;
  const constraints = CONSTRAINTS.get(ref.kind);
  if (!constraints) return [];
  const isStable = /\/v\d+$/.test(textAt(body, 'apiVersion'));
  const { unknown, invalid } = schemaErrorsOf(body, constraints);
  // The rules have reported a field of the wrong type, and one that is misspelt or misplaced.
  const isTold = ({ type, path }: FieldError): boolean =>
    shapeErrorsOf(body).some((told) =>
      type === 'Required value'
        ? told.explanation.includes(code(String(path.at(-1))))
        : told.field === formatPath(path),
    );
  // Where a root patches defaults into all that it applies, one that nothing applies at present was written for that too.
  const isLeftToPatch = ({ type }: FieldError): boolean =>
    type === 'Required value' && !deployer.set.deployer && kindsPatchedIn(fleet).has(textAt(body, 'kind'));
  return [...(isStable ? unknown.flatMap(withSuccessor) : []), ...invalid]
    .filter((error) => !isTold(error) && !isLeftToPatch(error) && !UNFILLED.test(textAt(body, ...error.path)))
    .map((each) => diagnosticOf(each, deployer));
}

/** Those of which some Kustomization patches every object. */
const kindsPatchedIn = memoize(({ sets }: Fleet): ReadonlySet<string> => {
  const patches = sets.flatMap(({ deployer }) => listAt(deployer?.body, 'spec', 'patches'));
  return new Set(patches.flatMap((patch) => (textAt(patch, 'target', 'name') ? [] : textAt(patch, 'target', 'kind'))));
});

function withSuccessor(error: FieldError): FieldError[] {
  const successor = SUCCESSORS.get(String(error.path.at(-1)));
  if (successor === undefined) return [];
  return [
    { ...error, explanation: `${code(formatPath(error.path))} is only in the beta versions. Use ${code(successor)}.` },
  ];
}

function diagnosticOf({ type, path, explanation }: FieldError, { body, set, locate }: SentObject): Diagnostic {
  const isUnknown = type === 'unknown field';
  const isWritten = valueAt(body, path) !== undefined;
  // What applies an entry point is not in the files, and may patch in what is left out.
  const mayBePatchedIn = type === 'Required value' && !set.deployer;
  return {
    ...(isWritten ? locate(path, isUnknown ? 'key' : undefined) : locate(path.slice(0, -1), 'key')),
    rule: isUnknown ? 'unknown-field' : 'invalid-field',
    severity: isUnknown || mayBePatchedIn || type === 'Unsupported value' ? 'warning' : 'error',
    message: `Refused: ${explanation}`,
    related: [],
  };
}
