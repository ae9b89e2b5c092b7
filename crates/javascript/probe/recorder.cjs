// What the probed text calls. Each function gets a recorder at its entry, which knows its case.
"use strict";

const { hasTitle, running } = require("./cases.cjs");
const { LOOKS, isAFailure, restoreQuote, signOfError } = require("./looks.cjs");
const { fileWithKey } = require("./plan.cjs");
const { baseOf, plainText, write } = require("./trace.cjs");

/** @typedef {import("./cases.cjs").Case} Case */
/** @typedef {(point: number, question?: string, value?: any, extra?: true | string) => any} Recorder */
/** @typedef {{ enter: (key: string, index: number) => Recorder, load: (key: string, global: any) => void }} Probe */

/** @type {{ caller: () => Case | undefined, isVitest: boolean }} `caller` is set by a runner that can tell whose function is being called. */
const runner = { caller: () => undefined, isVitest: false };

/** @type {Set<number>} */
const unowned = new Set();
/** @type {WeakSet<object>} An error may pass through other assertions on its way out. */
const recordedErrors = new WeakSet();
/** @type {WeakMap<object, Map<number, import("./plan.cjs").PlannedTest>>} */
const testsByIndex = new WeakMap();

/** @type {(global: object, probe: Probe) => void} */
function expose(global, probe) {
  Object.defineProperty(global, "__greenrot", { value: probe, configurable: true });
}

/** @param {string} key */
function loaded(key) {
  const file = fileWithKey(key);
  if (file) {
    baseOf(file);
  }
}

/** @type {(file: import("./plan.cjs").PlannedFile, index: number) => Case | undefined} */
function caseThatEnters(file, index) {
  const byIndex = testsByIndex.get(file) ?? new Map(file.tests.map((it) => [it.index, it]));
  testsByIndex.set(file, byIndex);
  const [test, cases] = [byIndex.get(index), running()];
  if (!test || cases.length === 0) {
    return cases.length === 1 ? cases[0] : undefined;
  }
  const waiting = cases.filter((it) => !it.body);
  const own =
    (cases.length === 1 ? cases[0] : runner.caller()) ??
    waiting.find((it) => it.guess?.test === test) ??
    waiting.find((it) => hasTitle(test, it.titles.at(-1) ?? "")) ??
    cases.find((it) => it.body?.test === test) ??
    waiting[0];
  if (own?.body?.test === test) {
    // The runner is trying the test again.
    own.failures.clear();
  } else if (own) {
    own.body ??= { path: file.path, test };
  }
  return own;
}

/** @type {Probe["enter"]} */
function enter(key, index) {
  const file = fileWithKey(key);
  if (!file) {
    return (_point, _question, value) => value;
  }
  const [base, own] = [baseOf(file), caseThatEnters(file, index)];
  return (point, question, value, extra) => {
    const at = base + point;
    if (question === undefined) {
      return hit(own, at);
    }
    if (typeof extra === "string" && !recordedErrors.has(value)) {
      restoreQuote(value, extra);
    }
    /** @param {unknown} subject */
    const look = (subject) => answer(own, at, question, subject, file.path);
    return extra === true
      ? new Proxy(value, {
          apply: (expect, self, [first, ...rest]) =>
            Reflect.apply(expect, self, [look(first), ...rest]),
        })
      : look(value);
  };
}

/**
 * What runs after its test has ended does not count for that test.
 * @type {(own: Case | undefined, at: number) => void}
 */
function hit(own, at) {
  if (own?.isOpen && !own.isBetweenHooks) {
    own.hits.add(at);
    own.failures.delete(at);
  } else if (!own && !unowned.has(at)) {
    unowned.add(at);
    write({ type: "hits", hits: [at] });
  }
}

/**
 * Returns the value, or for "raises" a function that stands in for it.
 * @type {(own: Case | undefined, at: number, question: string, value: any, path: string) => unknown}
 */
function answer(own, at, question, value, path) {
  /** @type {(sign: string | undefined, name?: string) => void} */
  const see = (sign, name) =>
    sign && own ? void own.sightings.set(at, { sign, class: name }) : hit(own, at);
  if (question === "failure" || question === "fail") {
    if (isAFailure(value, question === "fail") && !recordedErrors.has(value)) {
      recordedErrors.add(value);
      own?.failures.set(at, plainText(String(value.message)));
    }
  } else if (question === "raises") {
    return () => {
      try {
        return value();
      } catch (error) {
        see(...signOfError(error, path));
        throw error;
      }
    };
  } else if (question.startsWith("settles")) {
    const isAwaitedAnyway = runner.isVitest && question === "settles-outside-vitest";
    void (isAwaitedAnyway || !LOOKS.thenable(value)
      ? see(undefined)
      : own?.promises.set(at, value));
  } else {
    see(LOOKS[question](value));
  }
  return value;
}

module.exports = { enter, expose, loaded, runner };
