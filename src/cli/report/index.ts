import { github } from './github';
import type { Format, Report } from './report';
import { sarif } from './sarif';
import { text } from './text';

function json({ entries, ...summary }: Report): string[] {
  return [JSON.stringify({ findings: entries, ...summary }, null, 2), '\n'];
}

export const FORMATS = new Map<string, Format>(Object.entries({ text, json, sarif, github }));
