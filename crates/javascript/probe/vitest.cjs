// Vitest: a worker keeps the task that it is working on in `current`, and the probe watches that.
"use strict";

const vm = require("node:vm");
const { begin, end, open } = require("./cases.cjs");
const { markAsInATest } = require("./plan.cjs");
const { expose, runner } = require("./recorder.cjs");
const { optionsForVitest } = require("./subset.cjs");

/** @type {WeakSet<object>} The workers that are watched, and the tests that have begun. */
const seen = new WeakSet();

/** @param {import("./recorder.cjs").Probe} probe */
function watchProcess(probe) {
  const words = process.argv.slice(2);
  // In a terminal, a bare `vitest` would watch for changes and never end.
  if (!process.env.VITEST && !words.some((it) => /^(run|watch|dev|--run|--watch.*|-w)$/.test(it))) {
    process.argv.splice(2, 0, "--run");
  }
  if (!process.env.VITEST) {
    const end = process.argv.indexOf("--");
    process.argv.splice(end < 0 ? process.argv.length : end, 0, ...optionsForVitest());
  }
  // The pools `vmThreads` and `vmForks` run each file in a context of its own.
  const { createContext } = vm;
  /** @type {(...options: any[]) => any} */
  vm.createContext = (...options) => {
    const context = createContext(...options);
    if (Object.isExtensible(context)) {
      expose(context, probe);
    }
    return context;
  };
  require("node:module").syncBuiltinESMExports();
}

/** @param {any} worker */
function watchWorker(worker) {
  if (seen.has(worker)) {
    return;
  }
  seen.add(worker);
  runner.isVitest = true;
  markAsInATest(process.env);
  let task = worker.current;
  Object.defineProperty(worker, "current", {
    configurable: true,
    enumerable: true,
    get: () => task,
    set(next) {
      onChange(task, next);
      task = next;
    },
  });
}

/** @type {(task: any) => string[]} */
function titlesOf(task) {
  return task && task !== task.file ? [...titlesOf(task.suite), task.name] : [];
}

/** @type {(previous: any, next: any) => void} */
function onChange(previous, next) {
  for (const test of /** @type {Iterable<any>} */ (open.keys())) {
    const { state, duration, errors } = test.result ?? {};
    if (state === "skip" || (duration !== undefined && state !== "run")) {
      const success = test.fails ? "expected-failure" : "passed";
      end(
        test,
        state === "skip" ? "skipped" : state === "pass" ? success : "failed",
        errors?.[0]?.message,
      );
    }
  }
  if (next?.type === "test") {
    start(next);
  } else if (previous?.file?.result?.duration !== undefined && !seen.has(previous.file)) {
    seen.add(previous.file);
    endTheRest(previous.file);
  }
}

/** @param {any} test */
function start(test) {
  seen.add(test);
  begin(test, test.file.filepath, titlesOf(test));
}

/**
 * A skipped test never becomes the current one.
 * @param {any} task
 */
function endTheRest(task) {
  if (task.type !== "test") {
    task.tasks?.forEach(endTheRest);
  } else if (!seen.has(task)) {
    start(task);
    end(
      task,
      task.result?.state === "fail" ? "failed" : "skipped",
      task.result?.errors?.[0]?.message,
    );
  }
}

module.exports = { watchProcess, watchWorker };
