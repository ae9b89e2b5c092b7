// Hands the probed text to Node's two loaders and to Vite, ahead of any compiler that hooks them.
// Everything else, such as the code that rewrites an inline snapshot, reads the file as it is.
"use strict";

const fs = require("node:fs");
const { pathToFileURL } = require("node:url");
const { pathInProject, plannedFile, probedText } = require("./plan.cjs");

/** @type {any} Its loader's methods are not documented, and every compiler hooks them. */
const Module = require("node:module");

/**
 * @typedef {object} Listeners
 * @property {(module: NodeJS.Module) => void} loadedModule
 * @property {(file: import("./plan.cjs").PlannedFile) => void} probedFile
 */

const ES_LOADER = "node:internal/modules/";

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

  /** @type {(file: unknown) => string} The frame that reads a file of the project. */
  const readerOf = (file) => {
    measuresCoverage ||= file instanceof URL && file.pathname.includes("/@vitest/coverage-");
    return pathInProject(file) ? (String(new Error().stack).split("\n")[3] ?? "") : "";
  };

  const { readFile } = fs.promises;
  /** @type {(file: any, options?: any) => Promise<any>} */
  fs.promises.readFile = function (file, options) {
    const [reader, reading] = [readerOf(file), readFile(file, options)];
    if (reader.includes("loadAndTransform")) {
      return reading.then((source) => announced(probed(file, source), source));
    }
    return reader.includes(ES_LOADER) ? reading.then((source) => probed(file, source)) : reading;
  };

  // Newer versions of Node read an ES module synchronously. Their own hooks for that cannot be used,
  // because in many of these versions they break a loader such as tsx.
  if (Module.registerHooks) {
    const { readFileSync } = fs;
    /** @type {(file: any, options?: any) => any} */
    const read = (file, options) => {
      const source = readFileSync(file, options);
      return file instanceof URL && readerOf(file).includes(ES_LOADER)
        ? probed(file, source)
        : source;
    };
    fs.readFileSync = read;

    // In the thread that such a loader starts, Node has taken its `readFileSync` before any preload.
    const { register } = Module;
    /** @param {unknown[]} options */
    Module.register = (...options) => {
      Module.register = register;
      register(pathToFileURL(require.resolve("./hooks.cjs")));
      return register(...options);
    };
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
