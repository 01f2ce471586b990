/** Kubernetes leaves out vowels and look-alike digits, so that no generated name spells a word. */
const NAME_ALPHABET = 'bcdfghjklmnpqrstvwxz2456789';

/** 32-bit FNV-1a with a final mix, so that texts that differ only at the end still spread. */
export function hash32(text: string, seed = 0): number {
  let hash = 0x811c9dc5 ^ seed;
  for (let i = 0; i < text.length; i++) hash = Math.imul(hash ^ text.charCodeAt(i), 0x01000193);
  return mix(hash);
}

function mix(hash: number): number {
  hash = Math.imul(hash ^ (hash >>> 16), 0x85ebca6b);
  hash = Math.imul(hash ^ (hash >>> 13), 0xc2b2ae35);
  return (hash ^ (hash >>> 16)) >>> 0;
}

/** What Kubernetes would pick at random, as a function of `text`. */
export function nameSuffix(text: string, length = 5): string {
  let hash = hash32(text);
  let suffix = '';
  for (let i = 1; i <= length; i++) suffix += NAME_ALPHABET.charAt((hash = mix(hash + i)) % NAME_ALPHABET.length);
  return suffix;
}

const HEX = '0123456789abcdef';
const UUID_SHAPE = 'xxxxxxxx-xxxx-4xxx-8xxx-xxxxxxxxxxxx';
/** A uuid is made in one piece from these codes: a string that was joined from parts is slow to use as a key. */
const uuidCodes = Array.from(UUID_SHAPE, (character) => character.charCodeAt(0));

export function uuidOf(text: string): string {
  const low = hash32(text);
  const high = hash32(text, 0x5bd1e995);
  const words = [low | 0, high | 0, mix(low ^ high) | 0, mix(low + high) | 0];
  for (let i = 0, digit = 0; i < UUID_SHAPE.length; i++) {
    if (UUID_SHAPE[i] === 'x') uuidCodes[i] = HEX.charCodeAt(((words[digit >> 3] ?? 0) >>> (4 * (digit++ & 7))) & 15);
  }
  return String.fromCharCode(...uuidCodes);
}
