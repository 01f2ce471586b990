import { Cancelled, ensure, memoize } from '../base';
import { isNamedClusterWide, type Manifest, textAt, writtenRefOf } from '../kube';
import { sourcesOf } from './content';
import type { ApplySet } from './discovery/apply-set';
import { firstDocumentOf } from './discovery/first-document';
import type { Layout } from './discovery/layout';
import { isNamespaced, withMetadata } from './identity';
import { ancestry, byAncestry } from './io/paths';
import type { View } from './io/view';
import type { Renderer } from './render/renderer';

/** A chart's objects are known only by running Helm, so only the nearest charts are searched. */
const CHARTS_SEARCHED_MAX = 4;
/** A file that goes to more namespaces than this is taken to go to any. */
const PLACES_MAX = 4;

/** What the rest of the workspace holds, as each set sees it. */
export class Neighbours {
  readonly #layout: Layout;
  readonly #view: View;
  readonly #renderer: Renderer;
  /** The results of `around`, by the ids of the charts that they include. */
  readonly #aroundByCharts = new Map<string, readonly Manifest[]>();
  #charts: ReadonlyMap<string, readonly ApplySet[]> | undefined;
  #inNamespaces: readonly Manifest[] | undefined;
  #written: readonly Manifest[] | undefined;

  constructor(layout: Layout, view: View, renderer: Renderer) {
    this.#layout = layout;
    this.#view = view;
    this.#renderer = renderer;
  }

  /** Every manifest that is written in a file. */
  written(): readonly Manifest[] {
    const layout = this.#layout;
    const isManifest = (file: string): boolean => layout.roleOf(file) === 'resource' || !layout.whySkipped(file);
    this.#written ??= sourcesOf(this.#view, layout.files().filter(isManifest)).flatMap(({ manifests }) => manifests);
    return this.#written;
  }

  /** `written()` in the namespaces that Kustomize gives it, and what the nearest charts render. Sets with the same nearest charts get the same array. */
  around(set: ApplySet): readonly Manifest[] {
    const charts = this.chartsNear(set).filter((chart) => this.#manifestsOf(chart).length > 0);
    return ensure(this.#aroundByCharts, charts.map(({ id }) => id).join('\0'), () =>
      this.placed().concat(charts.flatMap(this.#manifestsOf)),
    );
  }

  /** A manifest that names no namespace may be applied to any, unless each kustomization that holds it names one. */
  placed(): readonly Manifest[] {
    if (this.#inNamespaces) return this.#inNamespaces;
    const namespaces = new Map<string, Set<string>>();
    for (const { type, files } of this.#layout.explicit) {
      const namespace = type === 'kustomize' ? textAt(firstDocumentOf(this.#view, files[0] ?? ''), 'namespace') : '';
      for (const file of files) ensure(namespaces, file, () => new Set()).add(namespace);
    }
    return (this.#inNamespaces = this.written().flatMap((manifest) => {
      const given = namespaces.get(manifest.origin.source);
      if (!given || given.has('') || given.size > PLACES_MAX) return manifest;
      const { kind, namespace } = writtenRefOf(manifest.body);
      const isOpen = namespace === '' && isNamespaced(kind) && !isNamedClusterWide(kind);
      return isOpen ? [...given].map((each) => withMetadata(manifest, { namespace: each })) : manifest;
    }));
  }

  /** The charts under the set's folder, then those under each folder above it. */
  chartsNear({ folder }: ApplySet): ApplySet[] {
    this.#charts ??= chartsUnderEachFolder(this.#layout.explicit);
    const nearest = new Set<ApplySet>();
    for (const above of ancestry(folder)) {
      for (const chart of this.#charts.get(above) ?? []) {
        if (chart.folder !== folder && nearest.add(chart).size === CHARTS_SEARCHED_MAX) return [...nearest];
      }
    }
    return [...nearest];
  }

  readonly #manifestsOf = memoize((set: ApplySet): readonly Manifest[] => {
    try {
      return this.#renderer.contentOf(set).manifests ?? [];
    } catch (error) {
      if (error instanceof Cancelled) throw error;
      // The error is reported when that set is checked, and must not fail this one.
      return [];
    }
  });
}

/** The shallowest first. */
function chartsUnderEachFolder(sets: readonly ApplySet[]): Map<string, ApplySet[]> {
  const depthOf = ({ folder }: ApplySet): number => folder.split('/').length;
  const charts = sets.filter(({ type }) => type === 'helm').sort((a, b) => depthOf(a) - depthOf(b));
  return byAncestry(charts, ({ folder }) => folder);
}
