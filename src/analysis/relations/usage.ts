// Whether anything uses an object. A program may read it through the API, so any text that holds its name counts.
import { type FieldPath, groupBy, type JsonObject, leavesOf, memoize } from '../../base';
import { asJson, type Manifest, objectKey, type ObjectRef, textAt, writtenRefOf } from '../../kube';
import { isOutside } from '../elsewhere';
import type { Trial } from '../trial';
import { mayShareNamespace, type Provided } from './provided';
import { referencesOf } from './references';

/** These fields name a part of their own object, or select by label. */
const NAMES_NO_OBJECT =
  /(?:^|\.)(?:labels|matchLabels|selector|matchExpressions|managedFields|image)(?:\.|$)|(?:^|\.)metadata\.(?:name|namespace)$|(?:ontainers|volumes|volumeMounts|ports|env)\.\d+\.name$|last-applied-configuration$|meta\.helm\.sh/;
/** A file in a ConfigMap that is longer than this is a dashboard or a bundle. */
const TEXT_READ_MAX = 20_000;
const UNREAD_KINDS = ['Secret', 'CustomResourceDefinition'];

/** The names that a text may hold, as in `--config-map=ops/rules` or `db.shop.svc`. */
export function namesIn(text: string): string[] {
  const words = text.length > TEXT_READ_MAX ? [] : (text.match(/[a-z\d][a-z\d.-]*/gi) ?? []);
  return words.flatMap((word) => (word.includes('.') ? [word, ...word.split('.')] : word));
}

function mentionsIn(body: JsonObject, known: readonly FieldPath[] = []): Set<string> {
  if (UNREAD_KINDS.includes(textAt(body, 'kind'))) return new Set();
  const skipped = new Set(known.map((path) => path.join('.')));
  return new Set(
    leavesOf(body).flatMap(([path, value]) => {
      const field = path.join('.');
      return typeof value !== 'string' || skipped.has(field) || NAMES_NO_OBJECT.test(field) ? [] : namesIn(value);
    }),
  );
}

const usageIn = memoize(({ objects, earlier }: Trial) => {
  const all = [...objects, ...earlier];
  const mentions = all.flatMap((object) => {
    const [body, known] = [
      asJson(object),
      referencesOf(object).flatMap(({ path, isGuessed }) => (isGuessed ? [] : [path])),
    ];
    return [...mentionsIn(body, known)].map((name) => ({ name, body }));
  });
  const referenced = new Set(all.flatMap((object) => referencesOf(object).map(({ ref }) => objectKey(ref))));
  return { referenced, mentions: groupBy(mentions, ({ name }) => name) };
});

const mentionsOf = memoize(({ body }: Manifest) => mentionsIn(body));
const mentionsAmong = memoize((manifests: readonly Manifest[]) =>
  groupBy(
    manifests.flatMap((manifest) => [...mentionsOf(manifest)].map((name) => ({ name, manifest }))),
    ({ name }) => name,
  ),
);

/** Whether nothing in the set, nor in the rest of the workspace, names it. Its maker does not count. */
export function isUnused(trial: Trial, { ref, body: own, maker }: Provided): boolean {
  const { referenced, mentions } = usageIn(trial);
  if (referenced.has(objectKey(ref))) return false;
  const self = maker ?? ref;
  const isOther = (other: ObjectRef): boolean => other.kind !== self.kind || other.name !== self.name;
  if (mentions.get(ref.name)?.some(({ body }) => body !== own)) return false;
  return !mentionsAmong(trial.input.elsewhere())
    .get(ref.name)
    ?.some(({ manifest }) => {
      const user = writtenRefOf(manifest.body);
      // A deployer often lives in another namespace than what it deploys.
      const isNear = mayShareNamespace(user, ref) || user.kind.includes('.');
      return isNear && isOther(user) && isOutside(trial.input, manifest);
    });
}
