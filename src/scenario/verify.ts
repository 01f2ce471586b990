import { code, deepEqual, named } from '../base';
import type { Resource } from '../cluster';
import { isDeleting, type KubeObject, withoutSecretValues } from '../kube';
import {
  type Client,
  CommandError,
  parseQuery,
  parseResourceName,
  refIn,
  type Step,
  type Terminal,
  textOf,
} from '../kubectl';
import { verifyCount } from './count';
import type { AssertionOf, Expectation } from './expect';
import { faultIn } from './path-fault';
import type { PlayedSteps } from './played-steps';
import { verifyReach } from './reach';

/** If the expectation does not hold, throws an error that says what was found. */
export function verify(expectation: Expectation, client: Client, terminal: Terminal, played: PlayedSteps): void {
  const { subject, assertion, selector, namespace = terminal.namespace } = expectation;
  if (assertion.type === 'success' || assertion.type === 'refusal' || assertion.type === 'output')
    return verifyCommand(assertion, played.lastCommand);
  if (assertion.type === 'reach') return verifyReach(assertion, client, namespace);
  const pair = subject === undefined ? undefined : parseResourceName({ client }, subject);
  const ref = pair && refIn(namespace, pair);
  const object = ref && client.api.get(ref);
  if (assertion.type === 'existence' && !assertion.exists) return verifyAbsence(object);
  if (ref && !object) throw new CommandError(`${named(ref)} does not exist.`);
  if (assertion.type === 'count') verifyCount(assertion, { subject: object, namespace, selector }, terminal, played);
  if (assertion.type === 'field' && pair && object) verifyField(assertion, object, pair.resource, client);
}

function verifyCommand(assertion: AssertionOf<'success' | 'refusal' | 'output'>, step: Step | undefined): void {
  if (!step) throw new CommandError('No command has run yet.');
  if (assertion.type === 'success') {
    if (step.exitCode !== 0) throw new CommandError('The last command failed.');
  } else if (assertion.type === 'refusal' && step.exitCode === 0) throw new CommandError('The last command succeeded.');
  else if (!(assertion.type === 'output' ? step.stdout : step.stderr).includes(assertion.text))
    throw new CommandError(`The last command's ${assertion.type} does not hold that text.`);
}

function verifyAbsence(object: KubeObject | undefined): void {
  if (!object) return;
  throw new CommandError(`${named(object)} ${isDeleting(object) ? 'is being deleted, but still exists' : 'exists'}.`);
}

function verifyField(
  { path, value, isEqual }: AssertionOf<'field'>,
  object: KubeObject,
  resource: Resource,
  { api }: Client,
): void {
  const served = api.serve(object, resource);
  const query = parseQuery(path);
  const values = query(served);
  const fault = values.length === 0 ? faultIn(path, api.shapeOf(resource), served) : undefined;
  if (fault) throw new CommandError(`${code(path)} is not a path in ${named(object)}. ${fault}`);
  const found = values.map(textOf).join(' ');
  if ((found === value) === isEqual) return;
  const shown = found === '' ? 'not set' : code(found);
  const veiled = isEqual ? 'something else' : 'that value';
  const isSecret = object.kind === 'Secret' || !deepEqual(values, query(withoutSecretValues(served)));
  throw new CommandError(`${code(path)} of ${named(object)} is ${isSecret ? veiled : shown}.`);
}
