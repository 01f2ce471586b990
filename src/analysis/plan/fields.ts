// The fields that a change alters, without the defaults that nobody wrote.
import {
  type FieldPath,
  formatPath,
  isJsonArray,
  isJsonObject,
  type Json,
  type JsonObject,
  own,
  valueAt,
} from '../../base';
import { holdsSecrets, type KubeObject, textAt, withoutSecretValues } from '../../kube';
import { differences, type FieldDifference, withoutBookkeeping } from '../../timeline';
import { Redactor, withoutCopies } from '../impact/redaction';

export interface FieldChange {
  /** `spec.template.spec.containers[0].image`. */
  readonly path: string;
  /** For people: `containers[web].image`. */
  readonly label: string;
  readonly before?: Json;
  readonly after?: Json;
  /** `before` and `after` stand in for a Secret's values. */
  readonly secret?: true;
  /** It only tells which version of a chart made the object, and nothing restarts for it. */
  readonly versionLabel?: true;
}

/** An object as it is stored, and as it was written if that is known. */
export interface ObjectVersion {
  readonly stored: KubeObject;
  readonly written: JsonObject | undefined;
}

const VERSION_LABELS = new Set<unknown>(['helm.sh/chart', 'chart', 'app.kubernetes.io/version']);
const POD_SPEC = /^spec\.(?:jobTemplate\.spec\.)?template\.spec\./;

export type Versions = readonly [before: Json | undefined, after: Json | undefined];

/** Each with only the fields that one of the two writes, and with stand-ins for a Secret's values. */
export function shownVersions(from: ObjectVersion | undefined, to: ObjectVersion | undefined): Versions {
  const redactor = new Redactor();
  const masks = [from, to].map((version) => version && (version.written ?? withoutCopies(version.stored)));
  const shown = ({ stored }: ObjectVersion): Json => {
    const object = withoutBookkeeping(redactor.object(withoutCopies(stored)));
    // A Secret's `stringData` is stored as `data`.
    return stored.kind === 'Secret' ? object : onlyWritten(object, masks);
  };
  return [from && shown(from), to && shown(to)];
}

/** For a write that is refused, and so is never stored. */
export function writtenVersions(from: ObjectVersion | undefined, written: JsonObject | undefined): Versions {
  const redactor = new Redactor();
  const stored = (object: KubeObject): Json =>
    onlyWritten(withoutBookkeeping(redactor.object(withoutCopies(object))), [written]);
  const before = from && (from.written ? redactor.object(from.written) : stored(from.stored));
  return [before, written ? redactor.object(written) : before];
}

export function fieldsBetween(from: ObjectVersion, to: ObjectVersion): FieldChange[] {
  const [before, after] = shownVersions(from, to);
  const whole = [from, to].map(({ stored }) => withoutCopies(stored));
  const hides = (path: FieldPath): boolean => whole.some((object) => holdsSecrets(object) && isHiddenIn(object, path));
  return differences(before, after).map((difference): FieldChange => {
    const { path } = difference;
    const isVersion = formatPath(path.slice(0, 2)) === 'metadata.labels' && VERSION_LABELS.has(path[2]);
    return {
      ...difference,
      path: formatPath(path),
      label: labelOf(difference, after),
      ...(hides(path) && { secret: true }),
      ...(isVersion && { versionLabel: true }),
    };
  });
}

function isHiddenIn(object: JsonObject, path: FieldPath): boolean {
  return differences(valueAt(object, path), valueAt(withoutSecretValues(object), path)).length > 0;
}

/** Keeps the keys that one of the masks has. */
function onlyWritten(value: Json, masks: readonly (Json | undefined)[]): Json {
  if (isJsonArray(value)) {
    const lists = masks.filter(isJsonArray);
    return value.map((item, i) => {
      const name = textAt(item, 'name');
      return onlyWritten(
        item,
        lists.map((items) => (name ? items.find((other) => textAt(other, 'name') === name) : items[i])),
      );
    });
  }
  const maps = masks.filter(isJsonObject);
  if (!isJsonObject(value) || maps.length === 0) return value;
  const entries = Object.entries(value).flatMap(([key, field]): [string, Json][] => {
    const inner = maps.map((map) => own(map, key));
    return field === undefined || inner.every((each) => each === undefined) ? [] : [[key, onlyWritten(field, inner)]];
  });
  return Object.fromEntries(entries);
}

function labelOf({ path, before, after }: FieldDifference, object: Json | undefined): string {
  const steps = path.map((step, i) => {
    if (typeof step === 'string') return i === 0 ? step : `.${step}`;
    const item = i === path.length - 1 ? (after ?? before) : valueAt(object, path.slice(0, i + 1));
    return `[${textAt(item, 'name') || step}]`;
  });
  return steps.join('').replace(POD_SPEC, '');
}
