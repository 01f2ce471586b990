import { code, list, named } from '../../base';
import type { core, Labels } from '../../kube';

const NAMES_SHOWN = 3;
const VALUES_SHOWN = 4;

/** Deployment `a`, Job `b`, Job `c` and 4 more. */
export function names(things: Iterable<Parameters<typeof named>[0]>): string {
  return list([...new Set([...things].map(named))], 'and', NAMES_SHOWN);
}

/** Lists the first few distinct phrases, or says `none`. */
export function some(phrases: readonly string[]): string {
  return list([...new Set(phrases)], 'and', VALUES_SHOWN) || 'none';
}

export function pair(key: string, value: string | undefined): string {
  return code(`${key}: ${value ?? ''}`);
}

export function pairs(labels: Labels): string {
  return list(Object.entries(labels).map(([key, value]) => pair(key, value)));
}

export function describePort({ name, containerPort, protocol = 'TCP' }: core.IContainerPort): string {
  const number = `${containerPort}${protocol === 'TCP' ? '' : `/${protocol}`}`;
  return name ? `${code(name)} (${number})` : number;
}

const ORDINARY_OPENING =
  /^(A|An|The|This|These|It|Its|There|No|None|Only|Each|Every|One|Two|Node ports?|Container|Image|Give|Set|Use|Write|At|With|Without|When|If|All|Both|Some|Either)\b/;

/** Lowers the first letter of a sentence that follows a colon. Kinds and other names keep their capital. */
export function lowerFirst(sentence: string): string {
  return ORDINARY_OPENING.test(sentence) ? sentence.charAt(0).toLowerCase() + sentence.slice(1) : sentence;
}
