// Between two runs, the keystroke check carries a file's edits over to what the last render made of its objects.
import type { Finding } from '../../analysis';
import { deepEqual, isJsonArray, isJsonObject, type Json, type JsonObject, own, valueAt } from '../../base';
import { holds, type Manifest, objectKey, within, writtenRefOf } from '../../kube';
import type { Source } from '../../manifest';
import { deliveryOf } from '../delivery';
import { hasNonStringMetadata } from '../gitops/flux/metadata';
import type { SetResult } from '../set-result';
import { withStandInsFor } from './placeholders';

/** By the key of an object as it is written: what the set's render made of it. */
export type Renders = Readonly<Record<string, { readonly written: JsonObject; readonly sent: JsonObject }>>;

const keyOf = ({ body }: Manifest): string => objectKey(writtenRefOf(body));

/** Undefined if the file is sent as it is. */
export function rendersOf(source: Source, { set, simulation, fieldAt }: SetResult): Renders | undefined {
  const isChangedByFlux = deliveryOf(set).tool === 'flux' && source.manifests.some(hasNonStringMetadata);
  if (set.type === 'plain' && !set.deployer && !isChangedByFlux) return undefined;
  if (!simulation) return {};
  const withStandIns = withStandInsFor(simulation.input.release);
  const pairs = source.manifests.flatMap((written) => {
    const field = fieldAt(source.id, source.rangeOf(within(written.origin, 'kind')).start);
    const made = field && simulation.input.manifests.find(({ origin }) => holds(origin, field.origin));
    return made ? [[keyOf(written), { written: withStandIns(written).manifest.body, sent: made.body }] as const] : [];
  });
  return Object.fromEntries(pairs);
}

/** Checks what would be sent, and keeps the findings on fields that the render leaves as they are typed. */
export function checkAsSent(
  typed: Manifest,
  renders: Renders | undefined,
  check: (sent: Manifest) => Finding[],
): Finding[] {
  if (!renders) return check(typed);
  const last = own(renders, keyOf(typed));
  const body = last && rebased(last.sent, last.written, typed.body);
  if (!isJsonObject(body)) return [];
  return check({ ...typed, body }).filter(({ at }) => {
    const path = at.path.slice(typed.origin.path.length);
    return deepEqual(valueAt(body, path), valueAt(typed.body, path));
  });
}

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
