// Writes this process's trace file, which `docs/trace-format.md` describes.
"use strict";

// Tests replace these, so they are taken before any test runs.
const { openSync, writeSync } = require("node:fs");
const { join } = require("node:path");
const { stripVTControlCharacters } = require("node:util");
const { getIndex } = require("./plan.cjs");
const { stringify } = JSON;

/** Threads share a process id, and a later process may get the id of an earlier one. */
const processName = `${process.pid}-${Math.random().toString(36).slice(2)}`;

/** @type {number | undefined} */
let descriptor;
/** @type {Map<string, number>} */
const bases = new Map();
let nextBase = 0;
let isBroken = false;

/** @param {object[]} records */
function write(...records) {
  try {
    if (descriptor === undefined) {
      descriptor = openSync(join(getIndex().traces, `node-${processName}.jsonl`), "a");
      records.unshift({ type: "process", format: 1 });
    }
    // `writeFileSync` would call the `fs.writeSync` that a test has put in place.
    const bytes = Buffer.from(records.map((record) => `${stringify(record)}\n`).join(""));
    isBroken ||= writeSync(descriptor, bytes) < bytes.length;
  } catch {
    // A full disk must not fail a test. greenrot reports the trace as cut off.
    isBroken = true;
  }
}

/**
 * The number that is added to the file's points. The first call says that the file is watched.
 * @param {import("./plan.cjs").PlannedFile} file
 */
function baseOf({ key, path, hash, points }) {
  let base = bases.get(key);
  if (base === undefined) {
    base = nextBase;
    nextBase += points;
    bases.set(key, base);
    write({ type: "file", path, hash, base });
  }
  return base;
}

/**
 * A failure's message, without its colours and no longer than a report needs.
 * @param {string} message
 */
function plainText(message) {
  return stripVTControlCharacters(message).slice(0, 2000);
}

module.exports = { baseOf, plainText, processName, write };
