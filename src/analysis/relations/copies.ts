// The operators that copy an object among namespaces, so that it need not be written where it is used.
import { isJsonObject, type Json, type JsonObject, memoize } from '../../base';
import {
  labelsAt,
  listAt,
  type Manifest,
  objectAt,
  type ObjectRef,
  objectsAt,
  textAt,
  textsIn,
  writtenRefOf,
} from '../../kube';

/** The annotations and labels of Reflector, kubernetes-replicator, kubed (Config Syncer) and their like. */
const ASKS_FOR_COPIES = /reflector|replicat(?:or|e)|kubed|syncer|(?:secret|config)-?sync|^propagate\./i;
/** Each puts a Secret of its own name into other namespaces. */
const SPREADS_SECRET = /^(?:ClusterSecret|SecretExport|SecretImport)\./;

/** An object that might be copied. `body` is its own, or its maker's. */
interface Original {
  readonly ref: ObjectRef;
  readonly body: JsonObject;
}

/** The `generate` of each rule of Kyverno's policies. */
const generatorsAmong = memoize((manifests: readonly Manifest[]) =>
  manifests
    .filter(({ body }) => textAt(body, 'apiVersion').startsWith('kyverno.io/'))
    .flatMap(({ body }) => listAt(body, 'spec', 'rules').map((rule) => objectAt(rule, 'generate')))
    .flatMap((generate) => [generate, ...objectsAt(generate, 'foreach')]),
);

const spreadAmong = memoize((manifests: readonly Manifest[]) => {
  const refs = manifests.map(({ body }) => writtenRefOf(body)).filter(({ kind }) => SPREADS_SECRET.test(kind));
  return new Set([
    ...refs.map(({ name }) => `Secret ${name}`),
    ...generatorsAmong(manifests).map((generate) => `${textAt(generate, 'kind')} ${textAt(generate, 'name')}`),
  ]);
});

/** Whether one of the manifests has an object of this kind and name written into namespaces that are chosen at run time. */
export function isSpread({ kind, name }: ObjectRef, manifests: readonly Manifest[]): boolean {
  return spreadAmong(manifests).has(`${kind.split('.')[0] ?? kind} ${name}`);
}

/** Whether the object asks to be copied into other namespaces, or one of the manifests has that done. */
export function isCopied(original: Original, manifests: readonly Manifest[]): boolean {
  return (
    asksForCopies(original.body) ||
    isSpread(original.ref, manifests) ||
    generatorsAmong(manifests).some((generate) => clones(generate, original))
  );
}

/** Whether a policy copies anything out of the namespace. Where not all policies are known, more may be copied. */
export function isCopiedFrom(namespace: string | undefined, manifests: readonly Manifest[]): boolean {
  return generatorsAmong(manifests).some((generate) =>
    ['clone', 'cloneList'].some((field) => textAt(generate, field, 'namespace') === namespace),
  );
}

/** A maker holds the annotations in a template, each at a path of its own. */
function asksForCopies(value: Json | undefined): boolean {
  if (!isJsonObject(value)) return false;
  const marks = Object.keys({ ...objectAt(value, 'annotations'), ...objectAt(value, 'labels') });
  return marks.some((key) => ASKS_FOR_COPIES.test(key)) || Object.values(value).some(asksForCopies);
}

function clones(generate: JsonObject, { ref, body }: Original): boolean {
  const kinds = textsIn(listAt(generate, 'cloneList', 'kinds')).map((kind) => kind.split('/').at(-1));
  if (!kinds.includes(ref.kind.split('.')[0])) return textAt(generate, 'clone', 'name') === ref.name;
  // The labels of what an operator makes are not known.
  if (textAt(body, 'kind') !== ref.kind) return true;
  const labels = labelsAt(body, 'metadata', 'labels');
  const wanted = labelsAt(generate, 'cloneList', 'selector', 'matchLabels');
  return Object.entries(wanted).every(([key, value]) => labels[key] === value);
}
