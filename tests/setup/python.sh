#!/usr/bin/env bash
# The interpreters and runners that the Python tests use, each in a virtual environment of its own.
set -euo pipefail
root=$GREENROT_TEST_TOOLS/python
mkdir -p "$root"

# Prints an interpreter of this version: one from PATH or pyenv, or else one from conda-forge.
interpreter() {
  local version=$1 candidate
  for candidate in "$root/cpython-$version/bin/python" "$(command -v "python$version" || true)" \
    "${PYENV_ROOT:-$HOME/.pyenv}/versions/$version".*/bin/python; do
    if "$candidate" -c 'import venv, ensurepip' 2>/dev/null; then
      echo "$candidate"
      return
    fi
  done
  if ! command -v micromamba >/dev/null; then
    echo "the tests need Python $version, or micromamba to install it" >&2
    return 1
  fi
  micromamba create --quiet --yes --prefix "$root/cpython-$version" --channel conda-forge "python=$version" >&2
  echo "$root/cpython-$version/bin/python"
}

environment() {
  local folder=$root/$1 version=$2 python
  shift 2
  [[ $(cat "$folder/installed" 2>/dev/null) != "$version $*" ]] || return 0
  python=$(interpreter "$version")
  "$python" -m venv --clear "$folder"
  "$folder/bin/python" -m pip install --quiet "$@"
  echo "$version $*" >"$folder/installed"
}

environment oldest 3.8 pytest==4.6.11 pytest-xdist==1.34.0
environment usual 3.11 pytest==8.3.5 pytest-xdist pytest-cov pytest-asyncio pytest-rerunfailures pytest-forked \
  hypothesis cloudpickle numpy tox nox uv
environment plugins 3.11 pytest inline-snapshot==0.38.0 pytest-bdd pytest-check testtools twisted
environment newest 3.15 pytest pytest-xdist
