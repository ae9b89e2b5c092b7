// Runs in the thread of Node's loader hooks, below a compiler such as tsx.
"use strict";

const { plannedFile, probedText } = require("./plan.cjs");

/** @type {(url: string, context: unknown, next: Function) => Promise<unknown>} */
exports.load = async (url, context, next) => {
  const [result, file] = [await next(url, context), plannedFile(url)];
  const measuresCoverage = Boolean(process.env.NODE_V8_COVERAGE);
  const text = file && result.source && probedText(file, String(result.source), measuresCoverage);
  return text ? { ...result, source: text } : result;
};
