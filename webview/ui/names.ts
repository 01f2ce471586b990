/** A name's start tells workloads apart and its suffix their pods, so a long one is cut just before the suffix. */
export function splitPodName(name: string): readonly [head: string, suffix: string] {
  const start = name.search(/-[^-]{1,5}$/);
  return start < 0 ? [name, ''] : [name.slice(0, start), name.slice(start)];
}
