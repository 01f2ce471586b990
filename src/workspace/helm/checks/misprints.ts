// What the sketches of a chart's templates show, as findings of the rules that a render would break.
import { code, list } from '../../../base';
import { formatValuePath, type Misprint } from '../../../chart';
import type { Diagnostic } from '../../findings/diagnostic';
import { locationInOwnFile } from '../sites';

const TYPE_NAMES: Readonly<Record<string, string>> = {
  struct: 'a map',
  int32: 'a number',
  int64: 'a number',
  double: 'a number',
  intOrString: 'a number or a string',
  bytes: 'a string',
  microTime: 'a time',
};

export function misprintDiagnostic(misprint: Misprint): Diagnostic {
  const [rule, effect] = ruleAndEffectOf(misprint);
  const causes = misprint.changes.map(wordingOf);
  const when = [
    ...(causes.length > 0 ? [`with ${list(causes)}`] : []),
    ...(misprint.needsSecondTurn ? ['once the loop has a second turn'] : []),
  ];
  const message = when.length === 0 ? effect : `${effect} This happens ${when.join(', ')}.`;
  return { rule, severity: 'warning', message, ...locationInOwnFile(misprint.at), related: [] };
}

function ruleAndEffectOf({ flaw, printed, inFile }: Misprint): [rule: string, effect: string] {
  const subject = printed ? code(formatValuePath(printed)) : 'this';
  const under = (key: string | undefined): string => (key === undefined ? 'at the top level' : `under ${code(key)}`);
  const syntaxRule = inFile === undefined ? 'render-failed' : 'config-file-broken';
  const yaml = inFile === undefined ? 'The YAML' : `The YAML of ${code(inFile)}`;
  const broken = (cause: string): [string, string] => [syntaxRule, `${yaml} breaks here: ${cause}.`];
  switch (flaw.type) {
    case 'joined':
      return broken(`${subject} does not start a line of its own`);
    case 'joined-separator':
      return ['missing-separator', 'The line break before this `---` is trimmed away, so two objects run together.'];
    case 'trailing':
      return [
        syntaxRule,
        'This sticks to the last line that `toYaml` prints. It spoils that value, or the YAML breaks.',
      ];
    case 'ragged': {
      // The rest may fit an outer map, and then the YAML still parses.
      const cause = `Once ${subject} takes two lines, the first is indented by ${flaw.first} and the rest by ${flaw.rest}`;
      return [syntaxRule, `${cause}. They land in different places, or the YAML breaks.`];
    }
    case 'misindented':
      return broken(`${subject} is indented by ${flaw.column}, which does not fit the lines above it`);
    case 'mixed':
      return broken(
        `${subject} puts ${flaw.isItem ? "a list's item among the keys of a map" : 'a key among the items of a list'}`,
      );
    case 'misplaced': {
      const { meant, instead } = flaw;
      const place =
        instead === 'beside' ? 'beside it' : `in ${instead === 'item' ? 'one of its items' : code(instead.key)}`;
      return ['unknown-field', `What is meant for ${code(meant)} lands ${place}.`];
    }
    case 'unknown-field': {
      const hint = flaw.meant === undefined ? '' : ` Did you mean ${code(flaw.meant)}?`;
      return ['unknown-field', `There is no field ${code(flaw.key)} ${under(flaw.parent)}.${hint}`];
    }
    case 'no-volume':
      return ['invalid-field', `The pod mounts ${code(flaw.name)}, but has no volume of that name.`];
    case 'duplicate-key':
      return ['duplicate-key', `${code(flaw.key)} is written a second time here, and only this one counts.`];
    case 'wrong-type': {
      const field = flaw.key === undefined ? 'This item' : code(flaw.key);
      return [
        'wrong-type',
        `${field} takes ${TYPE_NAMES[flaw.expected] ?? `a ${flaw.expected}`}, but gets ${flaw.found}.`,
      ];
    }
  }
}

function wordingOf({ path, value, was }: Misprint['changes'][number]): string {
  const name = formatValuePath(path);
  if (was === 'boolean' || typeof value !== 'boolean') return code(`${name}=${value}`);
  if (!value) return `${code(name)} empty`;
  return was === 'blank' ? `${code(name)} set` : `another ${code(name)}`;
}
