/** The `drydock` section of the editor's configuration. */
export interface Settings {
  readonly simulateOn: 'save' | 'type';
  /** Blank leaves it to `.drydockrc`. */
  readonly baseline: string;
  readonly codeLens: boolean;
  readonly helmPath: string;
  readonly kustomizePath: string;
  readonly kubectlPath: string;
}

/** The user switched to a set, or, if `baseline` is given, switched that set's baseline. */
interface SetChoice {
  readonly set: string;
  readonly baseline?: string;
  readonly kubernetes?: undefined;
}

/** The user switched the version of Kubernetes, for every set. Blank leaves it to `.drydockrc`. */
interface VersionChoice {
  readonly kubernetes: string;
  readonly set?: undefined;
  readonly baseline?: undefined;
}

export type Choice = SetChoice | VersionChoice;

/** Any client may leave out any of these. */
export interface InitializationOptions {
  /** Whether git, Helm, Kustomize and kubectl may be run. They may by default, as on the command line. */
  readonly trusted?: boolean;
  /** For a client that has no `workspace/configuration`. */
  readonly settings?: Partial<Settings>;
  /** The client answers `drydock/ask`, takes the other `drydock/` notifications, and has the preview. */
  readonly companion?: boolean;
  /** As the last `drydock/didChoose` gave them. */
  readonly choices?: readonly Choice[];
}
