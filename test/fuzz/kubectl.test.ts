import fc from 'fast-check';
import { expect, test } from 'vitest';

import { formatSelector } from '../../src/kube/selector';
import { parseScenario } from '../../src/scenario/parse';
import { playScenario } from '../../src/scenario/play';
import { VERBS } from '../../src/kubectl';
import { parseFieldSelector, parseSelector } from '../../src/kubectl/command/selectors';
import { toGoJson } from '../../src/kube/go-json';
import { parseTemplate } from '../../src/kubectl/print/jsonpath';
import { toYaml } from '../../src/kubectl/print/yaml';
import { CommandError } from '../../src/kubectl/send/client';
import { Source } from '../../src/manifest';
import { memoryFiles, play } from '../support/play';
import { deployment } from '../kubectl/support';
import { runs } from '../support/runs';
import { soup } from './mutation';

function failsCleanly(work: () => unknown) {
  try {
    work();
  } catch (error) {
    expect(error).toBeInstanceOf(CommandError);
  }
}

test('any text is statements and problems that lie within it', () => {
  const texts = soup(
    ...[
      'kubectl ',
      'apply ',
      'set ',
      'get ',
      'sleep ',
      'assume ',
      'expect ',
      'never more than ',
      '1 ',
      'ready',
      'a/b ',
      '.x ',
    ],
    ...[
      '-f',
      ' - ',
      '--all',
      '--',
      '=',
      '-n ',
      '-l ',
      "'",
      '"',
      '\\',
      '\n',
      '\r\n',
      '<<',
      'EOF',
      '|',
      '&',
      '#',
      ' ',
      'cat ',
    ],
  );
  fc.assert(
    fc.property(texts, (text) => {
      const { statements, problems } = parseScenario(text);
      for (const { start, end, line } of [...statements, ...problems]) {
        expect(0 <= start && start < end && end <= text.length).toBe(true);
        expect(line).toBe(text.slice(0, start).split('\n').length);
      }
    }),
    runs(1000),
  );
});

test('a selector is refused cleanly or survives being printed', () => {
  const pod = { apiVersion: 'v1', kind: 'Pod', metadata: { name: 'a', uid: 'a' } };
  fc.assert(
    fc.property(soup('app', '__proto__', 'metadata.name', '=', '!', ',', ' in ', ' notin ', '(', ')', ' '), (text) => {
      failsCleanly(() => parseFieldSelector(text, 'Pod')(pod));
      failsCleanly(() => {
        const printed = formatSelector(parseSelector(text));
        if (!/[<>]/.test(text)) expect(formatSelector(parseSelector(printed))).toBe(printed);
      });
    }),
    runs(1000),
  );
});

test('a JSONPath is refused cleanly or gives text', () => {
  const templates = soup(
    '{',
    '}',
    '.',
    'a',
    '[',
    ']',
    '*',
    '0',
    '-1',
    ':',
    ',',
    '?(',
    ')',
    '@',
    '==',
    '"',
    "'",
    'range ',
    'end',
    '\\',
  );
  fc.assert(
    fc.property(templates, (template) => {
      for (const text of [template, `{${template}}`])
        failsCleanly(() => expect(parseTemplate(text)({ a: [{ a: 1 }, 'b', null] })).toBeTypeOf('string'));
    }),
    runs(1000),
  );
});

test('what is printed as YAML or JSON reads back the same', () => {
  const text = soup(
    ' ',
    '\n',
    ': ',
    ' #',
    '- ',
    "'",
    '"',
    'yes',
    '0x1',
    '1e3',
    '~',
    '\t',
    'é',
    '😀',
    '\u0085',
    '---',
    'w'.repeat(45),
  );
  const key = fc.stringMatching(/^[a-z0-9. -]{1,5}$/);
  const value = fc.oneof(
    text,
    fc.integer(),
    fc.array(fc.oneof(text, fc.dictionary(key, text, { maxKeys: 2 })), { maxLength: 3 }),
  );
  fc.assert(
    fc.property(fc.dictionary(key, value, { minKeys: 1, maxKeys: 3 }), (object) => {
      expect(JSON.parse(toGoJson(object, '  '))).toEqual(object);
      expect(new Source('out', toYaml(object)).sections[0].document.value).toEqual(object);
    }),
    runs(1000),
  );
});

test('any verb, with any of its flags, ends and says why if it fails', () => {
  const files = { 'web.yaml': deployment('web') };
  const base = play('kubectl apply -f web.yaml\nkubectl expose deploy web\nkubectl create cm web', files).final;
  const words = [
    'web',
    'deploy',
    'deploy/web',
    'svc/web',
    'cm/web',
    'pods',
    'all',
    'node-1',
    'no',
    'events',
    'a=b',
    'a-',
    'main=x',
  ];
  const values = [
    'web.yaml',
    '-',
    '',
    '0',
    '-1',
    '2',
    '3s',
    'a=b',
    'app=web',
    '__proto__',
    '{}',
    '[]',
    '.a[',
    'cm/web',
    '80:x',
    'a/=b:1',
  ];
  const commands = fc.constantFrom(...VERBS).chain((verb) => {
    const flag = fc.constantFrom(...verb.flags).chain(({ name, choices, wants }) => {
      const fitting = [...values, 'true', ...(choices ?? []).flatMap((each) => [each, `${each}a`])].filter(
        (each) => !wants?.(each),
      );
      return fc.constantFrom(...fitting).map((each) => `'--${name}=${each}'`);
    });
    return fc
      .tuple(fc.array(fc.constantFrom(...words), { maxLength: 2 }), fc.array(flag, { maxLength: 3 }))
      .map((parts) => `kubectl ${verb.name} ${parts.flat().join(' ')}${verb.name === 'exec' ? ' -- env' : ''}`);
  });
  fc.assert(
    fc.property(commands, (command) => {
      const scenario = parseScenario(command);
      fc.pre(scenario.problems.length === 0);
      const [step] = playScenario(scenario, memoryFiles(files), base.fork()).steps;
      expect(step.exitCode === 0 || step.stderr !== '').toBe(true);
      expect(step.stdout + step.stderr).not.toMatch(/undefined|NaN|\[object/);
    }),
    runs(3000),
  );
});
