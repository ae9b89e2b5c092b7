// The test cases that are running, and the records that start and end each.
"use strict";

const { pathInProject, plannedFile } = require("./plan.cjs");
const { plainText, processName, write } = require("./trace.cjs");
const { signOfPromise } = require("./looks.cjs");

/** @typedef {{ path: string, test: import("./plan.cjs").PlannedTest }} Body */
/** @typedef {"passed" | "failed" | "skipped" | "expected-failure"} Outcome */
/**
 * @typedef {object} Case
 * @property {string} id
 * @property {string | undefined} path
 * @property {string[]} titles
 * @property {Case | undefined} parent The test of which this is a subtest.
 * @property {Body | undefined} guess The function whose title fits.
 * @property {Body | undefined} body The function that was entered.
 * @property {boolean} isOpen
 * @property {boolean} isBetweenHooks Its function has ended, and no hook of it is running.
 * @property {boolean} isPartlySkipped
 * @property {Set<number>} hits
 * @property {Map<number, string>} failures
 * @property {Map<number, { sign: string, class?: string }>} sightings
 * @property {Map<number, unknown>} promises
 */

/** @type {Map<object, Case>} By the runner's own object for the test. */
const open = new Map();
/** @type {WeakMap<object, string>} A retry has the id of the first try, and so replaces it. */
const ids = new WeakMap();
let count = 0;

/** @type {(test: import("./plan.cjs").PlannedTest, title: string) => boolean} */
function hasTitle({ title: parts }, title) {
  let from = 0;
  const isNext = (/** @type {string} */ part) => {
    const at = title.indexOf(part, from);
    from = at + part.length;
    return at >= 0;
  };
  return parts.length === 1
    ? parts[0] === title
    : title.startsWith(parts[0]) && parts.every(isNext);
}

/** @type {WeakMap<object, Map<string, import("./plan.cjs").PlannedTest>>} */
const testsByName = new WeakMap();

/** @type {(file: unknown, titles: string[]) => Body | undefined} */
function guessBody(file, titles) {
  const planned = plannedFile(file);
  if (!planned) {
    return undefined;
  }
  const byName = testsByName.get(planned) ?? new Map(planned.tests.map((it) => [it.name, it]));
  testsByName.set(planned, byName);
  const fits = (/** @type {import("./plan.cjs").PlannedTest} */ it) =>
    it.title.join("") !== "" && hasTitle(it, titles.at(-1) ?? "");
  const test = byName.get(titles.join(" > ")) ?? planned.tests.find(fits);
  return test && { path: planned.path, test };
}

/** @type {(own: Case, body: Body | undefined) => object} */
function startRecord({ id, path, titles }, body) {
  // One function may declare tests for several files.
  const file = path ?? body?.path;
  const test = `${file ?? ""}::${body ? body.test.name : titles.join(" > ")}`;
  const hints = body ? [{ path: body.path, index: body.test.index }] : [];
  return { type: "start", case: id, test, body: !body && path ? [{ path }] : hints };
}

/** @type {(test: object, file: unknown, titles: string[], parent?: object) => Case} */
function begin(test, file, titles, parent) {
  /** @type {Case} */
  const own = open.get(test) ?? {
    id: ids.get(test) ?? `${processName}-${(count += 1)}`,
    path: pathInProject(file),
    titles,
    parent: parent && open.get(parent),
    guess: guessBody(file, titles),
    body: undefined,
    isOpen: true,
    isBetweenHooks: false,
    isPartlySkipped: false,
    hits: new Set(),
    failures: new Map(),
    sightings: new Map(),
    promises: new Map(),
  };
  if (!open.has(test) && !own.guess?.test.silenced) {
    write(startRecord(own, undefined));
  }
  ids.set(test, own.id);
  open.set(test, own);
  return own;
}

/** @type {(test: object, outcome: Outcome, message?: unknown) => void} */
function end(test, outcome, message) {
  const own = open.get(test);
  if (!own) {
    return;
  }
  open.delete(test);
  own.isOpen = false;
  if (own.parent && outcome !== "passed") {
    own.parent.isPartlySkipped = true;
  }
  if (outcome === "skipped" && !own.body && own.guess?.test.silenced) {
    return;
  }
  const text = typeof message === "string" ? plainText(message) : undefined;
  // A test that waits in vain may be waiting at any statement that it has begun.
  if (own.failures.size === 0 && /timed? ?out|still pending/i.test(text ?? "")) {
    own.hits.forEach((at) => own.failures.set(at, ""));
  }
  own.promises.forEach((promise, at) => own.sightings.set(at, { sign: signOfPromise(promise) }));
  const about = { case: own.id };
  write(
    startRecord(own, own.body ?? (outcome === "passed" ? undefined : own.guess)),
    ...[...own.failures].map(([at, message]) => ({ type: "failure", ...about, at, message })),
    ...[...own.sightings].map(([at, seen]) => ({ type: "sighting", ...about, at, ...seen })),
    {
      type: "end",
      ...about,
      outcome,
      message: text,
      hits: [...own.hits],
      partly_skipped: own.isPartlySkipped,
    },
  );
}

/** The open cases, except for those that wait for a subtest. */
function running() {
  const all = [...open.values()];
  const parents = new Set(all.map((it) => it.parent));
  return all.length < 2 ? all : all.filter((it) => !parents.has(it));
}

module.exports = { begin, end, hasTitle, open, running };
