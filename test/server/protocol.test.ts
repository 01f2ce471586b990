import { expect, test } from 'vitest';
import { code } from '../../src/base/wording';
import { plainText } from '../../src/server/plain-text';
import { connect, DRYDOCK_LSP, folderOf } from './client';
import { front, MISSPELT, SHOP } from './shop';

test('a request is refused before initialize and after shutdown, and so is a second initialize', async () => {
  const client = await connect(folderOf(SHOP), { initializes: false, args: DRYDOCK_LSP });
  const { connection } = client;
  const hover = () => client.hover('service.yaml', 'selector');
  await expect(hover()).rejects.toMatchObject({ code: -32002 });
  await client.initialize();
  await expect(client.initialize()).rejects.toMatchObject({ code: -32600 });
  client.open('service.yaml');
  expect(await hover()).toMatch(/3 pods/);
  await connection.sendRequest('shutdown');
  await expect(hover()).rejects.toMatchObject({ code: -32600 });
});

test('an editor that shows no Markdown gets plain hovers', async () => {
  const capabilities = { textDocument: { hover: { contentFormat: ['plaintext'] } } };
  const client = await connect(folderOf(SHOP), { capabilities });
  client.open('service.yaml');
  expect((await client.askAt('hover', 'service.yaml', 'selector')).contents).toEqual({
    kind: 'plaintext',
    value: expect.stringMatching(/^\w+ 3 pods\n[^`*]*$/),
  });
});

test.each(['web', '**a**', 'a`b', '``', '```text'])("the user's text %s stays as it is in plain text", (text) => {
  expect(plainText(`**Owns ${code(text)}** and ${code('b')}`)).toBe(`Owns ${text} and b`);
  expect(plainText(`\`\`\`\`text\n${text}\n\`\`\`\``)).toBe(text);
});

test('an editor that takes no code actions gets its fixes as commands, which spare a changed file', async () => {
  const client = await connect(folderOf(MISSPELT), {
    capabilities: { textDocument: {}, workspace: { applyEdit: true } },
  });
  client.open('service.yaml');
  await client.settled('service.yaml');
  const [late] = await client.actions('service.yaml', 'shpo');
  client.type('service.yaml', 'spec:', '# Kept\nspec:');
  await client.execute(late.command, ...late.arguments);
  expect(client.messages).toEqual([expect.stringMatching(/left alone/)]);

  const [fix] = await client.actions('service.yaml', 'shpo');
  await client.execute(fix.command, ...fix.arguments);
  expect(client.text('service.yaml')).toBe(front().replace('spec:', '# Kept\nspec:'));
});

test('one that cannot be asked to edit either gets none', async () => {
  const client = await connect(folderOf(MISSPELT), { capabilities: { textDocument: {} } });
  client.open('service.yaml');
  await client.settled('service.yaml');
  expect(await client.actions('service.yaml', 'shpo')).toEqual([]);
});
