import { version } from '../../../package.json';
import type { Report, Spot } from './report';

export function sarif({ entries }: Report): string[] {
  const rules = [...new Set(entries.map(({ rule }) => rule))].sort();
  const results = entries.map((entry) => ({
    ruleId: entry.rule,
    ruleIndex: rules.indexOf(entry.rule),
    level: entry.severity === 'information' ? 'note' : entry.severity,
    message: messageOf(entry.message),
    locations: [locationOf(entry)],
    relatedLocations: entry.related.map((other, id) => ({
      id,
      ...locationOf(other),
      message: messageOf(other.message),
    })),
  }));
  const driver = { name: 'Drydock', version, rules: rules.map((id) => ({ id })) };
  const log = {
    $schema: 'https://json.schemastore.org/sarif-2.1.0.json',
    version: '2.1.0',
    runs: [{ tool: { driver }, columnKind: 'utf16CodeUnits', results }],
  };
  return [JSON.stringify(log, null, 2), '\n'];
}

/** SARIF reads `[text](target)` as a link. */
function messageOf(text: string): object {
  return { text: text.replace(/\[([^[\]]*)\]\(/g, '\\[$1\\](') };
}

function locationOf({ file, line, column, endLine, endColumn }: Spot): object {
  return {
    physicalLocation: {
      artifactLocation: { uri: file.split('/').map(encodeURIComponent).join('/') },
      region: { startLine: line, startColumn: column, endLine, endColumn },
    },
  };
}
