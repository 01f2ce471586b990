// Runs the built command line with this script's arguments, then saves the bytecode of every function that it called.
const { renameSync, writeFileSync } = require('node:fs');
const { script, bytecodeFile } = require('../dist/cli.js');

process.on('exit', () => {
  writeFileSync(`${bytecodeFile}.part`, script.createCachedData());
  renameSync(`${bytecodeFile}.part`, bytecodeFile);
});
