#!/usr/bin/env bash
# Neovim, which is the client in the tests of the language server.
set -euo pipefail
root=$GREENROT_TEST_TOOLS/editor

if [[ ! -x $root/bin/nvim ]]; then
  micromamba create --quiet --yes --prefix "$root" --channel conda-forge nvim=0.12
fi
