// Lets the keystroke check try a file's objects on the admission policies of its set.
import { checkOnPolicies, type Enforcement, enforcementIn, type Finding, type Place, placeKey } from '../../analysis';
import { deepEqual, isJsonArray, isJsonObject, type Json, type JsonObject, memoize, own, valueAt } from '../../base';
import {
  asJson,
  holds,
  listAt,
  type Manifest,
  objectKey,
  type Origin,
  type Release,
  within,
  writtenRefOf,
} from '../../kube';
import type { Source } from '../../manifest';
import type { SetResult } from '../set-result';
import type { Location } from './diagnostic';
import { withStandIns } from './placeholders';

/** It is plain data, so it can cross threads. */
export interface PolicyContext {
  readonly enforcement: Enforcement;
  /** By `placeKey`: where each expression of the policies is written. */
  readonly locations: Readonly<Record<string, Location>>;
  /** By the key of an object as it is written: what the set's render made of it. Missing if the file is sent as it is. */
  readonly rendered?: Readonly<Record<string, { readonly written: JsonObject; readonly sent: JsonObject }>>;
}

const keyOf = ({ body }: Manifest): string => objectKey(writtenRefOf(body));

export function policyContextOf(result: SetResult, source: Source): PolicyContext | undefined {
  const { set, simulation, locate } = result;
  if (!simulation) return undefined;
  let rendered: PolicyContext['rendered'];
  const enforcement = enforcementIn(simulation, () => {
    rendered =
      set.type === 'plain' && !set.deployer ? undefined : rendersOf(source, result, simulation.input.manifests);
    return rendered ? Object.values(rendered).map(({ sent }) => sent) : source.manifests.map(({ body }) => body);
  });
  if (!enforcement) return undefined;
  const places = enforcement.standing.flatMap(({ object, origin }) =>
    origin ? expressionsIn(asJson(object), origin) : [],
  );
  return { enforcement, rendered, locations: Object.fromEntries(places.map((at) => [placeKey(at), locate(at)])) };
}

function rendersOf(source: Source, { fieldAt }: SetResult, sent: readonly Manifest[]): PolicyContext['rendered'] {
  const pairs = source.manifests.flatMap((written) => {
    const field = fieldAt(source.id, source.rangeOf(within(written.origin, 'kind')).start);
    const made = field && sent.find(({ origin }) => holds(origin, field.origin));
    return made ? [[keyOf(written), { written: withStandIns(written).manifest.body, sent: made.body }] as const] : [];
  });
  return Object.fromEntries(pairs);
}

const EXPRESSIONS = { validations: 'expression', matchConditions: 'expression', auditAnnotations: 'valueExpression' };

function expressionsIn(object: JsonObject, origin: Origin): Place[] {
  if (valueAt(object, ['spec', 'policyName'])) return [within(origin, 'spec', 'paramRef')];
  return Object.entries(EXPRESSIONS).flatMap(([list, key]) =>
    listAt(object, 'spec', list).map((_, i) => within(origin, 'spec', list, i, key)),
  );
}

/** Unchanged documents are not tried again. */
export function violationsIn(manifests: readonly Manifest[], context: PolicyContext, release: Release): Finding[] {
  return manifests.flatMap(checkerFor(context)(release));
}

const checkerFor = memoize(({ enforcement, rendered }: PolicyContext) =>
  memoize((release: Release) =>
    memoize((typed: Manifest): Finding[] => {
      if (!rendered) return checkOnPolicies(typed, enforcement, release);
      const last = own(rendered, keyOf(typed));
      const body = last && rebased(last.sent, last.written, typed.body);
      if (!isJsonObject(body)) return [];
      const isWrittenHere = ({ at }: Finding): boolean => {
        const path = at.path.slice(typed.origin.path.length);
        return deepEqual(valueAt(body, path), valueAt(typed.body, path));
      };
      return checkOnPolicies({ ...typed, body }, enforcement, release).filter(isWrittenHere);
    }),
  ),
);

/** Carries the edits from `written` to `typed` over to `sent`, but for the fields that the render overrides. */
function rebased(sent: Json | undefined, written: Json | undefined, typed: Json | undefined): Json | undefined {
  if (deepEqual(written, typed)) return sent;
  if (deepEqual(written, sent)) return typed;
  if (isJsonObject(sent) && isJsonObject(written) && isJsonObject(typed)) {
    const keys = new Set([...Object.keys(sent), ...Object.keys(typed)]);
    return Object.fromEntries(
      [...keys].map((key) => [key, rebased(own(sent, key), own(written, key), own(typed, key))]),
    );
  }
  const areAligned =
    isJsonArray(sent) &&
    isJsonArray(written) &&
    isJsonArray(typed) &&
    new Set([sent, written, typed].map(({ length }) => length)).size === 1;
  return areAligned ? sent.map((item, i) => rebased(item, written[i], typed[i]) ?? null) : sent;
}
