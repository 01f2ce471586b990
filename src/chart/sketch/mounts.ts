// A mount and its volume are switched on by different guards.
import type { Level } from './fields';
import { ANY_MARK } from './sketch';

interface Mount {
  readonly name: string;
  readonly offset: number;
}

/** The mounts and the volumes of one built-in object. */
export class Mounts {
  readonly #mounts: Mount[] = [];
  readonly #volumes: string[] = [];
  #hasUnknownVolumes = false;

  /** For a scalar, which is the value of the last entry of `levels`. */
  addScalar(text: string, offset: number, levels: readonly Level[]): void {
    const [list, item] = levels.slice(-2);
    const name = text.replace(/^["']|["']$/g, '');
    if (item?.entry.key !== 'name' || item.shape.type !== 'struct' || item.isAddOn) return;
    if (list?.key === 'volumeMounts' && !ANY_MARK.test(name)) this.#mounts.push({ name, offset });
    if (list?.key === 'volumes' || levels.some(({ key }) => key === 'volumeClaimTemplates')) this.#volumes.push(name);
  }

  /** For text that is not followed, under the last entry of `levels` or beside it. */
  addUnknown(levels: readonly Level[]): void {
    const isOfVolumes = (key = ''): boolean => key === 'volumes' || key === 'volumeClaimTemplates';
    const fields = levels.at(-1)?.shape.fields?.();
    this.#hasUnknownVolumes ||=
      levels.slice(-2).some(({ key, entry }) => isOfVolumes(key) || isOfVolumes(entry.key)) ||
      (!!fields && [...fields.keys()].some(isOfVolumes));
  }

  /** The first such mount. A name that holds a mark may be any that starts and ends as it does. */
  withoutVolume(): Mount | undefined {
    const mayBe = (volume: string, name: string): boolean => {
      const [first = '', ...rest] = volume.split(ANY_MARK);
      return rest.length === 0 ? first === name : name.startsWith(first) && name.endsWith(rest.at(-1) ?? '');
    };
    return this.#hasUnknownVolumes
      ? undefined
      : this.#mounts.find(({ name }) => !this.#volumes.some((each) => mayBe(each, name)));
  }
}
