// What the text of the files tells of Flux's and Argo CD's objects, before any is rendered.
import { deepEqual, groupBy, sum } from '../../base';
import { type ObjectRef, textAt } from '../../kube';
import { plainContent, sourcesOf } from '../content';
import type { ApplySet } from '../discovery/apply-set';
import type { Layout } from '../discovery/layout';
import { ancestry, isWithin, parentOf } from '../io/paths';
import type { View } from '../io/view';
import { textOf } from '../io/view';
import { fileOf, MAY_HOLD_GITOPS, objectsSentBy, type SentObject } from './deployer';
import { inRepository } from './repositories';

const WRITTEN_PATH = /\bpath"?: *["']?([\w./-]+)/g;
const PATH_FIELDS = [['path'], ['source', 'path'], ['sources', 0, 'path'], ['sync', 'path']];

export class Survey {
  /** Those that may hold such objects. */
  readonly files: ReadonlySet<string>;
  #folders: ReadonlySet<string> | undefined;
  #written: ReadonlyMap<string, readonly SentObject[]> | undefined;

  constructor(
    private readonly view: View,
    private readonly layout: Layout,
  ) {
    const borrowed = layout.explicit.flatMap(({ borrowed = [], files }) => (borrowed.length > 0 ? files : []));
    this.files = new Set([...layout.files(), ...borrowed].filter((file) => view.aspect(file, MAY_HOLD_GITOPS)));
  }

  /**
   * The sets that may be entry points. Which are shows only once the others have been followed, and that takes renders. So
   * those come first that no other names in a `path`, and then those that name the most others.
   */
  candidates(): ApplySet[] {
    const sets = this.files.size > 0 ? this.layout.sets([...this.files]) : [];
    const setsAt = groupBy(
      sets.flatMap(({ folder }) => partsOf(folder)),
      (part) => part,
    );
    const named = sets.map((set) => ({ set, paths: [...new Set(set.files.flatMap((file) => this.#pathsIn(file)))] }));
    const namers = groupBy(
      named.flatMap(({ set, paths }) => paths.map((path) => ({ path, set }))),
      ({ path }) => path,
    );
    const ranked = named.map(({ set, paths }) => ({
      set,
      isNamed: partsOf(set.folder).some((part) => namers.get(part)?.some((other) => other.set !== set)),
      reach: sum(paths, (path) => setsAt.get(path)?.length ?? 0),
    }));
    return ranked.sort((a, b) => Number(a.isNamed) - Number(b.isNamed) || b.reach - a.reach).map(({ set }) => set);
  }

  /** What a deployer likely deploys, going by its path alone, before its repository is known. */
  reachOf(deployer: SentObject, top: string): 'itself' | 'deployers' | 'others' {
    const { body } = deployer;
    const written = PATH_FIELDS.map((path) => textAt(body, 'spec', ...path)).find(Boolean);
    if (written === undefined || textAt(body, 'spec', 'sourceRef', 'kind') === 'ExternalArtifact') return 'others';
    const [folder, part] = [inRepository(top, written), inRepository('/', written)];
    const isAtTop = this.view.list(folder) !== undefined;
    if (isAtTop ? isWithin(fileOf(deployer), folder) : fileOf(deployer).includes(`${part}/`)) return 'itself';
    this.#folders ??= new Set(
      [...new Set([...this.files].map(parentOf))].flatMap((each) => [...ancestry(each), ...partsOf(each)]),
    );
    return this.#folders.has(isAtTop ? folder : part) ? 'deployers' : 'others';
  }

  /** A source may be applied by hand, or by what is not played. It counts if the workspace has it in only one form. */
  sourceOf(ref: ObjectRef, entry: ApplySet): SentObject | undefined {
    if (!ref.kind.endsWith('.source.toolkit.fluxcd.io')) return undefined;
    this.#written ??= groupBy(
      sourcesOf(this.view, this.files).flatMap((source) => objectsSentBy(entry, plainContent([source]))),
      (each) => `${each.ref.kind} ${each.ref.name}`,
    );
    const fits = ({ body }: SentObject): boolean => ['', ref.namespace].includes(textAt(body, 'metadata', 'namespace'));
    const [first, ...others] = this.#written.get(`${ref.kind} ${ref.name}`)?.filter(fits) ?? [];
    const isOne = first && others.every(({ body }) => deepEqual(body.spec, first.body.spec));
    return isOne ? { ...first, set: entry } : undefined;
  }

  #pathsIn(file: string): string[] {
    const text = this.files.has(file) ? textOf(this.view, file) : '';
    return [...text.matchAll(WRITTEN_PATH)].map(([, path = '']) => inRepository('/', path));
  }
}

/** Every run of whole steps in a path, as in `/a`, `/a/b` and `/b`. */
function partsOf(path: string): string[] {
  const steps = path.split('/').slice(1);
  return steps.flatMap((_, from) => steps.slice(from).map((__, i) => `/${steps.slice(from, from + i + 1).join('/')}`));
}
