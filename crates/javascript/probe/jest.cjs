// Jest: the probed text goes to its transformers, and jest-circus says when tests start and end.
"use strict";

const { begin, end, open } = require("./cases.cjs");
const { substituteNextRead } = require("./loaders.cjs");
const { markAsInATest, plannedFile, probedText } = require("./plan.cjs");
const { expose, runner } = require("./recorder.cjs");

/**
 * Jest's cache is keyed by the text, so plain and probed files never stand in for each other.
 * @param {NodeJS.Module} module `@jest/transform`
 */
function watchTransformer(module) {
  const original = module.exports;
  /** @type {(config: unknown, texts?: Map<string, string>) => Promise<unknown>} */
  const createScriptTransformer = async (config, texts) => {
    const transformer = await original.createScriptTransformer(config, texts);
    for (const name of ["transform", "transformAsync"]) {
      const transform = transformer[name].bind(transformer);
      /** @type {(filename: string, settings: any, text?: string) => unknown} */
      transformer[name] = (filename, settings, text) => {
        const probed = text && probedText(plannedFile(filename), text, settings.collectCoverage);
        if (!probed) {
          return transform(filename, settings, text);
        }
        // ts-jest may take the text from Jest's cache of files, or from the disk.
        const endSubstitution = substituteNextRead(filename, (_, source) =>
          typeof source === "string" ? probed : Buffer.from(probed),
        );
        const restore = () => {
          texts?.set(filename, text);
          endSubstitution();
        };
        texts?.set(filename, probed);
        if (name === "transformAsync") {
          return transform(filename, settings, probed).finally(restore);
        }
        try {
          return transform(filename, settings, probed);
        } finally {
          restore();
        }
      };
    }
    return transformer;
  };
  module.exports = { ...original, __esModule: true, createScriptTransformer };
}

/** @type {(module: NodeJS.Module, probe: import("./recorder.cjs").Probe) => void} */
function watchRunner(module, probe) {
  const runFile = module.exports.default ?? module.exports;
  /** @type {(...all: any[]) => unknown} */
  const watched = (...all) => {
    const [, , environment, , file] = all;
    const handle = environment.handleTestEvent?.bind(environment);
    expose(environment.global, probe);
    markAsInATest(environment.global.process.env);
    markAsInATest(process.env);
    /** @type {(event: any, state: any) => unknown} */
    environment.handleTestEvent = (event, state) => {
      onEvent(event, state, file);
      return handle?.(event, state);
    };
    return runFile(...all);
  };
  module.exports = module.exports.default
    ? { ...module.exports, __esModule: true, default: watched }
    : watched;
}

/** @type {(block: any) => string[]} */
function titlesOf(block) {
  return block.parent ? [...titlesOf(block.parent), block.name] : [];
}

/** @type {(event: any, state: any, file: string) => void} */
function onEvent({ name, test }, state, file) {
  if (name === "run_start") {
    watchConcurrentTests(state.rootDescribeBlock, file);
  } else if (name === "test_start") {
    begin(test, file, titlesOf(test));
  } else if (name === "test_skip" || name === "test_todo") {
    end(test, "skipped");
  } else if (name === "test_done") {
    const error = [test.errors[0]].flat()[0];
    const outcome =
      test.errors.length > 0 ? "failed" : test.failing ? "expected-failure" : "passed";
    end(test, outcome, error?.message ?? error);
  }
}

/**
 * Jest 29 calls such a test long before it sends the test's first event.
 * @type {(block: any, file: string) => void}
 */
function watchConcurrentTests(block, file) {
  for (const test of block.children) {
    const { children, concurrent, fn } = test;
    if (children) {
      watchConcurrentTests(test, file);
    } else if (concurrent && fn) {
      test.fn = new Proxy(fn, {
        apply(body, self, values) {
          begin(test, file, titlesOf(test));
          runner.caller = () => open.get(test);
          try {
            return Reflect.apply(body, self, values);
          } finally {
            runner.caller = () => undefined;
          }
        },
      });
    }
  }
}

module.exports = { watchRunner, watchTransformer };
