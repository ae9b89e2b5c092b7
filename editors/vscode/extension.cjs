// Connects VS Code to `greenrot lsp`. package.json keeps this off in untrusted workspaces.
"use strict";

const { execFile } = require("node:child_process");
const vscode = require("vscode");
const { ExecuteCommandRequest, LanguageClient } = require("vscode-languageclient/node");

const SETTING = "greenrot.path";
const LANGUAGES = [
  "python",
  "java",
  "javascript",
  "javascriptreact",
  "typescript",
  "typescriptreact",
];
const DOCUMENTS = [
  ...LANGUAGES.map((language) => ({ scheme: "file", language })),
  // VS Code has no language for Pharo.
  { scheme: "file", pattern: "**/*.st" },
];

/**
 * The latest start. Each waits for the one before it, so two servers never run at once.
 * @type {Promise<LanguageClient | undefined>}
 */
let started = Promise.resolve(undefined);

/** @param {vscode.ExtensionContext} context */
function activate(context) {
  const output = vscode.window.createOutputChannel("greenrot");
  const restart = () => (started = deactivate().then(() => start(output)));
  const running = async () => {
    const client = await started;
    // The program may have been installed since the last try.
    return client?.needsStop() ? client : restart();
  };
  context.subscriptions.push(
    output,
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration(SETTING)) restart();
    }),
    // The client registers `greenrot.checkTest` itself, because the server offers it.
    vscode.commands.registerCommand("greenrot.checkTestUnderCursor", () => checkTest(running)),
  );
  restart();
}

/** @returns {Promise<void>} */
function deactivate() {
  // `dispose` rejects if the server does not stop in time, and the client then kills it.
  return started.then((client) => client?.dispose()).catch(() => {});
}

/**
 * @param {vscode.OutputChannel} outputChannel
 * @returns {Promise<LanguageClient | undefined>}
 */
async function start(outputChannel) {
  const command = String(vscode.workspace.getConfiguration().get(SETTING) || "greenrot");
  const cwd = vscode.workspace.workspaceFolders?.[0]?.uri.fsPath;
  try {
    await tryProgram(command, cwd);
  } catch (error) {
    offerSetting(whyUnusable(command, /** @type {NodeJS.ErrnoException} */ (error)));
    return undefined;
  }
  const client = new LanguageClient(
    "greenrot",
    { command, args: ["lsp"], options: { cwd } },
    { documentSelector: DOCUMENTS, outputChannel },
  );
  // The client shows why a start failed.
  await client.start().catch(() => {});
  return client;
}

/**
 * Left to itself, the client only says that it "couldn't create connection to server".
 * @param {string} command
 * @param {string | undefined} cwd
 * @returns {Promise<void>}
 */
function tryProgram(command, cwd) {
  return new Promise((resolve, reject) => {
    execFile(command, ["lsp", "--help"], { cwd, timeout: 30_000 }, (error) =>
      error ? reject(error) : resolve(),
    );
  });
}

/**
 * @param {string} command
 * @param {NodeJS.ErrnoException} error
 */
function whyUnusable(command, error) {
  if (error.code === "ENOENT") {
    return `The program "${command}" was not found. Install greenrot, or set ${SETTING}.`;
  }
  if (typeof error.code === "string") {
    return `The program "${command}" cannot be run (${error.code}). Correct ${SETTING}.`;
  }
  return `"${command} lsp --help" failed. Upgrade greenrot, or correct ${SETTING}.`;
}

/** @param {string} problem */
async function offerSetting(problem) {
  if (await vscode.window.showErrorMessage(problem, "Open the Setting")) {
    await vscode.commands.executeCommand("workbench.action.openSettings", SETTING);
  }
}

/** @param {() => Promise<LanguageClient | undefined>} running */
async function checkTest(running) {
  const editor = vscode.window.activeTextEditor;
  if (!editor || !vscode.languages.match(DOCUMENTS, editor.document)) {
    vscode.window.showWarningMessage(
      "Put the cursor in a test in a saved Python, Java, JavaScript, TypeScript or Pharo file.",
    );
    return;
  }
  const { document } = editor;
  // The test runner reads the disk. VS Code shows why a save failed.
  if (document.isDirty && !(await document.save())) return;
  // Read after the save, since a formatter may have moved the test.
  const cursor = editor.selection.active;
  const client = await running();
  if (!client?.isRunning()) return;
  await client.sendRequest(ExecuteCommandRequest.type, {
    command: "greenrot.checkTest",
    arguments: [client.code2ProtocolConverter.asTextDocumentPositionParams(document, cursor)],
  });
}

module.exports = { activate, deactivate };
