// The entry that the editor's extension host calls.
const { join } = require('node:path');

exports.run = async () => {
  const { default: Mocha } = await import('mocha');
  const mocha = new Mocha({ ui: 'tdd', timeout: 300_000, color: false });
  mocha.addFile(join(__dirname, 'stories.cjs'));
  const { passes, failures } = await new Promise((resolve) => {
    const runner = mocha.run(() => resolve(runner.stats));
  });
  console.log(`editor: ${passes} passed, ${failures} failed`);
  if (failures > 0 || passes === 0) throw new Error('The editor tests failed.');
};
