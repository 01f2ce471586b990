import { code } from '../../base';
import { DEFAULT_RELEASE } from '../../kube';
import { decode, hasManifestExtension, Source } from '../../manifest';
import { type Content, NO_TRACE, sourcesOf } from '../content';
import type { ApplySet } from '../discovery/apply-set';
import { chartIn } from '../discovery/chart';
import { type KustomizeTree, locationIn, treeOf } from '../discovery/kustomization';
import { isIgnoredByGit } from '../discovery/scan';
import { fromProblem, startOf } from '../findings/diagnostic';
import { repositoryOf } from '../git/repository';
import { ancestry, child, isWithin, nameOf, parentOf, relative } from '../io/paths';
import { Pending } from '../io/pending';
import { type ProgramResult, type Programs, SHORT_GO_RUN, wantedNetwork } from '../io/programs';
import type { View } from '../io/view';
import { isPinned, remoteLabelOf } from '../remote/remote';
import { notRendered, rendererFailed, renderFailed } from '../render/failure';
import { withFilesOnDisk } from '../render/on-disk';
import { kustomizeRedactor, missingNameOf } from '../render/redaction';
import { brokenGenerator, EnvFiles } from './env-files';
import { brokenTransformer } from './failures';
import { Inflation } from './inflation';
import { offlineCopyOf } from './offline-copy';
import { needsUnknown, unbuiltOf } from './partial';
import { slipsInPatches } from './skipped-patches';
import { type BuildStep, stepsOf } from './steps';
import { KustomizeTrace } from './trace';

const NEEDS = {
  network: "Drydock fetches no URL in a plugin's settings.",
  plugin: 'This needs a Kustomize plugin, which Drydock leaves off.',
  escape: 'This path leads out of the repository that was fetched.',
};
/** Flux lifts this restriction, and Argo CD can. */
const RESTRICTED =
  'A file outside the folder of its kustomization needs `--load-restrictor LoadRestrictionsNone`, which `kubectl apply -k` lacks.';
const WORKAROUND = 'Pipe your own render into `drydock check -`.';
const UNSEEN_FIELDS = ['helmCharts', 'configMapGenerator', 'secretGenerator'];
const NO_TARGET =
  /no matches for|failed to find unique target|nothing selected by|cannot merge or replace|does not match a config/;

type BuildOptions = Pick<ApplySet, 'liftsLoadRestrictions' | 'isBuiltAsCommitted'>;

/** As `kubectl apply -k` builds it: with nothing left out, and with no chart. */
export function buildWhole(programs: Programs, view: View, tree: KustomizeTree): ProgramResult {
  const [external] = tree.external;
  const lacking = tree.remotes.find(({ target }) => target === undefined);
  const message =
    (external && NEEDS[external.need]) ??
    (lacking && `${code(remoteLabelOf(lacking.remote))} has not been fetched. Run \`drydock fetch\`.`) ??
    (tree.charts.length > 0 ? '`helmCharts` needs `--enable-helm`, which `kubectl apply -k` lacks.' : undefined);
  return message === undefined ? build(programs, view, tree, []).result() : { ending: 'failed', message, stderr: '' };
}

/** What `kustomize build` prints for the root of this tree, or else `kubectl kustomize`. Plugins are off by default. */
function build(
  programs: Programs,
  view: View,
  tree: KustomizeTree,
  skipped: readonly BuildStep[],
  liftsRestrictions = false,
): Pending<ProgramResult> {
  const root = parentOf(tree.kustomizations[0] ?? '');
  const staged = offlineCopyOf(view, tree, skipped);
  return withFilesOnDisk(programs.host, staged.view, staged.files, ({ folder, pathOf, restore }) => {
    const invocation = { folder, env: SHORT_GO_RUN, redact: kustomizeRedactor(view, tree) };
    const args = [pathOf(root), ...(liftsRestrictions ? ['--load-restrictor=LoadRestrictionsNone'] : [])];
    return programs.start('kustomize', ['build', ...args], invocation).map((first): ProgramResult => {
      const second = first.ending === 'not-found' ? programs.run('kubectl', ['kustomize', ...args], invocation) : first;
      const outcome = second.ending === 'not-found' ? first : second;
      if (outcome.ending === 'succeeded')
        return { ...outcome, stdout: new EnvFiles(view, tree).withoutStrayKeys(outcome.stdout) };
      return { ...outcome, message: restore(outcome.message).replaceAll(child(root, ''), '') };
    });
  });
}

/** What is remote and has not been fetched is left out, with the items that need it. Only charts see `kubernetes`. */
export function startKustomization(
  programs: Programs,
  view: View,
  root: string,
  options: BuildOptions = {},
  kubernetes = DEFAULT_RELEASE,
): Pending<Content> {
  const liftsRestrictions = options.liftsLoadRestrictions;
  const tree = treeOf(view, root);
  const [external] = tree.external;
  if (external) return Pending.of(notRendered(`${NEEDS[external.need]} ${WORKAROUND}`, locationIn(view, external)));
  const isLocal = tree.remotes.length + tree.charts.length === 0;
  if (isLocal)
    return build(programs, view, tree, [], liftsRestrictions).map((outcome) => contentOf(view, tree, outcome, options));
  // Kustomize is given no chart and not every generator, so it would not miss their files.
  const unseen = tree.missing.filter(({ path: [field] }) => UNSEEN_FIELDS.includes(String(field)));
  const lack = missingFile(view, { ...tree, missing: unseen }, options);
  if (lack) return Pending.of(lack);
  const inflation = new Inflation(programs, view, tree, kubernetes);
  if (inflation.failure) return Pending.of(inflation.failure);
  const skipped = stepsOf(inflation.view, root).filter(needsUnknown);
  const unbuilt = unbuiltOf(inflation.view, tree, skipped);
  return build(programs, inflation.view, inflation.tree, skipped, liftsRestrictions).map((outcome) => {
    const content = inflation.traced(contentOf(inflation.view, inflation.tree, outcome, options, !!unbuilt));
    const omissions = unbuilt?.parts.map(({ omission }) => omission) ?? [];
    const diagnostics = [...content.diagnostics, ...slipsInPatches(skipped)];
    return { ...content, diagnostics, unbuilt, notSimulated: [...omissions, ...(content.notSimulated ?? [])] };
  });
}

function contentOf(
  view: View,
  tree: KustomizeTree,
  outcome: ProgramResult,
  options: BuildOptions,
  isPartial = false,
): Content {
  const [root = ''] = tree.kustomizations;
  if (outcome.ending === 'succeeded') {
    const rendered = new Source(view.idOf(`kustomize:${parentOf(root)}`), decode(outcome.stdout));
    const [fault] = rendered.problems.filter(({ stops }) => stops);
    if (fault) return renderFailed(`kubectl cannot read the render. ${fault.message}`, startOf(root));
    const warnings = sourcesOf(view, tree.resources).flatMap((source) =>
      source.problems.filter(({ stops }) => !stops).map((problem) => fromProblem(source, problem)),
    );
    const trace = new EnvFiles(view, tree).traced(new KustomizeTrace(view, tree, rendered));
    return { manifests: rendered.manifests, diagnostics: warnings, trace };
  }
  if (outcome.ending !== 'failed') return rendererFailed(outcome, startOf(root));
  if (wantedNetwork(outcome.stderr))
    return notRendered(`This would have to be downloaded. ${WORKAROUND}`, startOf(root));
  const isRestricted = outcome.stderr.includes('is not in or below');
  // A built-in plugin's target, which `stepsOf` does not follow.
  const mayNeedRest = isPartial && NO_TARGET.test(outcome.stderr);
  return (
    missingFile(view, tree, options) ??
    (isRestricted ? notRendered(`${RESTRICTED} ${WORKAROUND}`, startOf(root)) : undefined) ??
    brokenGenerator(view, tree, outcome.stderr) ??
    brokenInput(view, tree, outcome.stderr) ??
    brokenTransformer(view, root, outcome) ??
    (mayNeedRest
      ? notRendered(
          `It cannot be built without its remote parts. Run \`drydock fetch\`. ${outcome.message}`,
          startOf(root),
        )
      : renderFailed(outcome.message, startOf(root)))
  );
}

function missingFile(
  view: View,
  { missing: [missing], remotes }: KustomizeTree,
  options: BuildOptions,
): Content | undefined {
  if (!missing) return undefined;
  const { target } = missing;
  const at = locationIn(view, missing);
  const entry = view.cache.entryOver(target);
  if (entry !== undefined) {
    const remote = remotes.find((each) => each.target === target)?.remote;
    const lack = `${remote ? code(remoteLabelOf(remote)) : 'The repository'} has no ${view.list(target) ? 'kustomization in ' : ''}${code(relative(entry, target))}`;
    // A branch may have gained it since, and a submodule is not fetched.
    return remote && isPinned(remote) ? renderFailed(`${lack}.`, at) : notRendered(`${lack}, as it was fetched.`, at);
  }
  const absence = view.whyAbsent(target);
  if (absence) return notRendered(`${code(missingNameOf(missing))} is not here: ${absence}.`, at);
  const fail = !options.isBuiltAsCommitted && isGeneratedBeforeBuild(view, missing) ? notRendered : renderFailed;
  return fail(lackOf(view, missing), at);
}

/** A sentence on a path that a kustomization names in vain. */
export function lackOf(view: View, missing: KustomizeTree['missing'][number]): string {
  const name = code(missingNameOf(missing));
  return view.list(missing.target) ? `${name} has no kustomization.` : `There is no ${name}.`;
}

/** Drydock's own account of a file that Kustomize cannot read, which is clearer and has a position. */
function brokenInput(
  view: View,
  { files, resources, kustomizations }: KustomizeTree,
  stderr: string,
): Content | undefined {
  const suspects = [...files].filter(
    (file) =>
      kustomizations.includes(file) ||
      resources.has(file) ||
      (hasManifestExtension(file) && stderr.includes(nameOf(file))),
  );
  const diagnostics = sourcesOf(view, suspects).flatMap((source) =>
    source.problems
      .filter(
        ({ rule }) => rule === 'syntax' || (stderr.includes('already defined') && /^(duplicate|missing)/.test(rule)),
      )
      .map((problem) => fromProblem(source, { ...problem, stops: 'file' })),
  );
  return diagnostics.length > 0 ? { diagnostics, trace: NO_TRACE } : undefined;
}

const SCRIPT = /\.(?:sh|bash|ps1|mk)$|^(?:Makefile|[Jj]ustfile|Taskfile\.ya?ml)$/;
const SCRIPT_LEVELS_MAX = 4;

/** Whether a file that a kustomization lacks is probably generated just before the build. */
export function isGeneratedBeforeBuild(view: View, { file, path, target }: KustomizeTree['missing'][number]): boolean {
  const holdsSecrets = path[0] === 'secretGenerator' || path.includes('envs');
  const awaitsHelm = chartIn(view, parentOf(file)) !== undefined;
  return holdsSecrets || awaitsHelm || isIgnoredByGit(view, target) || isNamedByScript(view, target);
}

/** A script beside the file may give its bare name. One further up must give its folder too. */
function isNamedByScript(view: View, file: string): boolean {
  const home = parentOf(file);
  const top = repositoryOf(view, home);
  const above = [...ancestry(home)].filter((folder) => top === undefined || isWithin(folder, top));
  return above.slice(0, SCRIPT_LEVELS_MAX).some((folder) => {
    const mention = folder === home ? nameOf(file) : `${nameOf(home)}/${nameOf(file)}`;
    return view.list(folder)?.some(({ name }) => {
      const text = SCRIPT.test(name) ? view.text(child(folder, name)) : undefined;
      return typeof text === 'string' && text.split(/[\s"'=>]+/).some((word) => `/${word}`.endsWith(`/${mention}`));
    });
  });
}
