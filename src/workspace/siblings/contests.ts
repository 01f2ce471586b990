// The rule `object-contested`.
import { entriesOf, type Entry, type Severity } from '../../analysis';
import {
  code,
  count,
  deepEqual,
  type FieldPath,
  formatPath,
  groupsOf,
  isJsonObject,
  type Json,
  memoize,
  named,
  own,
  valueAt,
  withoutKeys,
} from '../../base';
import { isMerged } from '../../delivery';
import { APPLICATION, HELM_RELEASE, labelsAt } from '../../kube';
import { deliveryOf } from '../delivery';
import { type Diagnostic, notice } from '../findings/diagnostic';
import type { SentObject } from '../gitops/deployer';
import type { ClusterView } from './cluster-view';
import type { Member } from './group';
import { isMaintained } from './sent-set';

interface Claimant {
  readonly entry: Entry;
  readonly member: Member;
  readonly deployer: SentObject;
}

interface Outcome {
  readonly severity: Severity;
  /** It follows "X is also sent by Y". */
  readonly text: string;
}

interface Contest extends Outcome {
  /** The one that comes last, and so is told. */
  readonly last: Claimant;
  readonly rival: Claimant;
}

const SEVERITIES: readonly Severity[] = ['error', 'warning', 'information'];
const SOURCE = /\.source\.toolkit\.fluxcd\.io$/;

/** One finding for each set that this one fights with. */
export function contestsOf(view: ClusterView, { sure }: Member): Diagnostic[] {
  const { group } = view;
  const contests = entriesOf(sure).flatMap((entry) => {
    const copies = group.catalog.under(entry.key);
    const contest = copies.length > 1 && entry.ref.name !== '' ? contestsIn(view)(copies) : null;
    return contest?.last.entry === entry ? contest : [];
  });
  return groupsOf(worstFirst(contests), ({ rival }) => rival.deployer).map(([first, ...more]) => {
    const { last, rival, severity, text } = first;
    const others = more.length > 0 ? ` The two share ${count(more.length, 'other object')}.` : '';
    const message = `${named(last.entry.ref)} is also sent by ${named(rival.deployer.ref)}${text}${others}`;
    return {
      ...notice('object-contested', severity, message, group.locate(last.entry)),
      related: [
        { ...group.locate(rival.entry), message: `As ${named(rival.deployer.ref)} sends it` },
        ...[last, rival].map(({ deployer }) => ({ ...deployer.locate([]), message: named(deployer.ref) })),
      ],
    };
  });
}

const contestsIn = memoize((view: ClusterView) =>
  memoize((copies: readonly Entry[]): Contest | null => {
    // What is applied by hand is applied once, and is then taken over.
    const claimants = copies.flatMap((entry) => {
      const member = view.group.memberOf(entry.sender);
      const { deployer } = member.set;
      return deployer && isMaintained(member.set, entry.manifest) ? { entry, member, deployer } : [];
    });
    const [last, ...rivals] = claimants.sort((a, b) => view.compare(b.member, a.member));
    const contests = rivals.flatMap((rival) => {
      const outcome = last && outcomeOf(last, rival);
      return outcome ? { ...outcome, last, rival } : [];
    });
    return worstFirst(contests)[0] ?? null;
  }),
);

function worstFirst(contests: readonly Contest[]): Contest[] {
  return [...contests].sort((a, b) => SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity));
}

function outcomeOf(last: Claimant, rival: Claimant): Outcome | undefined {
  const both = [last, rival];
  const isFlux = ({ member }: Claimant): boolean => deliveryOf(member.set).tool === 'flux';
  const merges = (each: Claimant): boolean => isFlux(each) && isMerged(each.entry.manifest.body);
  // Two Kustomizations write as one field manager, so `Merge` does not keep them apart.
  if (last.deployer === rival.deployer || (both.some(merges) && !both.every(isFlux))) return undefined;
  if (refusesToTakeOver(last.deployer))
    return { severity: 'error', text: ', and with `disableTakeOwnership` Helm refuses to install over it.' };
  const { kind } = last.entry.ref;
  const path = differenceOf(contentOf(last.entry), contentOf(rival.entry));
  if (path) {
    const field = code(formatPath(kind === 'Secret' ? path.slice(0, 1) : path));
    return { severity: 'warning', text: `, with another ${field}. Each undoes what the other applies.` };
  }
  if (isOneRelease(last, rival))
    return { severity: 'warning', text: ', under the same release name. Each upgrades the release of the other.' };
  // Models CompareAppState() in controller/state.go of argoproj/argo-cd. A definition gets no tracking mark.
  if (both.every(({ deployer }) => deployer.ref.kind === APPLICATION) && kind !== 'CustomResourceDefinition') {
    const text = '. Each sync marks it as its own, which leaves the other out of sync with a `SharedResourceWarning`.';
    return { severity: kind === 'Namespace' ? 'information' : 'warning', text };
  }
  if (kind === 'Namespace' || kind === 'CustomResourceDefinition' || SOURCE.test(kind)) return undefined;
  return { severity: 'information', text: '. The two agree, but removing it from one may delete it for both.' };
}

/** Models newInstall() in internal/action/install.go of fluxcd/helm-controller, which by default takes over what exists. */
function refusesToTakeOver({ ref, body }: SentObject): boolean {
  return ref.kind === HELM_RELEASE && valueAt(body, ['spec', 'install', 'disableTakeOwnership']) === true;
}

function isOneRelease(a: Claimant, b: Claimant): boolean {
  const [one, other] = [deliveryOf(a.member.set), deliveryOf(b.member.set)];
  return !!one.helmRelease && one.helmRelease.name === other.helmRelease?.name && one.namespace === other.namespace;
}

/** What decides how the object behaves. Each tool adds labels of its own, and a source may be polled at any rate. */
function contentOf({ ref: { kind }, manifest: { body } }: Entry): Json {
  const content = withoutKeys(body, 'apiVersion', 'metadata', 'status');
  if (SOURCE.test(kind) && isJsonObject(body.spec))
    return { ...content, spec: withoutKeys(body.spec, 'interval', 'timeout') };
  if (kind !== 'Namespace') return content;
  const level = 'pod-security.kubernetes.io/enforce';
  return { metadata: { labels: { [level]: own(labelsAt(body, 'metadata', 'labels'), level) } } };
}

/** The first field in which two values differ. */
function differenceOf(a: Json | undefined, b: Json | undefined): FieldPath | undefined {
  if (deepEqual(a, b)) return undefined;
  if (!isJsonObject(a) || !isJsonObject(b)) return [];
  const key = Object.keys({ ...a, ...b }).find((each) => !deepEqual(own(a, each), own(b, each))) ?? '';
  return [key, ...(differenceOf(own(a, key), own(b, key)) ?? [])];
}
