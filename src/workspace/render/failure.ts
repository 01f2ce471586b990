import type { Severity } from '../../analysis/finding';
import { type Content, NO_TRACE } from '../content';
import { type FileRule, type Location, notice } from '../findings/diagnostic';

/** Nothing is known to be wrong with the set, but Drydock lacks what it takes to render it. */
export function notRendered(cause: string, at: Location): Content {
  return without('not-rendered', 'warning', cause, at);
}

export function renderFailed(cause: string, at: Location): Content {
  return without('render-failed', 'error', cause, at);
}

function without(rule: FileRule, severity: Severity, cause: string, at: Location): Content {
  return { diagnostics: [notice(rule, severity, `Nothing here was checked. ${cause}`, at)], trace: NO_TRACE };
}
