// Preloaded into the servers that tests start, so that they share the bytecode of the workers' bundle. Compiling it is
// a third of a short test's work. From Node.js 22 on, `NODE_COMPILE_CACHE` does the same.
const { existsSync, readFileSync, renameSync, statSync, writeFileSync } = require('node:fs');
const Module = require('node:module');
const { basename, dirname, join } = require('node:path');
const { Script } = require('node:vm');
const { threadId } = require('node:worker_threads');

/** By then the worker has called, and so compiled, much of what it needs. */
const WARM_AFTER_MS = 300;

const compileAnew = Module.prototype._compile;

Module.prototype._compile = function (source, filename, ...rest) {
  if (basename(filename) !== 'worker.js') return compileAnew.call(this, source, filename, ...rest);
  // Each thread has its own job, and so its own functions.
  const file = join(process.env.TEST_RUN_FOLDER, `worker-${threadId}-${statSync(filename).mtimeMs}.bytecode`);
  const cachedData = existsSync(file) ? readFileSync(file) : undefined;
  const script = new Script(Module.wrap(source), { filename, cachedData });
  const save = () => {
    writeFileSync(`${file}.${process.pid}`, script.createCachedData());
    renameSync(`${file}.${process.pid}`, file);
  };
  script.runInThisContext()(this.exports, Module.createRequire(filename), this, filename, dirname(filename));
  if (!cachedData) setTimeout(save, WARM_AFTER_MS).unref();
};
