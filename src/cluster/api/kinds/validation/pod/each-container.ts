import type { Container, PodSpec } from '../../drafts';
import type { Field, Rule } from '../field';

export function eachContainer(at: Field<PodSpec>, rule: Rule<Container>): void {
  at.to('initContainers').each(rule);
  at.to('containers').each(rule);
}
