import { DEFAULT_RELEASE } from '../../kube';
import { github } from './github';
import type { Format, Report } from './report';
import { sarif } from './sarif';
import { versionsOf } from './summary';
import { text } from './text';

function json({ entries, ...summary }: Report): string[] {
  const [kubernetes = DEFAULT_RELEASE.version] = versionsOf(summary.sets);
  return [JSON.stringify({ findings: entries, kubernetes, ...summary }, null, 2), '\n'];
}

export const FORMATS = new Map<string, Format>([
  ['text', { write: text, pathsFrom: 'working directory' }],
  ['json', { write: json, pathsFrom: 'working directory' }],
  ['sarif', { write: sarif, pathsFrom: 'repository' }],
  ['github', { write: github, pathsFrom: 'repository' }],
]);
