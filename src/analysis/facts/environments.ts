import { declaredEnvironmentOf, type DeclaredEnvironment, type Substitution } from '../../cluster/kubelet/environment';
import type { Launch } from '../../cluster/kubelet/launch';
import { memoize } from '../../kube/collections';
import type { Container, KubeObject } from '../../kube/types';
import type { Trial } from './trial';

export interface Start {
  readonly launch: Launch;
  /** The object that the user wrote. */
  readonly root: KubeObject;
}

/** The first start of each container that the user wrote: its replicas start alike. */
export const startsOf: (trial: Trial) => readonly Start[] = memoize((trial) => {
  const starts = new Map<string, Start>();
  for (const { subject, incident } of trial.incidents('container-started')) {
    const root = trial.rootOf(subject);
    const key = `${root.metadata.uid} ${incident.launch.container.name}`;
    if (!starts.has(key)) starts.set(key, { launch: incident.launch, root });
  }
  return [...starts.values()];
});

export interface Unexpanded extends Start, Substitution {
  readonly environment: DeclaredEnvironment;
}

/** Each `$(NAME)` that stays as text, where nothing unknown could have set it. */
export const unexpandedIn: (trial: Trial) => readonly Unexpanded[] = memoize((trial) =>
  startsOf(trial).flatMap((start) => {
    if (!hasSubstitution(start.launch.container)) return [];
    const environment = declaredEnvironmentOf(start.launch);
    return environment.substitutions
      .filter(({ variable, definedLater }) => !variable && (definedLater || environment.unknownSources.length === 0))
      .map((substitution) => ({ ...start, ...substitution, environment }));
  }),
);

function hasSubstitution({ env = [], command = [], args = [] }: Container): boolean {
  return [...env.map(({ value = '' }) => value), ...command, ...args].some((text) => text.includes('$('));
}

/** The Service's name, in capitals, if the variable looks like one that a Service gives. */
export function servicePrefixOf(variable: string): string | undefined {
  return /^(\w+?)_(SERVICE_HOST|SERVICE_PORT(_\w+)?|PORT_\d+_(TCP|UDP|SCTP)\w*)$/.exec(variable)?.[1];
}
