import { readdirSync, readFileSync } from 'node:fs';
import { type Host, nodeHost } from '../../src/workspace';
import { Pending } from '../../src/workspace/io/pending';

/** The real host, with a `helm` that only fills in `{{ .Values.KEY }}`. It is for tests that need hundreds of renders. */
export const quickHost: Host = {
  ...nodeHost,
  start(command) {
    if (command.program !== 'helm') return nodeHost.start(command);
    const { args } = command;
    const text = args[0] === 'template' ? template(args) : 'v4.0.0';
    return Pending.of({ ending: 'succeeded', stdout: Buffer.from(text), stderr: '' });
  },
};

function template(args: readonly string[]): string {
  const chart = args.at(-1);
  const files = [`${chart}/values.yaml`, ...args.flatMap((arg) => /^--values="(.*)"$/.exec(arg)?.[1] ?? [])];
  const pairs = files.flatMap((file) => [...readFileSync(file, 'utf8').matchAll(/^(\w+): (.*)$/gm)]);
  const values = Object.fromEntries(pairs.map(([, key, value]) => [key, value]));
  const rendered = readdirSync(`${chart}/templates`).map((name) => {
    const text = readFileSync(`${chart}/templates/${name}`, 'utf8');
    const filled = text.replace(/\{\{ \.Values\.(\w+) }}/g, (_, key) => values[key]);
    return filled.replaceAll('---\n', `---\n# Source: chart/templates/${name}\n`);
  });
  return rendered.join('');
}
