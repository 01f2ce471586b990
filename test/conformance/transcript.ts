import type { KubeObject } from '../../src/kube/types';

/** A run on either control plane, in the shape that `drydock run -o json` prints. */
export interface Transcript {
  readonly start: readonly KubeObject[];
  readonly steps: readonly TranscriptStep[];
}

export interface TranscriptStep {
  readonly exitCode: number;
  readonly stdout: string;
  readonly stderr: string;
  readonly changes: readonly WatchEvent[];
}

export interface WatchEvent {
  readonly type: 'ADDED' | 'MODIFIED' | 'DELETED';
  readonly object: KubeObject;
}

export function follow(live: Map<string, KubeObject>, { type, object }: WatchEvent): void {
  if (type === 'DELETED') live.delete(object.metadata.uid);
  else live.set(object.metadata.uid, object);
}
