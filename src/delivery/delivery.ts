import type { JsonObject } from '../base';

/** How a set of manifests reaches the cluster. */
export interface Delivery {
  /** Unset if nobody declared one. Then it is the tool that the annotations ask for, or else the one of `method`. */
  readonly tool?: Tool;
  /** How an object is merged with the one that runs. */
  readonly method: 'client-side' | 'server-side' | 'helm';
  /** Whether what has left the files is deleted. */
  readonly prune: boolean;
  /** For objects that name none. */
  readonly namespace: string;
  /** A name that is only a guess gives way to that of the release which owns the objects. */
  readonly helmRelease?: { readonly name: string; readonly isGuessed: boolean };
  /** 3, if it is not known. */
  readonly helmMajor?: HelmMajor;
  /** The object that has the tool apply the set, if one is known. */
  readonly deployer?: DeployerSettings;
  /** For a set that is sent onto a snapshot: the deployer whose marks its objects have there. */
  readonly trackedBy?: DeployerId;
  /** The set is deleted as a whole, so what only guards against pruning does not count. */
  readonly isRemoved?: boolean;
}

/** Whether a namespace may be `default` only because nothing says to which one the set is applied. */
export function isFallbackNamespace(delivery: Delivery, namespace: string | undefined): boolean {
  return namespace === 'default' && delivery.namespace === namespace && !delivery.deployer;
}

export interface DeployerSettings {
  readonly kind: 'Kustomization' | 'HelmRelease' | 'Application';
  /** Only the fields that say how to apply, so it holds no values and no Secret. */
  readonly spec: JsonObject;
}

export interface DeployerId {
  /** Without its group. */
  readonly kind: string;
  readonly namespace: string;
  readonly name: string;
}

export type HelmMajor = 3 | 4;

export type Tool = 'kubectl' | 'helm' | 'argocd' | 'flux';

/** The values of `apply`, in `.drydockrc` and on a scenario's `deliver` line. */
export const APPLY_VALUES = ['client-side', 'server-side', 'helm', 'argocd', 'flux'] as const;
export type ApplyValue = (typeof APPLY_VALUES)[number];

export const APPLY_MEANINGS: Readonly<Record<ApplyValue, Required<Pick<Delivery, 'tool' | 'method'>>>> = {
  'client-side': { tool: 'kubectl', method: 'client-side' },
  'server-side': { tool: 'kubectl', method: 'server-side' },
  helm: { tool: 'helm', method: 'helm' },
  argocd: { tool: 'argocd', method: 'client-side' },
  flux: { tool: 'flux', method: 'server-side' },
};

/** The value of `apply` that gives this delivery. The default, client-side by an undeclared tool, has none. */
export function applyValueOf({ tool, method }: Delivery): ApplyValue | undefined {
  if (tool === undefined) return method === 'client-side' ? undefined : method;
  return tool === 'kubectl' ? method : tool;
}
