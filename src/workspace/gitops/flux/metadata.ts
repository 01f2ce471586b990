// What becomes of labels and annotations that are not strings, on their way through a Flux Kustomization.
import { code, type Json, named } from '../../../base';
import { type Manifest, objectAt, type Origin, within, writtenRefOf } from '../../../kube';
import type { Trace } from '../../content';
import type { Diagnostic } from '../../findings/diagnostic';
import { diagnosticOf } from '../../findings/locate';
import { withMetadata } from '../../identity';

/** Null passes for an empty string. */
function nonStringsIn({ body }: Manifest, field: 'labels' | 'annotations'): [string, Json | undefined][] {
  return Object.entries(objectAt(body, 'metadata', field)).filter(([, value]) => typeof (value ?? '') !== 'string');
}

export function hasNonStringMetadata(manifest: Manifest): boolean {
  return nonStringsIn(manifest, 'labels').length + nonStringsIn(manifest, 'annotations').length > 0;
}

/** Kustomize takes each annotation as it is spelt, and empties a map or a list. Flux runs it even on plain files. */
export function withQuotedAnnotations(manifest: Manifest, trace: Trace): Manifest {
  const quoted = nonStringsIn(manifest, 'annotations').map(([key, value]): [string, string] => {
    const at = within(manifest.origin, 'metadata', 'annotations', key);
    return [key, typeof value === 'object' ? '' : (spellingOf(at, trace) ?? String(value))];
  });
  if (quoted.length === 0) return manifest;
  const annotations = { ...objectAt(manifest.body, 'metadata', 'annotations'), ...Object.fromEntries(quoted) };
  return withMetadata(manifest, { annotations });
}

/** Undefined for an alias. */
function spellingOf(at: Origin, trace: Trace): string | undefined {
  const written = trace.editable(at);
  return written && /^[\w.+-]+$/.exec(written.source.spellingOf(written.origin))?.[0];
}

/** Models SetOwnerLabels() in ssa/manager.go of fluxcd/pkg, which reads the labels as a map of strings, or else as none. */
export function withReadableLabels(manifest: Manifest, trace: Trace): { manifest: Manifest; lost: Diagnostic[] } {
  const { body, origin } = manifest;
  const unreadable = nonStringsIn(manifest, 'labels');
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
