// `node:test`: it has no hook for a preload, so the probe finds its `Test` class through the first
// instance, which is an asynchronous resource.
"use strict";

const { createHook, executionAsyncResource } = require("node:async_hooks");
const { begin, end, open } = require("./cases.cjs");
const { markAsInATest, pathInProject } = require("./plan.cjs");
const { runner } = require("./recorder.cjs");

let isWatching = false;

function watchTests() {
  if (isWatching) {
    return;
  }
  isWatching = true;
  const hook = createHook({
    init(_id, type, _trigger, resource) {
      if (type === "Test" && "addReadySubtest" in resource) {
        hook.disable();
        watchClass(Object.getPrototypeOf(resource));
      }
    },
  }).enable();
}

/** @type {(test: any) => string[]} */
function titlesOf(test) {
  return test.parent ? [...titlesOf(test.parent), test.name] : [];
}

/** @param {any} prototype */
function watchClass(prototype) {
  const { addReadySubtest, getRunArgs } = prototype;
  // Suites and hooks are instances of subclasses.
  const start = (/** @type {any} */ test) => {
    if (Object.getPrototypeOf(test) === prototype && test.parent) {
      const file = pathInProject(process.argv[1]) ? process.argv[1] : test.loc?.file;
      markAsInATest(process.env);
      begin(test, file, titlesOf(test), test.parent);
    }
  };
  runner.caller = () => open.get(executionAsyncResource());
  // `run` calls this first. To wrap `run` itself would add a frame to every stack trace.
  prototype.getRunArgs = function () {
    start(this);
    return getRunArgs.call(this);
  };
  // A test that has its outcome reports to its parent, before the next test begins.
  /** @param {any} test */
  prototype.addReadySubtest = function (test) {
    // A test that was cancelled before it began has not run.
    if (test.passed || test.skipped) {
      start(test);
    }
    end(test, outcomeOf(test), test.error?.cause?.message ?? test.error?.message);
    return addReadySubtest.call(this, test);
  };
}

/** @type {(test: any) => import("./cases.cjs").Outcome} */
function outcomeOf({ passed, skipped, isTodo, expectFailure }) {
  if (!passed) {
    return isTodo ? "expected-failure" : "failed";
  }
  return skipped || isTodo ? "skipped" : expectFailure ? "expected-failure" : "passed";
}

module.exports = { watchTests };
