// Secrets are often made by hand. Some other kinds are not, in a Flux or Argo CD cluster whose files hold the others.
import { code, ensure, firstOfEach, groupBy, list, memoize, onlyOf, shortKind } from '../../../base';
import {
  APPLICATION,
  hasPlaceholder,
  HELM_RELEASE,
  kindOf,
  KUSTOMIZATION,
  type Manifest,
  podShapeOf,
  textAt,
} from '../../../kube';
import { operatedNamesakesOf } from '../../relations/made';
import { mayShareNamespace, providedAmong } from '../../relations/provided';
import { type Evidence, partyOf, renaming, type Sought } from './evidence';

const CLAIM = 'PersistentVolumeClaim';
const PEERS_MIN = 5;
/** A StatefulSet's claims, and the bundles of certificates that controllers put into every namespace. */
const MADE_UNSEEN = /-\d+$|\.crt$|(?:^|-)(?:ca|certs?|bundle|trust(?:ed)?)(?:-|$)/;

/** A cluster has few of these, and manifests that are copied from another's name that one's. */
const SHARED_KINDS =
  /^(?:ClusterSecretStore\.external-secrets\.io|ClusterIssuer\.cert-manager\.io|Gateway\.gateway\.networking\.k8s\.io)$/;
const NAMES_SHOWN = 4;

export function noneOfTheShared(sought: Sought): Evidence | undefined {
  const {
    trial,
    references: [{ ref }],
  } = sought;
  const { delivery, elsewhere } = trial.input;
  if (!delivery.deployer || !SHARED_KINDS.test(ref.kind)) return undefined;
  const { written, templated } = sharedAmong(elsewhere());
  const others = firstOfEach(written.get(ref.kind) ?? [], ({ ref: { name } }) => name);
  const names = others.map((other) => other.ref.name);
  if (others.length === 0 || names.some(hasPlaceholder) || templated.has(ref.kind)) return undefined;
  const only = onlyOf(others.filter((other) => mayShareNamespace(other.ref, ref)));
  return {
    hint: `The files have only ${list(names.map(code), 'and', NAMES_SHOWN)}.`,
    isUnmistakable: true,
    other: only && partyOf(only),
    proposals: only && renaming(sought, only.ref.name),
  };
}

/** `templated` are the kinds of which a chart's values or a template hold a whole object. */
const sharedAmong = memoize((manifests: readonly Manifest[]) => {
  const shared = providedAmong(manifests).all.filter(({ ref }) => SHARED_KINDS.test(ref.kind));
  const written = groupBy(shared, ({ ref }) => ref.kind);
  const holders = manifests.filter(({ body }) => HOLDS_OBJECTS.test(textAt(body, 'kind')));
  const text = JSON.stringify(holders.map(({ body }) => body));
  const isHeld = (kind: string): boolean =>
    new RegExp(`kind"?: ?"?${shortKind(kind)}(?:",?"|\\\\n *)metadata`).test(text);
  return { written, templated: new Set([...written.keys()].filter(isHeld)) };
});

export function neverWritten({ trial, holder, references: [{ ref }] }: Sought): Evidence | undefined {
  const { delivery, elsewhere } = trial.input;
  if (!delivery.deployer || MADE_UNSEEN.test(ref.name) || ref.namespace === 'kube-system') return undefined;
  const [kind, { name }] = [kindOf(holder), holder.metadata];
  // An operator or a chart may be told the name of what it makes itself, but for a chart's `existingClaim`.
  const kinds = podShapeOf(holder) ? [CLAIM, 'ConfigMap'] : [HELM_RELEASE, APPLICATION].includes(kind) ? [CLAIM] : [];
  if (!kinds.includes(ref.kind)) return undefined;
  const mayBeMade = operatedNamesakesOf(trial, ref).some(
    (each) => each.kind !== KUSTOMIZATION && (each.kind !== kind || each.name !== name),
  );
  const manifests = elsewhere();
  // One that is written, but holds a placeholder with no valid stand-in, is not found by a search.
  if (mayBeMade || providedAmong(manifests).has(ref)) return undefined;
  const isUsual = ensure(verdictsOn(manifests), ref.kind, () => areAllWritten(ref.kind, manifests));
  return isUsual ? { hint: 'The files create the others of its kind.' } : undefined;
}

const verdictsOn = memoize<readonly Manifest[], Map<string, boolean>>(() => new Map());

/** These hold templates of the objects that they write. */
const WRITERS = /^(?:ResourceSet|ClusterPolicy|GeneratingPolicy|Composition)$/;
const HOLDS_OBJECTS = /^(?:HelmRelease|Application|ResourceSet|Composition)$/;

function areAllWritten(kind: string, manifests: readonly Manifest[]): boolean {
  const writesSome = ({ body }: Manifest): boolean =>
    WRITERS.test(textAt(body, 'kind')) && JSON.stringify(body).includes(kind);
  return manifests.filter(({ body }) => body.kind === kind).length >= PEERS_MIN && !manifests.some(writesSome);
}
