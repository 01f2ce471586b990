import type { Severity } from '../../analysis';
import { type Content, NO_TRACE } from '../content';
import { type FileRule, type Location, notice } from '../findings/diagnostic';
import type { ProgramFailure } from '../io/programs';

const UNCHECKED = 'Nothing here was checked. ';

/** Nothing is known to be wrong with the set, but Drydock lacks what it takes to render it. */
export function notRendered(cause: string, at: Location): Content {
  return without('not-rendered', 'warning', cause, at);
}

/** For a renderer that did not start or finish, which says nothing about the sources. */
export function rendererFailed({ ending, message }: ProgramFailure, at: Location): Content {
  return { ...notRendered(message, at), hasTimedOut: ending === 'timed-out' };
}

export function pastLimit(cause: string, at: Location): Content {
  return without('input-limit', 'warning', cause, at);
}

export function renderFailed(cause: string, at: Location): Content {
  return without('render-failed', 'error', cause, at);
}

/** Why a set has no manifests. */
export function causeOf({ diagnostics: [first] }: Content): string {
  return first?.message.replace(UNCHECKED, '') ?? '';
}

function without(rule: FileRule, severity: Severity, cause: string, at: Location): Content {
  return { diagnostics: [notice(rule, severity, UNCHECKED + cause, at)], trace: NO_TRACE };
}
