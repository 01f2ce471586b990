/** The feature gates that Drydock asks about, each with the releases in which it is on by default. */
export const GATES = {
  CRDValidationRatcheting: { since: 30 },
  CustomResourceFieldSelectors: { since: 31 },
  MutatingAdmissionPolicy: { since: 36 },
  StrictCostEnforcementForVAP: { since: 32 },
} satisfies Record<string, { since: number }>;

export type Gate = keyof typeof GATES;
