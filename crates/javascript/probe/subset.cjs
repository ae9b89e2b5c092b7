// Leaves out the test files that hold no test of the subset that greenrot has chosen.
"use strict";

const { join } = require("node:path");
const { getIndex, pathInProject } = require("./plan.cjs");

/** @type {Set<string | undefined> | undefined} */
let paths;

/** @param {unknown} file */
function isLeftOut(file) {
  return (paths ??= new Set(getIndex().left_out)).has(pathInProject(file));
}

/** @param {any} Runner The class of `jest-runner`. */
function narrowJest(Runner) {
  const { runTests } = Runner.prototype;
  /** @type {(this: unknown, tests: { path: string }[], ...rest: unknown[]) => unknown} */
  Runner.prototype.runTests = function (tests, ...rest) {
    return runTests.call(
      this,
      tests.filter((it) => !isLeftOut(it.path)),
      ...rest,
    );
  };
}

/**
 * The files stay loaded, because a hook at the top of one runs for the tests of all.
 * @param {any} root
 */
function narrowMocha(root) {
  root.suites = root.suites.filter((/** @type {any} */ it) => !isLeftOut(it.file));
  root.tests = root.tests.filter((/** @type {any} */ it) => !isLeftOut(it.file));
}

/** A filter would add to the user's own, so the other files are excluded instead. */
function optionsForVitest() {
  const { root, left_out } = getIndex();
  const globs = left_out.map((it) => join(root, it).replace(/[()[\]{}*?!+@|]/g, "\\$&"));
  return globs.length > 0 ? ["--passWithNoTests", ...globs.map((it) => `--exclude=${it}`)] : [];
}

module.exports = { isLeftOut, narrowJest, narrowMocha, optionsForVitest };
