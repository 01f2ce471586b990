const ROUNDS = 64;

/** The first 32 bits of the fractions of the roots of the first primes. */
function constants(count: number, root: (prime: number) => number): number[] {
  const primes: number[] = [];
  for (let n = 2; primes.length < count; n++) if (primes.every((prime) => n % prime !== 0)) primes.push(n);
  return primes.map((prime) => ((root(prime) % 1) * 2 ** 32) | 0);
}

const turn = (word: number, bits: number): number => (word >>> bits) | (word << (32 - bits));

/** FIPS 180-4, in hexadecimal. The platform's own is either Node.js's or asynchronous. */
export function sha256(bytes: Uint8Array): string {
  const padded = new Uint8Array(64 * Math.ceil((bytes.length + 9) / 64));
  const message = new DataView(padded.buffer);
  padded.set(bytes);
  padded[bytes.length] = 0x80;
  message.setBigUint64(padded.length - 8, BigInt(bytes.length) * 8n);

  const roundConstants = constants(ROUNDS, Math.cbrt);
  let hash = constants(8, Math.sqrt);
  for (let offset = 0; offset < padded.length; offset += 64) {
    const words = scheduleOf(message, offset);
    let [a = 0, b = 0, c = 0, d = 0, e = 0, f = 0, g = 0, h = 0] = hash;
    for (const [i, constant] of roundConstants.entries()) {
      const first = h + (turn(e, 6) ^ turn(e, 11) ^ turn(e, 25)) + ((e & f) ^ (~e & g)) + constant + (words[i] ?? 0);
      const second = (turn(a, 2) ^ turn(a, 13) ^ turn(a, 22)) + ((a & b) ^ (a & c) ^ (b & c));
      [a, b, c, d, e, f, g, h] = [(first + second) | 0, a, b, c, (d + first) | 0, e, f, g];
    }
    const state = [a, b, c, d, e, f, g, h];
    hash = hash.map((word, i) => (word + (state[i] ?? 0)) | 0);
  }
  return hash.map((word) => (word >>> 0).toString(16).padStart(8, '0')).join('');
}

function scheduleOf(message: DataView, offset: number): number[] {
  const words = Array.from({ length: 16 }, (_, i) => message.getInt32(offset + 4 * i));
  const back = (steps: number): number => words.at(-steps) ?? 0;
  while (words.length < ROUNDS) {
    const [far, near] = [back(15), back(2)];
    const mixed = (turn(far, 7) ^ turn(far, 18) ^ (far >>> 3)) + (turn(near, 17) ^ turn(near, 19) ^ (near >>> 10));
    words.push((back(16) + back(7) + mixed) | 0);
  }
  return words;
}
