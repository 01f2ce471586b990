import type { Traits } from '../traits/traits';

/** A product that adds kinds to a cluster. Drydock knows them without their definitions. */
export interface AddOn {
  /** As it stands in a sentence: `cert-manager`, `the Prometheus operator`. */
  readonly name: string;
  /** By kind id. */
  readonly kinds: Readonly<Record<string, AddOnKind>>;
}

/** What the kind's definition would say of it, and its traits. Their readers must expect any value in any field. */
export interface AddOnKind extends Traits {
  readonly isClusterScoped?: boolean;
  /** Given only where it is not the English plural of the kind. */
  readonly plural?: string;
  readonly shortNames?: readonly string[];
}
