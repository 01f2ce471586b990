// Models Run() in internal/postrender/kustomize.go of fluxcd/helm-controller.
import { deepEqual, valueAt, withoutKeys } from '../../../base';
import { hookEventsOf } from '../../../delivery';
import { listAt, type Manifest, objectAt, type Origin, textAt } from '../../../kube';
import { printYaml } from '../../../manifest';
import type { Content } from '../../content';
import type { Diagnostic } from '../../findings/diagnostic';
import { withMetadata } from '../../identity';
import { child, parentOf } from '../../io/paths';
import type { Programs } from '../../io/programs';
import type { View } from '../../io/view';
import { startKustomization } from '../../kustomize/render';
import { unmatchedTargets } from '../../kustomize/unmatched';
import { fieldsOf, printedFile } from '../../render/generated';
import { type GeneratedFile, viewOf, type Workdir } from '../../render/workdir';
import { fileOf, type SentObject } from '../deployer';

const RENDERED = 'helm-output.yaml';
/** Tells which object is which, once patches have renamed or deleted some. */
const INDEX = 'drydock/index';

/** A kustomization for each of the release's post-renderers. */
export function postRenderersOf(view: View, release: SentObject): GeneratedFile[] {
  return listAt(release.body, 'spec', 'postRenderers').map((each, index) => {
    const { patches, images } = objectAt(each, 'kustomize');
    const path = `${fileOf(release)}#postRenderers/${index}/kustomization.yaml`;
    return printedFile(view, path, { resources: [RENDERED], patches, images }, (field, part) =>
      release.locate(['spec', 'postRenderers', index, 'kustomize', ...field], part),
    );
  });
}

/** Hooks and `crds/` do not pass through it. A field that it has changed is traced to its patch. */
export function postRendered(programs: Programs, view: View, root: string, content: Content): Content {
  const { manifests = [], trace } = content;
  const isPassed = ({ body, isFromCrdsFolder }: Manifest): boolean =>
    !isFromCrdsFolder && hookEventsOf(body).length === 0;
  const marked = manifests.flatMap((manifest, index) => (isPassed(manifest) ? withIndex(manifest, String(index)) : []));
  if (marked.length === 0) return content;
  const path = child(parentOf(root), RENDERED);
  const whole = fieldsOf(view, root)([]);
  const holding = (objects: readonly Manifest[]): Workdir => ({
    generated: [{ path, text: objects.map(({ body }) => printYaml(body)).join('---\n'), locate: () => whole }],
  });
  const offRender = (each: Diagnostic): Diagnostic => ({
    ...(each.file === path ? { ...each, ...whole } : each),
    related: each.related.filter(({ file }) => file !== path),
  });
  const built = startKustomization(programs, viewOf(view, holding(marked)), root).result();
  if (!built.manifests) return { ...built, diagnostics: built.diagnostics.map(offRender) };
  // A `postRenderStrategy` may pass hooks through it too, so a target may name one.
  const idle = unmatchedTargets(view, { files: [root], workdir: holding(manifests) }, built.manifests, () => []);
  const byIndex = new Map(built.manifests.map((each) => [textAt(each.body, 'metadata', 'annotations', INDEX), each]));
  const patchOf = (place: Origin): ReturnType<typeof trace.locate> => {
    const index = manifests.findIndex(
      ({ origin }) => origin.source === place.source && origin.document === place.document,
    );
    const patched = byIndex.get(String(index));
    if (!patched || deepEqual(valueAt(patched.body, place.path), valueAt(manifests[index]?.body, place.path)))
      return undefined;
    const at = built.trace.locate({ ...patched.origin, path: place.path });
    return at?.file === root ? at : undefined;
  };
  return {
    ...content,
    diagnostics: [...content.diagnostics, ...idle.map(offRender)],
    manifests: manifests.flatMap((manifest, index) => {
      if (!isPassed(manifest)) return manifest;
      const patched = byIndex.get(String(index));
      return patched ? { ...withIndex(patched, undefined), origin: manifest.origin } : [];
    }),
    trace: {
      locate: (place) => patchOf(place) ?? trace.locate(place),
      fieldAt: (file, position) => trace.fieldAt(file, position),
      editable: (origin, action) => (patchOf(origin) ? undefined : trace.editable(origin, action)),
      blame: (each) => (each.file === root ? each : (trace.blame?.(each) ?? each)),
      assignments: trace.assignments,
    },
  };
}

function withIndex(manifest: Manifest, index: string | undefined): Manifest {
  const others = Object.entries(objectAt(manifest.body, 'metadata', 'annotations')).filter(([key]) => key !== INDEX);
  const entries = index === undefined ? others : [...others, [INDEX, index] as const];
  const { body, origin } = withMetadata(manifest, { annotations: Object.fromEntries(entries) });
  if (entries.length > 0) return { body, origin };
  return { origin, body: { ...body, metadata: withoutKeys(objectAt(body, 'metadata'), 'annotations') } };
}
