/** Keeps the result for the latest query, which is plain data. Scrolling and scrubbing ask the same again and again. */
export function memoizeLast<Query, Result>(compute: (query: Query) => Result): (query: Query) => Result {
  let last: { readonly key: string; readonly result: Result } | undefined;
  return (query) => {
    const key = JSON.stringify(query);
    if (last?.key !== key) last = { key, result: compute(query) };
    return last.result;
  };
}
