// Says what kind of value passes through a suspected check, without running the project's code.
// Each answer is a sign, or nothing for an ordinary value.
"use strict";

const { inspect, types } = require("node:util");

const FAILURES = /^(Jest)?Assert(ion)?Error$|^TestingLibraryElementError$/;

/** @type {Record<string, (value: any) => string | undefined>} By their names in `probes.rs`. */
const LOOKS = {
  truth: (value) => (types.isPromise(value) ? "promise" : undefined),
  predicate: (value) =>
    typeof value === "function" && !types.isProxy(value) && value.length === 0
      ? "method"
      : undefined,
  collection: (value) => (!types.isProxy(value) && Array.isArray(value) ? "collection" : undefined),
  items: (value) =>
    !types.isProxy(value) && Array.isArray(value) && value.length === 0 ? "no-items" : undefined,
  matcher: (value) =>
    value === undefined
      ? "unknown-matcher"
      : typeof value === "function"
        ? "uncalled-matcher"
        : undefined,
  result: (value) => (value === true ? "dropped" : value === false ? "dropped-false" : undefined),
  // Chai's promised assertions are objects with a `then` of their own.
  thenable: (value) =>
    types.isPromise(value) || (value && Object.hasOwn(value, "then")) ? "unawaited" : undefined,
};

/**
 * A handler would hide a rejection from the runner, so the state is read from the inspector.
 * @param {unknown} promise
 */
function signOfPromise(promise) {
  const isPending =
    types.isPromise(promise) &&
    /^\w+ \{\s*<pending>/.test(inspect(promise, { depth: 0, customInspect: false }));
  return isPending ? "unsettled" : "unawaited";
}

/**
 * Whether an assertion threw the error, and not the code that it called.
 * @type {(error: any, isOutright: boolean) => boolean}
 */
function isAFailure(error, isOutright) {
  const isAnObject = typeof error === "object" && error !== null && !types.isProxy(error);
  return (
    isAnObject &&
    (isOutright ||
      "matcherResult" in error ||
      FAILURES.test(error.name) ||
      FAILURES.test(error.constructor?.name))
  );
}

/**
 * The sign and the class of an error that a misspelt name in this file caused.
 * @type {(error: unknown, path: string) => [string | undefined, string?]}
 */
function signOfError(error, path) {
  if (
    !types.isNativeError(error) ||
    !/is not (defined|a function|a constructor)$/.test(error.message)
  ) {
    return [undefined];
  }
  const thrownAt = error.stack?.split("\n").find((line) => /^\s+at /.test(line));
  return thrownAt?.replaceAll("\\", "/").includes(`/${path}:`)
    ? ["own-error", error.name]
    : [undefined];
}

/**
 * Gives a failure of `assert(value)` the message that it has where no probe shares its line.
 * @type {(error: any, code: string) => void}
 */
function restoreQuote(error, code) {
  if (
    types.isNativeError(error) &&
    "generatedMessage" in error &&
    error.generatedMessage &&
    "operator" in error &&
    error.operator === "=="
  ) {
    const message = `The expression evaluated to a falsy value:\n\n  ${code}\n`;
    error.stack = error.stack?.replace(error.message, () => message);
    error.message = message;
  }
}

module.exports = { LOOKS, isAFailure, restoreQuote, signOfError, signOfPromise };
