// What greenrot has prepared for each file of test code. `PlannedFile` in `lower.rs` writes it.
"use strict";

const { readFileSync } = require("node:fs");
const { isAbsolute, join, relative } = require("node:path");
const { fileURLToPath } = require("node:url");

/** @typedef {{ index: number, name: string, title: string[], silenced: boolean }} PlannedTest */
/**
 * @typedef {object} PlannedFile
 * @property {string} key
 * @property {string} path
 * @property {string} hash
 * @property {number} points
 * @property {PlannedTest[]} tests
 * @property {boolean} uses_node_test
 */
/** @typedef {{ root: string, traces: string, keys: Record<string, string>, left_out: string[] }} Index */

const { parse } = JSON;
const IN_A_TEST = "GREENROT_IN_A_JAVASCRIPT_TEST";

/** @type {Index | undefined} */
let index;
/** @type {Map<string, PlannedFile | undefined>} */
const files = new Map();

/** @param {string} name */
function read(name) {
  return readFileSync(join(__dirname, "plan", name), "utf8");
}

/** @returns {Index} */
function getIndex() {
  return (index ??= parse(read("index.json")));
}

/**
 * A cache may hold a key of an earlier run, which has no plan.
 * @param {string} key
 */
function fileWithKey(key) {
  if (!files.has(key)) {
    try {
      files.set(key, parse(read(`${key}.json`)));
    } catch {
      files.set(key, undefined);
    }
  }
  return files.get(key);
}

/**
 * The path from the project's root, unless the file is a library's or outside the project.
 * @param {unknown} file a path or a URL
 */
function pathInProject(file) {
  const name = typeof file === "string" || file instanceof URL ? String(file) : "";
  if (!/\.[cm]?[jt]sx?(\?.*)?$/.test(name)) {
    return undefined;
  }
  // Most modules are libraries', and this is asked of every one.
  if (name.includes("/node_modules/") && !getIndex().root.includes("/node_modules/")) {
    return undefined;
  }
  const path = relative(getIndex().root, name.startsWith("file:") ? fileURLToPath(name) : name);
  return /(^|[\\/])(\.\.|node_modules)[\\/]/.test(path) || isAbsolute(path)
    ? undefined
    : path.replaceAll("\\", "/");
}

/** @param {unknown} file a path or a URL */
function plannedFile(file) {
  const path = pathInProject(file);
  const key = path && getIndex().keys[path];
  return key ? fileWithKey(key) : undefined;
}

/**
 * The text with its probes, if it is still the text that greenrot read. While coverage is measured,
 * a file without tests stays as it is, because it counts towards the figures.
 * @param {PlannedFile | undefined} file
 * @param {string} text
 * @param {boolean} measuresCoverage
 */
function probedText(file, text, measuresCoverage) {
  const fits = file && (!measuresCoverage || file.tests.length > 0);
  return fits && text.replace(/^\uFEFF/, "") === read(`${file.key}.original`)
    ? read(`${file.key}.probed`)
    : undefined;
}

function mayHoldTests() {
  return process.env[IN_A_TEST] !== __dirname;
}

/** @param {NodeJS.ProcessEnv} environment what the processes that tests start will inherit */
function markAsInATest(environment) {
  environment[IN_A_TEST] = __dirname;
}

module.exports = {
  fileWithKey,
  getIndex,
  markAsInATest,
  mayHoldTests,
  pathInProject,
  plannedFile,
  probedText,
};
