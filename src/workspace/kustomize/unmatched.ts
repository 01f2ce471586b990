// Kustomize passes over a `target` that selects nothing, so the change that it stands for is silently not made.
import { isJsonObject, type JsonObject, valueAt } from '../../base';
import { listAt, type Manifest, textAt, writtenNameOf } from '../../kube';
import type { ApplySet } from '../discovery/apply-set';
import { firstDocumentOf } from '../discovery/first-document';
import { treeOf } from '../discovery/kustomization';
import type { Diagnostic } from '../findings/diagnostic';
import { nameOf } from '../io/paths';
import type { View } from '../io/view';
import { viewOf } from '../render/workdir';
import { asSelector, marksOf, unmatched } from './mistake';
import { isLiteral } from './pattern';
import { selectedBy } from './selector';
import { type BuildStep, stepsOf } from './steps';
import { fieldBelow, type SourceField, valueOfField } from './transformers';

type Root = Pick<ApplySet, 'files' | 'inputs' | 'workdir'>;

interface TargetField {
  readonly step: BuildStep;
  readonly at: SourceField;
  readonly selector: JsonObject;
}

/**
 * A target that names no object is a rule for whatever there may be, and a Component is written for several roots. So
 * those are reported only beside a near miss, and a Component's only if it is misspelt and selects nothing in any root.
 */
export function unmatchedTargets(
  files: View,
  set: Root,
  rendered: readonly Manifest[],
  setsWith: (file: string) => readonly ApplySet[],
): Diagnostic[] {
  const [view, root] = [viewOf(files, set.workdir), rootOf(set)];
  if (![root, ...set.files].some((file) => hasTargets(firstDocumentOf(view, file)))) return [];
  if ([...treeOf(view, root).resources].some((file) => awaitsBootstrap(view, file))) return [];
  return idleTargetsOf(view, root).flatMap(({ step, at, selector }) => {
    const consequence = `This ${step.type} changes nothing`;
    const mistake = unmatched(consequence, selector, asSelector(at), step);
    if (!mistake || mayBeMadeByPlugin(view, root, { step, at, selector }, rendered)) return [];
    const isMeant =
      step.settings.kind === 'Component'
        ? !mistake.miss?.isMisspelt || selectsInAny(files, at, setsWith(at.source.id))
        : !mistake.miss && !isLiteral(textAt(selector, 'name'));
    return isMeant
      ? []
      : { rule: 'patch-selects-nothing', severity: 'warning', message: mistake.message, ...marksOf(mistake) };
  });
}

/** Flux's guide has people commit these files empty, with their patches, for `flux bootstrap` to fill. */
function awaitsBootstrap(view: View, file: string): boolean {
  return nameOf(file).startsWith('gotk-') && view.source(file)?.sections.length === 0;
}

function rootOf({ files, inputs = files }: Root): string {
  return inputs[0] ?? '';
}

function hasTargets({ patches, patchesJson6902, replacements }: JsonObject): boolean {
  return [patchesJson6902, replacements].some(Boolean) || listAt(patches).some((each) => valueAt(each, ['target']));
}

function targetsOf(view: View, root: string): TargetField[] {
  return stepsOf(view, root).flatMap((step) => {
    const fields =
      step.type === 'patch'
        ? [fieldBelow(step.patch.entry, 'target')]
        : listAt(valueOfField(step.at), 'targets').map((_, index) => fieldBelow(step.at, 'targets', index, 'select'));
    return fields.flatMap((at) => {
      const selector = valueOfField(at);
      return isJsonObject(selector) ? { step, at, selector } : [];
    });
  });
}

function keyOf({ source, path }: SourceField): string {
  return `${source.id} ${path.join('.')}`;
}

/** It may select what is not at hand. */
function selects({ selector, step }: TargetField): boolean {
  return step.unknown !== undefined || selectedBy(selector, step.resources).length > 0;
}

/** One root may meet a target several times, if it includes a Component or a file of replacements twice. */
function idleTargetsOf(view: View, root: string): TargetField[] {
  const targets = targetsOf(view, root);
  const busy = new Set(targets.filter(selects).map(({ at }) => keyOf(at)));
  return targets.filter(({ at }) => !busy.has(keyOf(at)));
}

function selectsInAny(view: View, at: SourceField, sets: readonly ApplySet[]): boolean {
  return sets.some((set) =>
    targetsOf(viewOf(view, set.workdir), rootOf(set)).some((other) => keyOf(other.at) === keyOf(at) && selects(other)),
  );
}

/** Plugins and replacements make and rename objects in ways that `stepsOf` does not follow, so the render is asked. */
function mayBeMadeByPlugin(
  view: View,
  root: string,
  { at, selector }: TargetField,
  rendered: readonly Manifest[],
): boolean {
  const usesPlugins = treeOf(view, root).kustomizations.some((file) => {
    const { generators, transformers, replacements, vars } = firstDocumentOf(view, file);
    return [generators, transformers, replacements, vars].some(Boolean);
  });
  const name = textAt(selector, 'name');
  const resources = rendered.map(({ body }) => ({
    body,
    at,
    names: [writtenNameOf(body), ...(writtenNameOf(body).includes(name) ? [name] : [])],
    namespaces: [textAt(body, 'metadata', 'namespace') || 'default'],
  }));
  return usesPlugins && selectedBy(selector, resources).length > 0;
}
