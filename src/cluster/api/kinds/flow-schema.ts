import { dnsSubdomain } from '../validation/names';
import { between } from '../validation/numbers';
import { oneOf } from '../validation/text';
import type { Strategy } from './strategy';

const precedence = between(1, 10_000);
const distinguisher = oneOf('ByUser', 'ByNamespace');

/** Models pkg/registry/flowcontrol/flowschema/strategy.go, but for the checks of its `rules`. */
export const flowSchemaStrategy: Strategy<'FlowSchema'> = {
  initialStatus: {},
  applyDefaults({ spec }) {
    if (spec) spec.matchingPrecedence ||= 1000;
  },
  validate(schema) {
    const at = schema.to('spec');
    precedence(at.to('matchingPrecedence'));
    at.to('distinguisherMethod').ifSet((method) => distinguisher(method.to('type')));
    at.to('priorityLevelConfiguration').to('name').require(dnsSubdomain);
  },
};
