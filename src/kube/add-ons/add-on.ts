import type { Reference, Traits } from '../traits/traits';
import type { Named } from '../written';

/** A product that adds kinds to a cluster. Drydock knows them without their definitions. */
export interface AddOn {
  /** As it stands in a sentence: `cert-manager`, `the Prometheus operator`. */
  readonly name: string;
  /** By an API version that it no longer serves, the one that replaced it within one release. */
  readonly successors?: Readonly<Record<string, string>>;
  /** By kind id. */
  readonly kinds: Readonly<Record<string, AddOnKind>>;
}

/** What the kind's definition would say of it, and its traits. Their readers must expect any value in any field. */
export interface AddOnKind extends Traits {
  readonly isClusterScoped?: boolean;
  /** Given only where it is not the English plural of the kind. */
  readonly plural?: string;
  readonly shortNames?: readonly string[];
  /** The versions that it has gained since its package was made. */
  readonly laterVersions?: readonly string[];
  /** The fields that hold a duration as Go writes it, as dotted paths. A shape knows them only as strings. */
  readonly durations?: readonly string[];
  /** The fields that another release than that of its shape spells, types or requires otherwise, as dotted paths. */
  readonly unsettled?: readonly string[];
  /** Flux or Argo CD deploys other objects for it, so a field that is misplaced changes what is played. */
  readonly isDeployer?: boolean;
  /** The `references` trait, which can also read a manifest. */
  references?(object: Named): Reference[];
}
