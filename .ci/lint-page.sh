#!/usr/bin/env bash
# Type-checks the script of the HTML report by its JSDoc comments.
set -euo pipefail
cd "$(dirname "$0")/.."

tools=${GREENROT_TEST_TOOLS:-$PWD/target/test-tools}/page-lint
if [[ ! -x $tools/node_modules/.bin/tsc ]]; then
  npm install --silent --no-save --prefix "$tools" typescript@7.1.2
fi
"$tools/node_modules/.bin/tsc" --project crates/report/src/formats/html
