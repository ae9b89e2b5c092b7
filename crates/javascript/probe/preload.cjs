// Node loads this file first in every process of the test command, through NODE_OPTIONS.
"use strict";

const { watchLoaders } = require("./loaders.cjs");
const { enter, expose, loaded } = require("./recorder.cjs");
const { mayHoldTests } = require("./plan.cjs");

/** A runner that a test starts is the subject of that test, and no part of the suite. */
const isPartOfTheSuite = mayHoldTests();

/** @type {import("./recorder.cjs").Probe} */
const probe = {
  enter,
  load(key, global) {
    loaded(key);
    if (isPartOfTheSuite && global.__vitest_worker__) {
      require("./vitest.cjs").watchWorker(global.__vitest_worker__);
    }
  },
};

expose(globalThis, probe);
watchLoaders({
  loadedModule(module) {
    const path = module.filename.replaceAll("\\", "/");
    if (path.endsWith("/@jest/transform/build/index.js")) {
      require("./jest.cjs").watchTransformer(module);
    } else if (isPartOfTheSuite && /\/jest-circus\/(build\/)?runner\.js$/.test(path)) {
      require("./jest.cjs").watchRunner(module, probe);
    } else if (isPartOfTheSuite && path.endsWith("/jest-runner/build/index.js")) {
      require("./subset.cjs").narrowJest(module.exports.default);
    } else if (isPartOfTheSuite && /\/mocha\/lib\/runner\.c?js$/.test(path)) {
      require("./mocha.cjs").watchRunner(module.exports.Runner ?? module.exports);
    }
  },
  probedFile(file) {
    if (isPartOfTheSuite && file.uses_node_test) {
      require("./node.cjs").watchTests();
    }
  },
});
if (isPartOfTheSuite && process.env.NODE_TEST_CONTEXT) {
  // `node --test` starts a process for each file.
  if (require("./subset.cjs").isLeftOut(process.argv[1])) {
    process.exit(0);
  }
  require("./node.cjs").watchTests();
}
if (process.env.VITEST || /vitest(\.mjs)?$/.test(process.argv[1] ?? "")) {
  require("./vitest.cjs").watchProcess(probe);
}
