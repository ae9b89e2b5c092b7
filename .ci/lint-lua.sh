#!/usr/bin/env bash
# Formats and lints the script through which the tests drive Neovim.
set -euo pipefail
cd "$(dirname "$0")/../tests/editor"

tools=${GREENROT_TEST_TOOLS:-$PWD/../../target/test-tools}/lua
if [[ ! -x $tools/bin/selene ]]; then
  micromamba create --quiet --yes --prefix "$tools" --channel conda-forge stylua=2.5.2 selene=0.29.0
fi
"$tools/bin/stylua" --indent-type Spaces --indent-width 2 --column-width 100 --check client.lua
"$tools/bin/selene" --no-summary client.lua
