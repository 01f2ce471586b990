import { expect, test } from 'vitest';
import { ruledDefinition, TEXT, widget } from '../../support/definitions';
import { folderWith, isInstalled } from '../../support/folder';
import { chartAt } from './support';

test.runIf(isInstalled('helm')).each([
  ['randAlpha 8', [], [expect.stringContaining('draws at random')]],
  ['print "fixed"', ['invalid-field'], []],
])('a rule that is false for {{ %s }}', (pipeline, rules, reasons) => {
  const { checked } = folderWith(
    chartAt('shop', {
      'crds/widget.yaml': ruledDefinition(`id: ${TEXT}, salt: ${TEXT}`, "self.id.matches('^[0-9]+$')"),
      'templates/widget.yaml': widget(`id: {{ ${pipeline} | quote }}, salt: {{ randAlpha 8 | quote }}`),
    }),
  );
  const { diagnostics, notSimulated } = checked();
  expect(diagnostics.map(({ rule }) => rule)).toEqual(rules);
  expect(notSimulated.map(({ reason }) => reason)).toEqual(reasons);
});
