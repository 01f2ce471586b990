import { printable } from '../io';

export type Paint = (style: string, text: string) => string;

export function painter(): Paint {
  const { NO_COLOR, FORCE_COLOR, TERM } = process.env;
  const isColoured = !NO_COLOR && (FORCE_COLOR ? FORCE_COLOR !== '0' : process.stdout.isTTY && TERM !== 'dumb');
  return (style, plain) => (isColoured ? `\u001b[${style}m${plain}\u001b[0m` : plain);
}

export function oneLine(words: string): string {
  return printable(words).replace(/[\n\t]/g, ' ');
}
