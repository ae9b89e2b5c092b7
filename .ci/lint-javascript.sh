#!/usr/bin/env bash
# Formats, lints and type-checks the JavaScript probe, the launcher of the npm package and the
# VS Code extension.
set -euo pipefail
cd "$(dirname "$0")/.."

tools=${GREENROT_TEST_TOOLS:-$PWD/target/test-tools}/javascript/lint
if [[ ! -x $tools/node_modules/.bin/oxlint ]]; then
  npm install --silent --no-save --prefix "$tools" typescript@7.1.2 @types/node@20.19.43 prettier@3.10.3 oxlint@1.100.0
fi
sources=(crates/javascript/probe/*.cjs npm/*.cjs editors/vscode/*.cjs)
"$tools/node_modules/.bin/prettier" --print-width 100 --check "${sources[@]}"
"$tools/node_modules/.bin/oxlint" --deny-warnings "${sources[@]}"
"$tools/node_modules/.bin/tsc" --project crates/javascript/probe --typeRoots "$tools/node_modules/@types"

# The extension is checked in a copy, so that its dependencies stay out of the checkout.
extension=$tools-vscode
if ! cmp -s editors/vscode/package.json "$extension/installed.json"; then
  mkdir -p "$extension"
  cp editors/vscode/package.json "$extension"
  npm install --silent --no-package-lock --include=dev --prefix "$extension"
  cp editors/vscode/package.json "$extension/installed.json"
fi
rm -f "$extension"/*.cjs
cp editors/vscode/*.cjs editors/vscode/tsconfig.json "$extension"
"$tools/node_modules/.bin/tsc" --project "$extension" --typeRoots "$tools/node_modules/@types,$extension/node_modules/@types"
