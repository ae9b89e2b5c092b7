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
      if (type === "Test" && "postRun" in resource) {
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
  const { getRunArgs, postRun } = prototype;
  // Suites and hooks are instances of subclasses.
  const start = (/** @type {any} */ test) => {
    if (Object.getPrototypeOf(test) === prototype && test.parent) {
      const file = pathInProject(process.argv[1]) ? process.argv[1] : test.loc?.file;
      begin(test, file, titlesOf(test), test.parent);
    }
  };
  markAsInATest(process.env);
  runner.caller = () => open.get(executionAsyncResource());
  // `run` calls this first. To wrap `run` itself would add a frame to every stack trace.
  prototype.getRunArgs = function () {
    start(this);
    return getRunArgs.call(this);
  };
  /** @param {unknown[]} options */
  prototype.postRun = function (...options) {
    // A test that was cancelled before it began has not run.
    if (this.passed || this.skipped) {
      start(this);
    }
    const result = postRun.apply(this, options);
    const failure = this.isTodo ? "expected-failure" : "failed";
    const success = this.skipped || this.isTodo ? "skipped" : this.expectFailure ? "expected-failure" : "passed";
    end(this, this.passed ? success : failure, this.error?.cause?.message ?? this.error?.message);
    return result;
  };
}

module.exports = { watchTests };
