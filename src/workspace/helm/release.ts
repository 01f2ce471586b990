import { groupBy, type JsonObject, valueAt } from '../../base';
import { type Chart, chartsIn } from '../../chart';
import { type HelmMajor, releaseNamedIn } from '../../delivery';
import { textAt } from '../../kube';
import { RELEASE_NAME } from '../config/config';
import type { ApplySet } from '../discovery/apply-set';
import { nameOf } from '../io/paths';
import type { Programs } from '../io/programs';
import { helmVersionIn } from './render/program';

/** Charts join the name to their own, so a long one would take their labels past 63 characters. */
const DEFAULT_NAME_MAX = 20;
/** A chart's name, and then its version. */
const CHART_LABEL = /^(.+?)-v?\d+\.\d+/;

export function releaseNameOf({ declared, folder, installedAs, delivery, helmTemplate }: ApplySet): string {
  if (helmTemplate?.releaseName !== undefined) return helmTemplate.releaseName;
  if (delivery?.helmRelease) return delivery.helmRelease.name;
  const name = /[a-z][a-z0-9-]*[a-z0-9]/.exec(nameOf(folder).toLowerCase())?.[0];
  return declared?.release ?? installedAs ?? (name !== undefined && name.length <= DEFAULT_NAME_MAX ? name : 'release');
}

/** The name under which a snapshot has this chart in a namespace, if it has it once. */
export function installedNameOf(chart: Chart, namespace: string, objects: readonly JsonObject[]): string | undefined {
  const releaseOf = (object: JsonObject) => releaseNamedIn(valueAt(object, ['metadata', 'annotations']));
  const owned = objects.filter((object) => releaseOf(object)?.namespace === namespace);
  const parts = [...chartsIn(chart)].flatMap(({ dependencies }) => dependencies.map(({ key }) => key));
  const releases = [...groupBy(owned, (object) => releaseOf(object)?.name)].filter(([, all]) => {
    const charts = all.flatMap(
      (object) => CHART_LABEL.exec(textAt(object, 'metadata', 'labels', 'helm.sh/chart'))?.[1] ?? [],
    );
    // A release of which this chart is only a subchart is another's.
    return charts.includes(chart.name) && charts.every((name) => name === chart.name || parts.includes(name));
  });
  const [only, another] = releases.map(([name]) => name);
  return only !== undefined && another === undefined && RELEASE_NAME.test(only) ? only : undefined;
}

/** Asks the `helm` program for its version, once. If it does not answer, Helm 3 is played. */
export class InstalledHelm {
  #major: HelmMajor | undefined;

  constructor(private readonly programs: Programs) {}

  majorIn(folder: string): HelmMajor {
    return (this.#major ??= (helmVersionIn(this.programs, folder) ?? 3) >= 4 ? 4 : 3);
  }

  forget(): void {
    this.#major = undefined;
  }
}
