/** How a set of manifests reaches the cluster. */
export interface Delivery {
  readonly method: 'client-side' | 'server-side' | 'helm';
  /** Whether what has left the files is deleted. */
  readonly prune: boolean;
  /** For objects that name none. */
  readonly namespace: string;
}
