// Mocha: its runner's events say when tests start and end.
"use strict";

const { begin, end, open } = require("./cases.cjs");
const { markAsInATest, plannedFile } = require("./plan.cjs");
const { narrowMocha } = require("./subset.cjs");
const { write } = require("./trace.cjs");

/** A test's `afterEach` hooks run after its "test end", so it lasts until one of these. */
const NEXT = ["test", "suite", "suite end", "end"];

/** @type {{ test: any, key: object, error?: any } | undefined} */
let current;

/** @param {any} Runner */
function watchRunner(Runner) {
  const { emit } = Runner.prototype;
  /** @type {(this: any, name: string, ...details: any[]) => boolean} */
  Runner.prototype.emit = function (name, ...details) {
    // In parallel mode, this runner only repeats the events of its workers.
    if (!this.isParallelMode?.()) {
      onEvent(name, details[0], details[1], this.suite);
    }
    return emit.call(this, name, ...details);
  };
}

/** @type {(name: string, subject: any, error: any, root: any) => void} */
function onEvent(name, subject, error, root) {
  const isAnother = name === "pending" && subject !== current?.test;
  if (
    NEXT.includes(name) ||
    isAnother ||
    (name === "hook" && subject.title.startsWith('"after all"'))
  ) {
    endCurrent();
  }
  // Mocha lets timers fire before it goes on, so a late assertion could otherwise count by chance.
  const own = current && open.get(current.key);
  if (
    own &&
    (name === "test end" || name === "hook" || (name === "hook end" && current?.test.state))
  ) {
    own.isBetweenHooks = name !== "hook";
  }
  if (name === "start") {
    markAsInATest(process.env);
    narrowMocha(root);
    reportFocus(root);
  } else if (name === "test" || isAnother) {
    current = { test: subject, key: subject.retriedTest?.() ?? subject };
    begin(current.key, subject.file, subject.titlePath());
  } else if (current && (name === "fail" || name === "retry")) {
    current.error ??= error;
  }
}

function endCurrent() {
  if (current) {
    const { test, key, error } = current;
    end(key, error ? "failed" : test.state === "passed" ? "passed" : "skipped", error?.message);
  }
  current = undefined;
}

/**
 * In Mocha, a `.only` also silences the tests of all the other files.
 * @param {any} root
 */
function reportFocus(root) {
  if (root.hasOnly()) {
    /** @type {Set<string | undefined>} */
    const paths = new Set();
    root.eachTest((/** @type {any} */ test) => paths.add(plannedFile(test.file)?.path));
    const why = "Mocha runs nothing else, in any file";
    paths.forEach(
      (path) => path && write({ type: "uncollected", path, name: "", why, obstacle: "focus" }),
    );
  }
}

module.exports = { watchRunner };
