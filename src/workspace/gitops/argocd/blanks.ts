// A chart of Applications may leave values blank, for whoever installs it to give. What rests on them is unknown.
import { code, type FieldPath, isJsonObject, type Json, type JsonObject, withoutKeys } from '../../../base';
import { valuesIn } from '../../../chart';
import { listAt, objectAt, textAt, textsAt } from '../../../kube';
import { Source } from '../../../manifest';
import type { ApplySet } from '../../discovery/apply-set';
import { child, relative } from '../../io/paths';
import type { View } from '../../io/view';
import type { SentObject } from '../deployer';
import { type Expansion, unplayed } from '../expansion';
import { type AppSource, settingOf, SOURCE, textOf, withSource } from './source';
import { matching } from './value-files';

/** Where a template has printed nothing into a path, as in `values-.yaml` or `envs//values.yaml`. */
const GAP = /(?<=[-_.])(?=\.ya?ml$)|(?<=[-_])(?=\/|$)|(?<=^|\/)(?=[-_]values\.|\.ya?ml$)|(?<=[^:/]\/)(?=\/)/;
const PLACEHOLDER = /<[^<>]+>|%!\w|\{\{|\$\{(?!ARGOCD_)|change_?-?me|replace_?-?me/i;

/** Whether a chart is rendered with no values but its defaults, and what such a chart passes on to it. */
export function hasBareDefaults({ type, values = [], files, declared, deployer, lacksValues }: ApplySet): boolean {
  if (type !== 'helm' || declared) return false;
  if (lacksValues) return true;
  return !values.some((file) => files.includes(file)) && (!deployer || hasBareDefaults(deployer.set));
}

/** Helm drops a default that is null, so the values that a chart passes on do not show that it had one. */
export function mayPassOnBlanks(view: View, source: AppSource): boolean {
  const { folder, lacksValues = false } = source.set;
  const hasNull = (value: Json | undefined): boolean =>
    isJsonObject(value) ? Object.values(value).some(hasNull) : value === null;
  const passesAny = ['values', 'valuesObject', 'parameters'].some((key) => settingOf(source, 'helm', key));
  return passesAny && (lacksValues || hasNull(valuesIn(view.source(child(folder, 'values.yaml')))));
}

export function isUnfilled(value: Json | undefined): boolean {
  return value === null || (typeof value === 'string' && (value === '' || GAP.test(value) || PLACEHOLDER.test(value)));
}

export function unfilled(deployer: SentObject, field: FieldPath): Expansion {
  const key = code(String(field.findLast((step) => typeof step === 'string')));
  const reason = `Its ${key} needs a value that the defaults of its chart leave blank.`;
  return unplayed(
    deployer,
    { reason, advice: 'Declare that chart with its values under `sets` in `.drydockrc`.' },
    field,
  );
}

/**
 * A values file with a gap in its name stands for each file that fills the gap: a chart that is installed once for each
 * environment chooses the file by a value. They are given by the text that fills the gap.
 */
export function environmentsOf(view: View, source: AppSource, top: string): Map<string, AppSource> {
  const listed = textsAt(settingOf(source), 'helm', 'valueFiles');
  const first = listed.find((path) => GAP.test(path));
  if (first === undefined) return new Map();
  const pattern = relative(
    '/',
    `${first.startsWith('/') ? '' : `/${textOf(source, 'path')}/`}${first.replace(GAP, '*')}`,
  );
  const [before = '', after = ''] = pattern.split('*');
  const names = matching(view, top, pattern).map((file) => relative(top, file).slice(before.length, -after.length));
  return new Map(
    names.map((name) => {
      const valueFiles = listed.map((path) => path.replace(GAP, () => name));
      return [name, withHelm(source, { ...objectAt(settingOf(source), 'helm'), valueFiles })];
    }),
  );
}

/** The source without the blank values that it passes on, which would win over real ones. Undefined if it has none. */
export function withoutBlankValues(source: AppSource): AppSource | undefined {
  const helm = objectAt(settingOf(source), 'helm');
  const text = new Source('values.yaml', textAt(helm, 'values'));
  const values = isJsonObject(helm.valuesObject) ? helm.valuesObject : valuesIn(text);
  const parameters = listAt(helm, 'parameters');
  const isSet = (parameter: Json): boolean => !isBlank(objectAt(parameter).value);
  const isBroken = text.problems.some(({ rule }) => rule === 'syntax');
  if (isBroken || (!holdsBlank(values) && parameters.every(isSet))) return undefined;
  const kept = { ...withoutKeys(helm, 'values'), valuesObject: filled(values), parameters: parameters.filter(isSet) };
  const { body, locate } = withHelm(source, kept);
  const writtenAs = isJsonObject(helm.valuesObject) ? undefined : [...SOURCE, 'helm', 'values'];
  return {
    ...source,
    body,
    locate: (path, part) => locate(path.includes('valuesObject') ? (writtenAs ?? path) : path, part),
  };
}

function withHelm(source: AppSource, helm: JsonObject): AppSource {
  return withSource(source, { ...objectAt(settingOf(source)), helm });
}

function isBlank(value: Json | undefined): boolean {
  return (value ?? '') === '';
}

function holdsBlank(value: Json | undefined): boolean {
  return isJsonObject(value) ? Object.values(value).some(holdsBlank) : isBlank(value);
}

function filled(values: JsonObject): JsonObject {
  const kept = Object.entries(values).flatMap(([key, value]) => {
    const inner = isJsonObject(value) ? filled(value) : value;
    const isEmptied = isJsonObject(inner) && Object.keys(inner).length === 0 && holdsBlank(value);
    return isBlank(inner) || isEmptied ? [] : [[key, inner] as const];
  });
  return Object.fromEntries(kept);
}
