#!/usr/bin/env node
// Runs the binary that the package carries for this machine.
"use strict";

const { spawn } = require("node:child_process");
const { constants } = require("node:os");
const { join } = require("node:path");

const machine = `${process.platform}-${process.arch}`;
const binary = join(__dirname, "bin", machine, "greenrot");
const child = spawn(binary, process.argv.slice(2), { stdio: "inherit" });

// The terminal sends Ctrl-C to greenrot too, which then reports what it has seen.
process.on("SIGINT", () => {});
process.on("SIGTERM", () => child.kill("SIGTERM"));
child.on("error", (error) => {
  console.error(`greenrot: this package has no binary that runs on ${machine}: ${error.message}`);
  process.exitCode = 2;
});
child.on("exit", (code, signal) => {
  process.exitCode = signal ? 128 + constants.signals[signal] : (code ?? 2);
});
