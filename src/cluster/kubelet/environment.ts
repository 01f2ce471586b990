import { decodeBase64, type FieldPath, own } from '../../base';
import { compareText, type core, type ObjectRef, type Pod, refOf, type Service } from '../../kube';
import type { ContainerLaunch } from '../journal/launch';
import type { State } from '../state';
import { fieldValue, resourceValue } from './downward-api';
import { podRecords } from './records';
import type { Config } from './references';
import { serviceVariables, variablePrefixOf } from './service-variables';

export type VariableSource =
  | { readonly from: 'value' | 'field' | 'resource' }
  | { readonly from: 'service'; readonly ref: ObjectRef }
  | { readonly from: 'config'; readonly ref: ObjectRef; readonly key: string };

/** A text after `$(NAME)` expansion. */
export interface ExpandedText {
  readonly value: string;
  /** It is, or was expanded from, a Secret's value: only `kubectl exec` may print it. */
  readonly secret: boolean;
  /** It depends on an object that is only assumed, so `value` holds a placeholder. */
  readonly unknown: boolean;
}

export interface Variable extends ExpandedText {
  readonly name: string;
  readonly source: VariableSource;
  /** The entry of the pod's `env` or `envFrom` that sets it. A Service's variable has none. */
  readonly path?: FieldPath;
}

/** A `$(NAME)` in `env`, `command` or `args`. */
export interface Substitution {
  readonly name: string;
  /** The pod's field that holds the text. */
  readonly path: FieldPath;
  /** Missing if the text stays as it was written. */
  readonly variable: Variable | undefined;
  /** For one that stays: `env` does set the name, but only further down. */
  readonly definedLater: boolean;
}

/** What a container's manifest asks for. */
export interface DeclaredEnvironment {
  readonly variables: readonly Variable[];
  readonly command: readonly ExpandedText[];
  readonly args: readonly ExpandedText[];
  readonly substitutions: readonly Substitution[];
  /** Objects in `envFrom` that are only assumed: they may set any variable. */
  readonly unknownSources: readonly ObjectRef[];
}

/** The latest start of a container of a live pod. There is none before it starts, or if it ran before the simulation. */
export function launchOf({ memory }: State, pod: Pod, containerName: string): ContainerLaunch | undefined {
  const containers = podRecords.in(memory).get(pod.metadata.uid)?.containers;
  return containers?.find(({ launch }) => launch?.container.name === containerName)?.launch;
}

/** The whole environment. It grows with the number of Services; `declaredEnvironmentOf` does not list theirs. */
export function environmentOf(launch: ContainerLaunch): DeclaredEnvironment {
  const declared = declaredEnvironmentOf(launch);
  const taken = new Set(declared.variables.map(({ name }) => name));
  const links = new Map(
    linkedServices(launch)
      .flatMap(variablesOf)
      .map((link) => [link.name, link]),
  );
  const variables = [...declared.variables, ...[...links.values()].filter(({ name }) => !taken.has(name))];
  return { ...declared, variables };
}

/** Models getServiceEnvVarMap() in pkg/kubelet/kubelet_pods.go. */
function linkedServices({ pod, services, apiService }: ContainerLaunch): Service[] {
  const local = pod.spec.enableServiceLinks === false ? [] : services;
  const isShadowed = local.some((each) => each.metadata.name === 'kubernetes' && serviceVariables(each).length > 0);
  return apiService && !isShadowed ? [apiService, ...local] : [...local];
}

function variablesOf(service: Service): Variable[] {
  const source = { from: 'service', ref: refOf(service) } as const;
  return serviceVariables(service).map(([name, value]) => ({ name, source, ...plain(value) }));
}

function linkNamed(launch: ContainerLaunch, name: string): Variable | undefined {
  if (!/_(PORT|SERVICE_HOST)/.test(name)) return undefined;
  return linkedServices(launch)
    .filter(({ metadata }) => name.startsWith(variablePrefixOf(metadata.name)))
    .flatMap(variablesOf)
    .findLast((link) => link.name === name);
}

const plain = (value: string): ExpandedText => ({ value, secret: false, unknown: false });

/**
 * Bounds `$(NAME)` expansion, which is exponential if each entry repeats the one before. Linux allows a process no
 * more.
 */
const EXPANDED_LENGTH_MAX = 2 * 1024 * 1024;

/** Models makeEnvironmentVariables() in pkg/kubelet/kubelet_pods.go. */
export function declaredEnvironmentOf(launch: ContainerLaunch): DeclaredEnvironment {
  const { env = [], envFrom = [], command = [], args = [] } = launch.container;
  const at = (...path: FieldPath): FieldPath => ['spec', ...launch.path, ...path];
  const variables = new Map<string, Variable>();
  const substitutions: Substitution[] = [];
  const unknownSources: ObjectRef[] = [];

  let room = EXPANDED_LENGTH_MAX;

  const expand = (text: string, path: FieldPath, later: readonly core.IEnvVar[] = []): ExpandedText => {
    let [secret, unknown] = [false, false];
    const value = text.replace(/\$\$|\$\(([^)]*)\)/g, (written, name: string | undefined) => {
      if (name === undefined) return '$';
      const variable = variables.get(name) ?? linkNamed(launch, name);
      substitutions.push({ name, path, variable, definedLater: !variable && later.some((each) => each.name === name) });
      secret ||= variable?.secret ?? false;
      unknown ||= variable?.unknown ?? unknownSources.length > 0;
      const replacement = variable?.value.slice(0, room);
      room -= replacement?.length ?? 0;
      return replacement ?? written;
    });
    return { value, secret, unknown };
  };

  envFrom.forEach(({ prefix = '', configMapRef, secretRef }, i) => {
    const config = configOf(launch, secretRef ? 'Secret' : 'ConfigMap', (secretRef ?? configMapRef)?.name);
    if (config && !config.object) unknownSources.push(config.ref);
    for (const key of Object.keys(config?.object?.data ?? {}).sort(compareText)) {
      const value = config && entryOf(config, key);
      if (value) variables.set(prefix + key, { name: prefix + key, path: at('envFrom', i), ...value });
    }
  });
  env.forEach(({ name, value = '', valueFrom }, i) => {
    const found: Sourced | undefined = valueFrom
      ? referredValue(launch, valueFrom)
      : { source: { from: 'value' }, ...expand(value, at('env', i, 'value'), env.slice(i + 1)) };
    if (found) variables.set(name, { name, path: at('env', i), ...found });
  });
  return {
    variables: [...variables.values()],
    command: command.map((text, i) => expand(text, at('command', i))),
    args: args.map((text, i) => expand(text, at('args', i))),
    substitutions,
    unknownSources,
  };
}

type Sourced = ExpandedText & Pick<Variable, 'source'>;

interface FoundConfig {
  readonly ref: ObjectRef;
  readonly object: Config | undefined;
}

function configOf(
  { configs, pod }: ContainerLaunch,
  kind: Config['kind'],
  name: string | undefined,
): FoundConfig | undefined {
  const config = configs.find((each) => each.kind === kind && each.name === name);
  return config && { ref: { kind, namespace: pod.metadata.namespace, name: config.name }, object: config.object };
}

function entryOf({ ref, object }: FoundConfig, key: string): Sourced | undefined {
  const secret = ref.kind === 'Secret';
  const source = { from: 'config', ref, key } as const;
  if (!object) return { source, secret, unknown: true, value: `<${key} of ${ref.kind} ${ref.name}>` };
  const stored = own(object.data, key);
  if (stored === undefined) return undefined;
  return { source, secret, unknown: false, value: secret ? (decodeBase64(stored) ?? '') : stored };
}

function referredValue(launch: ContainerLaunch, from: core.IEnvVarSource): Sourced | undefined {
  const { fieldRef, resourceFieldRef, configMapKeyRef, secretKeyRef, fileKeyRef } = from;
  if (fieldRef) return { source: { from: 'field' }, ...plain(fieldValue(launch, fieldRef.fieldPath)) };
  if (resourceFieldRef) return { source: { from: 'resource' }, ...plain(resourceValue(launch, resourceFieldRef)) };
  if (fileKeyRef)
    return {
      source: { from: 'value' },
      secret: false,
      unknown: true,
      value: `<${fileKeyRef.key} of ${fileKeyRef.path}>`,
    };
  const selector = secretKeyRef ?? configMapKeyRef;
  const config = configOf(launch, secretKeyRef ? 'Secret' : 'ConfigMap', selector?.name);
  return selector && config && entryOf(config, selector.key);
}
