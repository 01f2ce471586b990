// The verbs of a role's rule that no request has.

import { isBuiltInGroup, type PolicyRule } from '../../kube';
import { isTypoOf } from '../near-miss/typos';

const VERBS = 'get list watch create update patch delete deletecollection'.split(' ');
/** The API server asks about these too, or did. */
const VIRTUAL_VERBS = '* use bind escalate impersonate approve sign attest proxy redirect'.split(' ');
const URL_VERBS = 'get post put patch delete head options *'.split(' ');
/** What a request would be called in HTTP, or by kubectl. */
const SYNONYMS = new Map(
  Object.entries({
    read: 'get',
    describe: 'get',
    view: 'get',
    post: 'create',
    put: 'update',
    edit: 'patch',
    apply: 'patch',
    exec: 'create',
  }),
);

export interface DeadVerb {
  readonly index: number;
  readonly written: string;
  readonly meant: string;
}

/** A custom API may have any verbs, so there only a misspelling counts. Elsewhere so does a rule with no real verb. */
export function deadVerbsOf({ verbs, apiGroups = [], nonResourceURLs }: PolicyRule): DeadVerb[] {
  const known = nonResourceURLs ? URL_VERBS : [...VERBS, ...VIRTUAL_VERBS];
  const isVoid = !nonResourceURLs && apiGroups.every(isBuiltInGroup) && !verbs.some((verb) => known.includes(verb));
  return verbs.flatMap((written, index) => {
    if (known.includes(written) || (nonResourceURLs && VERBS.includes(written))) return [];
    const misspelt = known.find((verb) => verb === written.toLowerCase() || isTypoOf(written, verb));
    const meant = misspelt ?? (isVoid ? SYNONYMS.get(written.toLowerCase()) : undefined);
    return meant === undefined ? [] : { index, written, meant };
  });
}
