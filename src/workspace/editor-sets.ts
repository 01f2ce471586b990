import { DEFAULT_RELEASE, type Release } from '../kube';
import { activeAmong, type ActiveSetInput, senderOf, setsBearingOn } from './active-set';
import type { ApplySet } from './discovery/apply-set';
import type { FileContext } from './findings/check-text';
import { setsLeftDangling } from './gitops/references';
import { normalize, parentOf } from './io/paths';
import type { Parts } from './parts';
import { declaredVersionAt } from './version';

/** Which sets an editor shows and checks for an open file, given what the user has chosen and opened. */
export class EditorSets {
  /** The latest choice comes first. */
  #recent: string[] = [];

  constructor(
    private readonly parts: Parts,
    private readonly setsWith: (file: string) => readonly ApplySet[],
  ) {}

  /** By its id, by a values file that it is rendered with, or by the file of its deployer. */
  chooseSet(chosen: string): void {
    this.#recent = [chosen, ...this.#recent.filter((other) => other !== chosen)];
  }

  /** Of the sets that a file belongs to, the one that is shown. */
  activeSet(file: string): ApplySet | undefined {
    return activeAmong(this.#inputFor(file));
  }

  /** The set that sends the file's own objects. For a deployer's file, the active set is another: what that deploys. */
  sendingSet(file: string): ApplySet | undefined {
    const input = this.#inputFor(file);
    const active = activeAmong(input);
    return active && senderOf(input, active);
  }

  /** The sets that are checked while the file is open. */
  setsToCheck(file: string): ApplySet[] {
    const input = this.#inputFor(file);
    const active = activeAmong(input);
    if (!active) return [];
    const dangling = active.cluster ? setsLeftDangling(active, this.parts.baselines.fleetChangesOf(active)) : [];
    return [...new Set([...setsBearingOn(input, active), ...dangling])];
  }

  /** What `checkSource` needs to know of a file. */
  contextOf(name: string): FileContext {
    const [file, { project }] = [normalize(name), this.parts];
    const { rules } = project.configFor(parentOf(file));
    return { role: project.layout.roleOf(file), rules, kubernetes: this.#versionAt(file) };
  }

  #versionAt(file: string): Release {
    const { options, project, versions, files } = this.parts;
    // Finding the file's set may render others, for which a keystroke check would have to wait.
    if (options.kubernetes || !project.mayGiveVersions) return options.kubernetes ?? DEFAULT_RELEASE;
    const set = this.sendingSet(file);
    return set ? versions.of(set) : (declaredVersionAt(files, file) ?? DEFAULT_RELEASE);
  }

  #inputFor(file: string): ActiveSetInput {
    const { project, files, renderer } = this.parts;
    return {
      file: normalize(file),
      sets: this.setsWith(file),
      recent: this.#recent,
      fleet: project.fleet,
      view: files,
      renders: (set) => !!renderer.contentOf(set).manifests,
    };
  }
}
