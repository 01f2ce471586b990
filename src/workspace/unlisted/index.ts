// The rule `file-not-listed`. It reads files, and renders nothing.
import { code, ensure, firstOfEach, type JsonObject, list, unlessEmpty } from '../../base';
import { listAt, textAt, textsIn } from '../../kube';
import { setField, type Source } from '../../manifest';
import type { ApplySet } from '../discovery/apply-set';
import { firstDocumentOf } from '../discovery/first-document';
import { GENERATORS, kustomizationIn, type KustomizeTree, treeOf } from '../discovery/kustomization';
import { type Diagnostic, fileEdits, notice, startOf } from '../findings/diagnostic';
import type { Fleet } from '../gitops/fleet';
import { ancestry, child, parentOf, relative } from '../io/paths';
import type { View } from '../io/view';
import { type Candidate, candidatesBeside, isChartsDefinitions, listedBy, objectsOf } from './candidates';
import { type Files, isMentioned, isSetAside } from './intent';
import { Listed } from './ties';

/** Fewer listed peers than this are no pattern: they may be a base and its variants. */
const PEERS_MIN = 3;
const NAMED_MAX = 4;
/** A kustomization lists what is in its own folder, or one or two below. */
const LEVELS = 3;
/** A workload runs without these. */
const EXTRA_KIND = /^(?:PodDisruptionBudget|HorizontalPodAutoscaler)$/;

interface Omitted extends Candidate {
  /** Why it was plainly meant to be listed, as a clause. */
  readonly evidence: string;
  /** It has been so since the baseline, or may well have been, and nothing that is listed needs it. */
  readonly isSettled: boolean;
}

/** The files at the baseline commit, if there is one. */
type Before = () => View | undefined;

/** Finds what a kustomization was plainly meant to list. It holds for one version of the files. */
export class UnlistedFiles {
  readonly #omitted = new Map<string, readonly Omitted[]>();

  constructor(
    private readonly files: Files,
    private readonly fleet: () => Fleet,
    /** Whether a file was committed only just now. */
    private readonly isRecent: (file: string) => boolean,
  ) {}

  /** A finding goes with the sets of the kustomization, and with the set that the unlisted file makes by itself. */
  in(set: ApplySet, before: Before): Diagnostic[] {
    const { view, layout } = this.files;
    const own = new Set(set.files);
    return [...new Set(foldersAround(set))].flatMap((folder) => {
      const file = kustomizationIn(view, folder);
      if (file === undefined || !layout.has(file)) return [];
      const omitted = ensure(this.#omitted, file, () => this.#omittedBy(file, before));
      const source = own.has(file) || omitted.some((each) => own.has(each.file)) ? view.source(file) : undefined;
      return source && omitted.length > 0 ? diagnosticOf(source, omitted, isChartsDefinitions(folder, view)) : [];
    });
  }

  #omittedBy(kustomization: string, before: Before): Omitted[] {
    const { view, layout } = this.files;
    const isReadable = view.source(kustomization)?.problems.every(({ rule }) => rule !== 'syntax');
    const candidates = isReadable ? unlessEmpty(candidatesBeside(kustomization, view, layout)) : undefined;
    const tree = candidates && treeOf(view, kustomization);
    // A path that leads nowhere is reported by itself, and is often the old name of the file that is not listed.
    if (!tree || tree.missing.length > 0) return [];
    const home = parentOf(kustomization);
    const listed = new Listed(objectsOf({ path: home, file: kustomization }, view), generatedIn(tree, view));
    const omitted = candidates.flatMap((candidate) => {
      const objects = tree.files.has(candidate.file) ? [] : objectsOf(candidate, view);
      const isOutOnPurpose =
        objects.length === 0 ||
        objects.some((body) => body.kind !== 'Namespace' && listed.hasAlternativeTo(body)) ||
        isSetAside(candidate, objects, home, view);
      if (isOutOnPurpose) return [];
      const found = evidenceFor(candidate, objects, listed, kustomization, before(), this.isRecent);
      return found && !this.#isUsed(candidate) && !isMentioned(candidate, kustomization, this.files) ? found : [];
    });
    return firstOfEach(omitted, ({ path }) => path);
  }

  /** Whether another kustomization, a deployer or `.drydockrc` has it applied. */
  #isUsed({ file }: Candidate): boolean {
    const includes = (set: ApplySet): boolean => !!set.declared || (set.type === 'kustomize' && set.files[0] !== file);
    const deployed = this.fleet().setsWithin([file]);
    return deployed.some(({ files }) => files.includes(file)) || this.files.layout.sets([file]).some(includes);
  }
}

function foldersAround({ type, folder, files, deployer }: ApplySet): string[] {
  // A chart may have a kustomization there, for those who apply its definitions apart from it.
  if (type === 'helm') return [child(folder, 'crds')];
  const above = deployer ? [] : [...ancestry(folder)].slice(0, LEVELS);
  return [...above, ...(type === 'kustomize' ? files.map(parentOf) : [])];
}

function generatedIn({ kustomizations }: KustomizeTree, view: View): JsonObject[] {
  return kustomizations.flatMap((file) =>
    GENERATORS.flatMap(([field, kind]) =>
      listAt(firstDocumentOf(view, file), field).map((each) => ({ kind, metadata: { name: textAt(each, 'name') } })),
    ),
  );
}

function evidenceFor(
  candidate: Candidate,
  objects: readonly JsonObject[],
  listed: Listed,
  kustomization: string,
  before: View | undefined,
  isRecent: (file: string) => boolean,
): Omitted | undefined {
  const { path, file, folder, peers, isOnlyOneLeft } = candidate;
  const earlier = before?.entry(kustomization) ? before : undefined;
  // To take an entry out is how an application is removed.
  if (earlier && listedBy(earlier, kustomization).includes(path)) return undefined;
  const isNew = !!earlier && (!earlier.entry(file) || isRecent(file));
  const first = (clauseOf: (body: JsonObject) => string | undefined): string | undefined =>
    folder === undefined ? objects.map(clauseOf).find(Boolean) : undefined;
  const need = first((body) => listed.needFor(body));
  const isOddOneOut = isOnlyOneLeft && peers.length >= PEERS_MIN;
  const tie = first((body) => listed.useOf(body) ?? (isOddOneOut ? listed.kinOf(body) : undefined));
  const evidence =
    need ??
    tie ??
    (isNew && peers.length > 0 ? 'it is new' : undefined) ??
    // What has long been the odd one out is, in public repositories, a leftover.
    (isOddOneOut && !earlier ? `all ${peers.length} others beside it are listed` : undefined);
  // With no history to tell, such a file or an extra was more often taken out than forgotten.
  const mayBeLeftover =
    !before && (tie === undefined || objects.every((body) => EXTRA_KIND.test(textAt(body, 'kind'))));
  const isSettled = need === undefined && (earlier ? !isNew : mayBeLeftover);
  return evidence === undefined ? undefined : { ...candidate, evidence, isSettled };
}

function diagnosticOf(source: Source, omitted: readonly Omitted[], isInChart: boolean): Diagnostic {
  const written = listAt(source.sections[0]?.document.value, 'resources');
  const prefix = textsIn(written).some((entry) => entry.startsWith('./')) ? './' : '';
  const entries = omitted.map(({ path }) => prefix + relative(parentOf(source.id), path));
  const names = list(entries.map(code), 'and', NAMED_MAX);
  const [only] = omitted.length === 1 ? omitted : [];
  const fate = isInChart ? 'applied only by Helm' : 'never applied';
  const message = only
    ? `${names} is ${fate}, since \`resources\` does not list it. Yet ${only.evidence}.`
    : `${names} are ${fate}, since \`resources\` does not list them.`;
  const severity = omitted.every(({ isSettled }) => isSettled) ? 'information' : 'warning';
  const range = source.rangeOf({ document: 0, path: ['resources'], part: 'key' });
  // Each is worked out as if it came next, so all go in at one place, in their order.
  const edits = entries.map((entry) => setField(source, { document: 0, path: ['resources', written.length] }, entry));
  return {
    ...notice('file-not-listed', severity, message, { file: source.id, range }),
    related: omitted.map(({ file, evidence }) => ({ ...startOf(file), message: `Not listed, yet ${evidence}` })),
    fix:
      written.length > 0 && edits.every((each) => each !== undefined)
        ? { title: `Add ${names} to \`resources\``, edits: fileEdits(source, edits.flat()) }
        : undefined,
  };
}
