import { expect, test } from 'vitest';
import { workload } from '../../support/manifests';
import { atMost } from '../../support/policies';
import { checkFindings, mark } from '../fixture';

const web = (replicas: number) => workload('web', { spec: `replicas: ${replicas}` });

test('a binding that warns marks the field', () => {
  const policy = atMost(4, { action: 'Warn', validation: { message: 'Ask first.' } });
  const [{ message }] = checkFindings(policy + mark(web(9), 'replicas: «9»', 'warning: admission-warning'));
  expect(message).toBe('Accepted, but with a warning from ValidatingAdmissionPolicy `few`: “Ask first.”');
  checkFindings(policy + web(4));
});

test('one that only audits is silent', () => {
  checkFindings(atMost(4, { action: 'Audit' }) + web(9));
});
