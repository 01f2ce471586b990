import { code, isJsonObject, type Json, type JsonObject, list } from '../../base';
import { objectAt, textAt } from '../../kube';
import type { Diagnostic } from '../findings/diagnostic';
import { fixOf } from '../findings/locate';
import { editsSetting, fieldBelow, locationOf, type SourceField, valueOfField } from './transformers';
import { describe, nameOfResource, type NearMiss, nearMissOf, type Resource } from './selector';
import type { BuildStep } from './steps';

const NAMES_SHOWN_MAX = 4;

/** Something wrong in a kustomization, or in a file of patches or replacements. */
export interface Mistake {
  readonly at: SourceField;
  readonly message: string;
  /** The object that was met, or just missed. */
  readonly resource?: Resource;
  readonly fix?: Diagnostic['fix'];
}

export function marksOf({ at, resource, fix }: Mistake): Pick<Diagnostic, 'file' | 'range' | 'related' | 'fix'> {
  const related = resource ? [{ ...locationOf(resource.at), message: `${nameOfResource(resource)} is here.` }] : [];
  return { ...locationOf(at), related, fix };
}

function fixSetting(at: SourceField, value: Json, title: string): Diagnostic['fix'] {
  const edits = editsSetting(at, value);
  return edits && { title, edits };
}

export function changeTo(at: SourceField, text: string): Diagnostic['fix'] {
  return fixSetting(at, text, `Change to ${code(text)}`);
}

/** `name` is how the message calls the field, since a key may be a Secret's value that has slipped. */
export function unknownFieldAt(at: SourceField, name: string, to: string | undefined): Mistake {
  return {
    at,
    message: `Kustomize knows no ${name} here.${to ? ` Did you mean ${code(to)}?` : ''}`,
    fix: to ? fixOf(at.source, at, { action: 'rename', to }) : undefined,
  };
}

/** Where each field of a selector is written, and what to write there for a near miss. */
type Spelling = (miss: NearMiss | undefined) => (readonly [SourceField, string])[];

/** For a selector that is written as one, such as a `target`. */
export function asSelector(at: SourceField): Spelling {
  const first = ['name', 'labelSelector', 'kind'].find((field) => textAt(valueOfField(at), field)) ?? [];
  return (miss) =>
    miss
      ? Object.entries(miss.changes).map(([field, text]) => [fieldBelow(at, field), text])
      : [[fieldBelow(at, ...[first].flat()), '']];
}

/** For a strategic merge patch, which selects by its own `apiVersion`, `kind` and `metadata`. */
export function asObject(at: SourceField): Spelling {
  return (miss) => {
    const [[field, text] = ['name', '']] = Object.entries(miss?.changes ?? {});
    if (field === 'group' || field === 'version')
      return [[fieldBelow(at, 'apiVersion'), textAt(miss?.resource.body, 'apiVersion')]];
    return [[field === 'kind' ? fieldBelow(at, field) : fieldBelow(at, 'metadata', field), text]];
  };
}

/** For a selector that picks nothing. `consequence` is a sentence without its full stop. */
export function unmatched(
  consequence: string,
  selector: JsonObject,
  spelling: Spelling,
  { resources, settings }: BuildStep,
): (Mistake & { readonly miss: NearMiss | undefined }) | undefined {
  const miss = nearMissOf(selector, resources, settings);
  const changes = spelling(miss);
  const [first] = changes;
  if (!first) return undefined;
  const [at, text] = first;
  const isOnlyOfKind = !miss && typeof selector.name === 'string';
  const others = resources.filter(({ body }) => isOnlyOfKind && body.kind === selector.kind);
  const names = [...new Set(others.map(({ body }) => code(textAt(objectAt(body, 'metadata'), 'name'))))];
  const lack = names.includes(code(textAt(selector, 'name')))
    ? `${describe(selector)} has another namespace, group or version than it asks for`
    : `there is no ${describe(selector)}${names.length > 0 ? `, only ${list(names, 'and', NAMES_SHOWN_MAX)}` : ''}`;
  const message =
    miss && !miss.isMisspelt && !('kind' in miss.changes)
      ? `${consequence}: ${miss.reason}`
      : `${consequence}: ${lack}. ${miss?.reason ?? ''}`;
  const isWritten = valueOfField(at) !== undefined && !isJsonObject(valueOfField(at));
  const title = isWritten ? `Change to ${code(text)}` : `Add ${code(`${at.path.at(-1) ?? ''}: ${text}`)}`;
  const fix = text && changes.length === 1 ? fixSetting(at, text, title) : undefined;
  return { at, message: message.trimEnd(), resource: miss?.resource, fix, miss };
}
