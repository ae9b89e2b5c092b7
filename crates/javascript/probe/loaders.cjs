// Hands the probed text to Node's two loaders and to Vite, ahead of any compiler that hooks them.
// Everything else, such as the code that rewrites an inline snapshot, reads the file as it is.
"use strict";

const fs = require("node:fs");
const { pathInProject, plannedFile, probedText } = require("./plan.cjs");

/** @type {any} Its loader's methods are not documented, and every compiler hooks them. */
const Module = require("node:module");

/**
 * @typedef {object} Listeners
 * @property {(module: NodeJS.Module) => void} loadedModule
 * @property {(file: import("./plan.cjs").PlannedFile) => void} probedFile
 */

/** Tells the probe of a file that has no plan, so that its tests are reported as unwatched. */
const ANNOUNCEMENT = '\n;globalThis.__greenrot&&globalThis.__greenrot.load("",globalThis);\n';

/** @param {Listeners} listeners */
function watchLoaders({ loadedModule, probedFile }) {
  let measuresCoverage = Boolean(process.env.NODE_V8_COVERAGE || process.env.NYC_CONFIG);

  /** @type {(file: unknown, source: string | Buffer) => string | Buffer} */
  const probed = (file, source) => {
    const planned = plannedFile(file);
    const text = planned && probedText(planned, String(source), measuresCoverage);
    if (!planned || text === undefined) {
      return source;
    }
    probedFile(planned);
    return typeof source === "string" ? text : Buffer.from(text);
  };

  let endSubstitution = () => {};
  const { load } = Module.prototype;
  /** @param {string} filename */
  Module.prototype.load = function (filename) {
    if (plannedFile(filename)) {
      endSubstitution = substituteNextRead(filename, probed);
    }
    try {
      load.call(this, filename);
    } finally {
      if (plannedFile(filename)) {
        endSubstitution();
      }
    }
    loadedModule(this);
  };

  // `import()` of a CommonJS file has read it already.
  const loadScript = Module._extensions[".js"];
  /** @type {(module: any, filename: string) => void} */
  Module._extensions[".js"] = function (module, filename) {
    if (plannedFile(filename)) {
      const compile = module._compile;
      /** @type {(text: string, ...rest: unknown[]) => unknown} */
      module._compile = (text, ...rest) => {
        endSubstitution();
        return compile.call(module, probed(filename, text), ...rest);
      };
    }
    return loadScript.call(this, module, filename);
  };

  const { readFile } = fs.promises;
  /** @type {(file: any, options?: any) => Promise<any>} */
  fs.promises.readFile = function (file, options) {
    measuresCoverage ||= file instanceof URL && file.pathname.includes("/@vitest/coverage-");
    const caller = pathInProject(file) ? (String(new Error().stack).split("\n")[2] ?? "") : "";
    const reading = readFile(file, options);
    if (caller.includes("loadAndTransform")) {
      return reading.then((source) => announced(probed(file, source), source));
    }
    return caller.includes("node:internal/modules/esm/")
      ? reading.then((it) => probed(file, it))
      : reading;
  };

  // From this version on, the loader of ES modules reads synchronously.
  if (Number.parseInt(process.versions.node, 10) >= 24) {
    Module.registerHooks({
      /** @type {(url: string, context: unknown, next: Function) => unknown} */
      load(url, context, next) {
        measuresCoverage ||= url.includes("/@vitest/coverage-");
        const result = next(url, context);
        const isOurs = result.source && result.format?.startsWith("module") && plannedFile(url);
        return isOurs ? { ...result, source: probed(url, Buffer.from(result.source)) } : result;
      },
    });
  }
}

/** @type {(text: string | Buffer, original: string | Buffer) => string | Buffer} */
function announced(text, original) {
  const declaresTests =
    text === original &&
    /(?<![.\w$])(describe|suite|it|test)(\.\w+)*\(\s*["'`[]/.test(String(text));
  return declaresTests ? text + ANNOUNCEMENT : text;
}

/**
 * Some compilers read the file themselves. Returns the function that ends the substitution.
 * @param {string} filename
 * @param {(file: unknown, source: string | Buffer) => string | Buffer} probed
 */
function substituteNextRead(filename, probed) {
  const { readFileSync } = fs;
  const restore = () => {
    if (fs.readFileSync === substitute) {
      fs.readFileSync = readFileSync;
    }
  };
  /** @type {(file: any, options?: any) => any} */
  const substitute = (file, options) => {
    if (file !== filename) {
      return readFileSync(file, options);
    }
    restore();
    return probed(file, readFileSync(file, options));
  };
  fs.readFileSync = substitute;
  return restore;
}

module.exports = { substituteNextRead, watchLoaders };
