#!/usr/bin/env bash
# Formats, lints and type-checks the Python in this repository.
set -euo pipefail
cd "$(dirname "$0")/.."

tools=${GREENROT_TEST_TOOLS:-$PWD/target/test-tools}/python/lint
if [[ ! -x $tools/bin/mypy ]]; then
  python3 -m venv "$tools"
  "$tools/bin/pip" install --quiet ruff==0.17.8 mypy==2.5.0 pluggy
fi
"$tools/bin/ruff" format --check
"$tools/bin/ruff" check
"$tools/bin/mypy"
