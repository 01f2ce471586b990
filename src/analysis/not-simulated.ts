import { asSet, type FieldPath, firstOfEach, type JsonObject, memoize, named } from '../base';
import { POLICY as VALIDATING_POLICY } from '../cluster';
import {
  type ApiWarning,
  addOnShapeOf,
  ARGO_ROLLOUT,
  asJson,
  groupOf,
  type KubeObject,
  type Manifest,
  objectKey,
  textAt,
  within,
  writtenNameOf,
  writtenRefOf,
} from '../kube';
import type { Run } from '../kubectl';
import { offencesOf } from './admission/in-simulation';
import { disputedAmong } from './admission/standing';
import { type Offence, offencesIn } from './admission/violations';
import type { Place } from './finding';
import type { SimulationInput } from './input';
import type { Simulation } from './simulate';

/** Why something was not played, and what the user can do about it. Each is a sentence. */
export interface Omission {
  readonly reason: string;
  readonly advice: string;
}

/** An object that was applied, but whose effects were not played. */
export interface UnplayedObject extends Omission {
  readonly kind: string;
  readonly name: string;
  readonly at: Place;
}

const DRY_RUN = 'Try the change with `kubectl apply --dry-run=server` too.';
const PIPE = 'pipe the render into `drydock check -`';

const RELEASE: Omission = {
  reason: 'The chart that it installs was not rendered.',
  advice: `Declare the chart and its values under \`sets\` in \`.drydockrc\`, or ${PIPE}.`,
};
const APPLICATION: Omission = {
  reason: 'What it deploys was not expanded.',
  advice: `Declare its path and settings under \`sets\` in \`.drydockrc\`, or ${PIPE}.`,
};
const WEBHOOK: Omission = { reason: 'Its webhooks were not called.', advice: DRY_RUN };
const POLICY: Omission = { reason: 'Its rules were not evaluated.', advice: DRY_RUN };
const DISPUTED: Omission = {
  reason: 'Several sets hold different versions of it, and nothing says which one is in force.',
  advice: 'Name the set that holds the right one under `after` in `.drydockrc`.',
};

/** Objects that stand for other manifests, by kind and group. */
const DEPLOYERS: readonly (readonly [RegExp, Omission])[] = [
  [/^HelmRelease\.helm\.(?:toolkit\.)?fluxcd\.io$/, RELEASE],
  [/^(?:HelmChart\.helm\.cattle\.io|Release\.helm\.(?:m\.)?crossplane\.io|Chart\.helm\.k0sproject\.io)$/, RELEASE],
  [/^Kustomization\.kustomize\.toolkit\.fluxcd\.io$/, APPLICATION],
  [/^(?:ResourceSet|FluxInstance)\.fluxcd\.controlplane\.io$/, APPLICATION],
  [/^Application(?:Set)?\.argoproj\.io$/, APPLICATION],
  [/^(?:GitRepo|Bundle|HelmOp)\.fleet\.cattle\.io$/, APPLICATION],
  [/^(?:App\.kappctrl\.k14s\.io|PackageInstall\.packaging\.carvel\.dev)$/, APPLICATION],
  [/^(?:Root|Repo)Sync\.configsync\.gke\.io$/, APPLICATION],
];

/** Objects that refuse or change other objects. */
const ADMISSION: readonly (readonly [RegExp, Omission])[] = [
  [/^\w+WebhookConfiguration\.admissionregistration\.k8s\.io$/, WEBHOOK],
  [/^MutatingAdmissionPolicy\.admissionregistration\.k8s\.io$/, POLICY],
  [/^\w*Policy\.(?:policies\.)?kyverno\.io$/, POLICY],
  [/^\w+\.(?:constraints|mutations)\.gatekeeper\.sh$/, POLICY],
  [/^\w*AdmissionPolicy(?:Group)?\.policies\.kubewarden\.io$/, POLICY],
];

function omissionIn(table: typeof DEPLOYERS, body: JsonObject): Omission | undefined {
  const apiVersion = textAt(body, 'apiVersion');
  if (!apiVersion.includes('.')) return undefined;
  const kind = `${textAt(body, 'kind')}.${groupOf(apiVersion)}`;
  return table.find(([pattern]) => pattern.test(kind))?.[1];
}

export function isAdmission(body: JsonObject): boolean {
  return omissionIn(ADMISSION, body) !== undefined;
}

const admissionAmong = memoize((objects: readonly JsonObject[]) => objects.filter(isAdmission));

/** Whether an operator deploys other manifests for this object, and those are not played. */
export function isUnplayedDeployer(input: SimulationInput, body: JsonObject): boolean {
  return omissionIn(DEPLOYERS, body) !== undefined && !isFollowed(input, body);
}

function isFollowed({ followed, delivery }: SimulationInput, body: JsonObject): boolean {
  return !!followed && asSet(followed).has(objectKey(writtenRefOf(body, delivery.namespace)));
}

/** What the set deploys through an operator, and the admission that a real cluster would have put it through. */
export function unplayedIn(simulation: Simulation): UnplayedObject[] {
  const { input, install, current } = simulation;
  const { manifests, earlier, admission = [], presumedAdmission = [], baseline } = input;
  const entry = ({ body, origin }: Manifest, omission: Omission | undefined): UnplayedObject[] =>
    omission
      ? [{ kind: textAt(body, 'kind'), name: writtenNameOf(body), at: within(origin, 'kind'), ...omission }]
      : [];
  const inCluster =
    baseline.type === 'snapshot'
      ? admissionAmong(baseline.objects).map((body) => ({
          body,
          origin: { source: baseline.source, document: 0, path: [] },
        }))
      : [];
  const unevaluated = new Map(
    [install, current]
      .flatMap((trial) => trial?.refusedOrWarned ?? [])
      .flatMap(({ origin, warnings }) => {
        const omission = unevaluatedIn(warnings);
        return omission ? [[origin, omission] as const] : [];
      }),
  );
  return [
    ...manifests.flatMap((manifest) => {
      const { body } = manifest;
      const known = isUnplayedDeployer(input, body) ? omissionIn(DEPLOYERS, body) : omissionIn(ADMISSION, body);
      return entry(manifest, known ?? unevaluated.get(manifest.origin));
    }),
    ...[...new Set([...earlier, ...admission, ...presumedAdmission]), ...inCluster].flatMap((manifest) =>
      entry(manifest, omissionIn(ADMISSION, manifest.body)),
    ),
    ...omittedByControllers(install ? [install.run, current.run] : [current.run]),
    ...disputedAmong(presumedAdmission).flatMap((manifest) => entry(manifest, DISPUTED)),
    ...undecidedAmong(offencesOf(simulation)),
  ];
}

/** What a definition asks of an object, and Drydock could not decide. */
function unevaluatedIn(warnings: readonly ApiWarning[]): Omission | undefined {
  const warning = warnings.find(({ reason }) => reason === 'not-evaluated');
  return warning && { reason: warning.message, advice: DRY_RUN };
}

/** As `unplayedIn`, for the objects that a scenario's commands sent from files. */
export function unplayedInRun(run: Run): UnplayedObject[] {
  const sent = run.steps
    .flatMap(({ outcomes }) => outcomes)
    .flatMap(({ ref, origin, written, after, result, warnings }) => {
      if (!origin || !written || !after || result === 'deleted') return [];
      const omission = omissionIn(DEPLOYERS, written) ?? omissionIn(ADMISSION, written) ?? unevaluatedIn(warnings);
      return omission ? { kind: after.kind, name: ref.name, at: within(origin, 'kind'), ...omission } : [];
    });
  return [...sent, ...omittedByControllers([run]), ...undecidedAmong(offencesIn(run.steps, run.final))];
}

/** Each policy that may or may not let an object through, once. */
function undecidedAmong(offences: readonly Offence[]): UnplayedObject[] {
  const undecided = offences.filter(({ violation }) => violation.doubt?.isLikely === false);
  return firstOfEach(undecided, ({ violation }) => violation.policy).flatMap(({ violation, root, at }) => {
    const { policy, doubt, source = at } = violation;
    const reason = `It could not judge ${named(root)}. ${doubt?.text ?? ''}`;
    return source ? { kind: VALIDATING_POLICY, name: policy, at: source, reason, advice: DRY_RUN } : [];
  });
}

const NO_CONTROLLER: Omission = {
  reason: 'An exact cluster has no Argo Rollouts, so it made no pod.',
  advice: 'Leave out `--exact`.',
};

/** What the controller of an add-on came to in these runs, and left out. */
function omittedByControllers(runs: readonly Run[]): UnplayedObject[] {
  const entries = runs.flatMap(({ steps, final }) => {
    const entry = (object: KubeObject, path: FieldPath, omission: Omission): UnplayedObject[] => {
      const origin = final.originOf(object);
      return origin
        ? [{ kind: object.kind, name: object.metadata.name, at: within(origin, ...path), ...omission }]
        : [];
    };
    if (final.knowledge.exact)
      return final.store.list(ARGO_ROLLOUT).flatMap((each) => entry(each, ['kind'], NO_CONTROLLER));
    return steps.flatMap(({ notes }) =>
      notes.flatMap((note) => {
        if (note.type !== 'assumes' || note.assumption.reason !== 'not-played' || !note.subject) return [];
        const { path = [], omitted: reason, advice } = note.assumption;
        return entry(note.subject, path, { reason, advice });
      }),
    );
  });
  return firstOfEach(entries, ({ at, reason }) => `${at.source} ${at.document} ${reason}`);
}

/** The kinds of the set's objects whose fields were not checked, for want of a definition or a built-in shape. */
export function undefinedKindsIn({ input, install, current }: Simulation): string[] {
  const assumed = new Set((install ?? current).assumptions('kind-served').map(({ assumption }) => assumption.kind));
  const isUnchecked = (object: JsonObject): boolean =>
    !addOnShapeOf(object) && !isUnplayedDeployer(input, object) && !isAdmission(object);
  return [...assumed].flatMap((kind) => current.all(kind).find((object) => isUnchecked(asJson(object)))?.kind ?? []);
}
