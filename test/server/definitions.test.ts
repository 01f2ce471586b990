import { expect, test } from 'vitest';
import { ORDERED, RANGE, ruledDefinition, widget } from '../support/definitions';
import { connect, eventually, folderOf } from './client';

test("a breach of a definition's rule comes and goes as one types, and leads to the rule", async () => {
  const files = { 'app/w.yaml': widget('min: 2, max: 7'), 'crds/w.yaml': ruledDefinition(RANGE, 'true', ORDERED) };
  const client = await connect(folderOf(files));
  client.open('app/w.yaml');
  await client.settled('app/w.yaml');
  client.type('app/w.yaml', 'max: 7', 'max: 0');
  await eventually(() => client.marks('app/w.yaml')).toEqual(['error: 0']);
  expect(client.diagnostics('app/w.yaml')[0].relatedInformation[0].location).toMatchObject({
    uri: client.uri('crds/w.yaml'),
    range: { start: { line: 15 } },
  });
  client.save('app/w.yaml');
  await client.settled('app/w.yaml');
  client.type('app/w.yaml', 'max: 0', 'max: 3, mn: 1');
  await eventually(() => client.marks('app/w.yaml')).toEqual(['error: mn']);
});
