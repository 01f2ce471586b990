// Models SetOwnerLabels() in ssa/manager.go of fluxcd/pkg. It reads the labels as a map of strings, or else as none at all.
import { code, type Json, named } from '../../../base';
import { type Manifest, objectAt, within, writtenRefOf } from '../../../kube';
import type { Trace } from '../../content';
import type { Diagnostic } from '../../findings/diagnostic';
import { diagnosticOf } from '../../findings/locate';
import { withMetadata } from '../../identity';

/** Null passes for an empty string. */
export const isNotText = (value: Json | undefined): boolean => typeof (value ?? '') !== 'string';

/** The manifest with the labels that a Kustomization leaves it, and a finding on each label that costs it the others. */
export function withReadableLabels(manifest: Manifest, trace: Trace): { manifest: Manifest; lost: Diagnostic[] } {
  const { body, origin } = manifest;
  const unreadable = Object.entries(objectAt(body, 'metadata', 'labels')).filter(([, value]) => isNotText(value));
  const lost = unreadable.flatMap(([key, value]) => {
    const at = within(origin, 'metadata', 'labels', key);
    const location = trace.locate(at);
    const isScalar = typeof value !== 'object';
    const message = `Flux silently drops all labels of ${named(writtenRefOf(body))}, since ${code(key)} is not a string.${isScalar ? ' Put it in quotes.' : ''}`;
    const remedy = isScalar ? ({ action: 'quote' } as const) : undefined;
    const finding = { rule: 'wrong-type', severity: 'warning', message, at, related: [], remedy } as const;
    return location ? diagnosticOf(finding, trace, () => location) : [];
  });
  return { manifest: unreadable.length > 0 ? withMetadata(manifest, { labels: {} }) : manifest, lost };
}
