// What operators make because of the objects in the files. The simulation runs no operator, so none of it is in the store.
import { type FieldPath, groupBy, memoize, named } from '../../base';
import {
  asNamed,
  kindOf,
  type KubeObject,
  type Made,
  type Manifest,
  objectKey,
  type ObjectRef,
  refOf,
  traitsOf,
  within,
  writtenRefOf,
} from '../../kube';
import { isOutside } from '../elsewhere';
import type { Place } from '../finding';
import type { Trial } from '../trial';

export interface Making extends Made {
  /** The object that asks for it. */
  readonly maker: ObjectRef;
  readonly origin: Place | undefined;
  /** The maker is in the workspace, but neither in this set nor in one that comes before it. */
  readonly isElsewhere: boolean;
}

const makersIn = memoize(({ objects, earlier }: Trial): readonly KubeObject[] => [...objects, ...earlier]);

/** What is made for this set and for those before it. */
export const makingsIn: (trial: Trial) => readonly Making[] = memoize((trial) =>
  makersIn(trial).flatMap(
    (object) =>
      traitsOf(kindOf(object))
        .makes?.(object)
        .map((made) => ({ ...made, maker: refOf(object), origin: trial.at(object), isElsewhere: false })) ?? [],
  ),
);

const makingsOfManifest = memoize((manifest: Manifest) => {
  const maker = writtenRefOf(manifest.body);
  const all = traitsOf(maker.kind).makes?.(asNamed(manifest.body)) ?? [];
  return all.map((made) => ({ ...made, maker, origin: manifest.origin, isElsewhere: true, manifest }));
});

const byName = <T extends Made>(all: readonly T[]): ReadonlyMap<string, T[]> => groupBy(all, ({ ref }) => ref.name);
const localByName = memoize((trial: Trial) => byName(makingsIn(trial)));
const writtenByName = memoize((manifests: readonly Manifest[]) => byName(manifests.flatMap(makingsOfManifest)));

/** Those that write this object. The rest of the workspace counts where it adds to the object, or nothing here makes it. */
export function makingsOf(trial: Trial, ref: ObjectRef): Making[] {
  const isOfRef = ({ ref: { kind, namespace } }: Made): boolean =>
    kind === ref.kind && (!namespace || namespace === ref.namespace);
  const local = localByName(trial).get(ref.name)?.filter(isOfRef) ?? [];
  const isHere = local.length > 0 || trial.store.find(ref) !== undefined || trial.cluster.knowledge.knows(ref);
  const others = (writtenByName(trial.input.elsewhere()).get(ref.name) ?? [])
    .filter((each) => isOfRef(each) && isOutside(trial.input, each.manifest) && (each.isMerged === true || !isHere))
    // Another version of a maker that is here is an alternative to it.
    .filter(({ maker }) => !local.some((each) => each.maker.kind === maker.kind && each.maker.name === maker.name));
  return [...local, ...others];
}

const DATA_KEY = /^[\w.-]+$/;

/** Whether the maker tells which keys it writes. A key that is not valid holds a placeholder. */
export function listsKeys({ keys = [] }: Made): boolean {
  return keys.length > 0 && keys.every(({ key }) => DATA_KEY.test(key));
}

const guessedIn = memoize(
  (trial: Trial) =>
    new Set(makersIn(trial).flatMap((object) => traitsOf(kindOf(object)).mayMake?.(object).map(objectKey) ?? [])),
);

/** Whether an object of a kind that Drydock does not know may have its operator create this one, or add to it. */
export function mayBeMade(trial: Trial, ref: ObjectRef): boolean {
  return guessedIn(trial).has(objectKey(ref));
}

/** Routes, monitors, certificates and the like are named after what they are for, and make nothing else of that name. */
const MAKES_NO_NAMESAKE =
  /Monitor|Rule|Route|Policy|Secret|Certificate|Scaled|Autoscaler|VirtualService|Config\b|Middleware|Dashboard|Rollout|Repository|Image/;

export function isOperated(kind: string): boolean {
  return kind.includes('.') && !MAKES_NO_NAMESAKE.test(kind.slice(0, kind.indexOf('.')));
}

const operatedAmong = (manifests: readonly Manifest[]): ObjectRef[] =>
  manifests.flatMap(({ body }) => {
    const ref = writtenRefOf(body);
    // A deployer often lives in another namespace than what it deploys.
    return isOperated(ref.kind)
      ? { ...ref, namespace: /fluxcd|argoproj|helm/.test(ref.kind) ? '' : ref.namespace }
      : [];
  });

/** The objects of operators and deployers whose name is a part of this one, and that may have it made unseen. */
export function operatedNamesakesOf({ input }: Trial, ref: ObjectRef): ObjectRef[] {
  const words = ref.name.split('-');
  const parts = words.flatMap((_, from) => words.slice(from).map((_, i) => words.slice(from, from + i + 1).join('-')));
  return [input.manifests, input.elsewhere()]
    .flatMap((manifests) => parts.flatMap((part) => operatedByName(manifests).get(part) ?? []))
    .filter(({ namespace }) => !namespace || namespace === ref.namespace);
}

const operatedByName = memoize((manifests: readonly Manifest[]) =>
  groupBy(operatedAmong(manifests), ({ name }) => name),
);

/** Where the maker gives the name, or one of the keys. */
export function placeInMaker({ origin, path }: Making, field: FieldPath = path): Place | undefined {
  return origin && within(origin, ...field);
}

export function partyOf(making: Making): { at: Place | undefined; message: string } {
  return { at: placeInMaker(making), message: `${named(making.maker)} makes it` };
}
