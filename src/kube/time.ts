let lastSecond = NaN;
let lastText = '';

/** As the API serves times: whole seconds, which is also all that real controllers can read back. */
export function timestamp(ms: number): string {
  const second = Math.floor(Math.min(ms, LAST_MS) / 1000);
  if (second !== lastSecond) {
    lastSecond = second;
    lastText = new Date(second * 1000).toISOString().replace('.000Z', 'Z');
  }
  return lastText;
}

const LAST_MS = Date.UTC(9999, 11, 31);

/** `NaN` for a missing or malformed time. */
export function msOf(time: string | undefined): number {
  if (time === undefined) return NaN;
  return time === lastText ? lastSecond * 1000 : Date.parse(time);
}
