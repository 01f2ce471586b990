import { ensure } from '../../base';
import { type Config, nearestConfigFile, NO_CONFIG, readConfig } from '../config/config';
import { type Diagnostic, notice, startOf } from '../findings/diagnostic';
import { parentOf } from '../io/paths';
import type { View } from '../io/view';
import { isIgnoredByConfig, type Root, type Scan, scan } from './scan';

/** Each `.drydockrc` of the working files, and the files that these let the search find. */
export class Settings {
  readonly scan: Scan;
  readonly #configs = new Map<string, Config>();

  constructor(
    private readonly view: View,
    private readonly roots: readonly Root[],
    private readonly checkpoint: () => void,
  ) {
    this.scan = this.scanOf(view);
  }

  /** It may be another version of the files. */
  scanOf(view: View): Scan {
    return scan(view, this.roots, this.#configAt, this.checkpoint);
  }

  /** The nearest `.drydockrc` at or above the folder. */
  readonly configFor = (folder: string): Config => {
    const nearest = nearestConfigFile(this.view, folder);
    return nearest === undefined ? NO_CONFIG : this.#configAt(nearest);
  };

  /** Those that have one of their own, and the roots. */
  get folders(): string[] {
    return [...this.scan.configs.map(parentOf), ...this.roots.map(({ folder }) => folder)];
  }

  isIgnored(path: string): boolean {
    return isIgnoredByConfig(this.view, path, this.#configAt);
  }

  diagnostics(): Diagnostic[] {
    return [...this.#configs.values()].flatMap(({ diagnostics }) => diagnostics);
  }

  readonly #configAt = (file: string): Config =>
    ensure(this.#configs, file, () => {
      const source = this.view.source(file);
      if (source) return readConfig(source, (path) => this.view.entry(path) !== undefined);
      const text = this.view.text(file);
      if (typeof text === 'string' || text.reason === 'missing') return NO_CONFIG;
      const unread = notice('unreadable', 'warning', `These settings do not hold: ${text.message}.`, startOf(file));
      return { ...NO_CONFIG, diagnostics: [unread] };
    });
}
