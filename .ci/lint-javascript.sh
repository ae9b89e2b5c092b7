#!/usr/bin/env bash
# Formats, lints and type-checks the JavaScript probe and the launcher of the npm package.
set -euo pipefail
cd "$(dirname "$0")/.."

tools=${GREENROT_TEST_TOOLS:-$PWD/target/test-tools}/javascript/lint
if [[ ! -x $tools/node_modules/.bin/oxlint ]]; then
  npm install --silent --no-save --prefix "$tools" typescript@7.1.2 @types/node@20.19.43 prettier@3.10.3 oxlint@1.100.0
fi
sources=(crates/javascript/probe/*.cjs npm/*.cjs)
"$tools/node_modules/.bin/prettier" --print-width 100 --check "${sources[@]}"
"$tools/node_modules/.bin/oxlint" --deny-warnings "${sources[@]}"
"$tools/node_modules/.bin/tsc" --project crates/javascript/probe --typeRoots "$tools/node_modules/@types"
