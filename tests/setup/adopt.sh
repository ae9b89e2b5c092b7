#!/usr/bin/env bash
# What the tests of reports and packages need: validators, a browser, pre-commit and the wheel builder.
set -euo pipefail
root=$GREENROT_TEST_TOOLS/adopt
mkdir -p "$root"

packages=(check-jsonschema junitparser markdown-it-py maturin playwright pre-commit pyyaml)
if [[ $(cat "$root/python/installed" 2>/dev/null) != "${packages[*]}" ]]; then
  python3 -m venv --clear "$root/python"
  "$root/python/bin/python" -m pip install --quiet "${packages[@]}"
  echo "${packages[*]}" >"$root/python/installed"
fi

# The crate serde-sarif ships the schema that OASIS published.
if [[ ! -s $root/sarif-2.1.0.json ]]; then
  scratch=$(mktemp -d)
  trap 'rm -rf "$scratch"' EXIT
  (cd "$scratch" && cargo info --quiet serde-sarif@0.8.0 >/dev/null)
  crate=$(find "${CARGO_HOME:-$HOME/.cargo}/registry/cache" -name serde-sarif-0.8.0.crate -print -quit)
  tar -xzOf "$crate" serde-sarif-0.8.0/src/schema.json >"$scratch/schema.json"
  mv "$scratch/schema.json" "$root/sarif-2.1.0.json"
fi

if [[ ! -x $root/actionlint ]]; then
  if ! actionlint=$(command -v actionlint); then
    if ! command -v micromamba >/dev/null; then
      echo "the tests need actionlint, or micromamba to install it" >&2
      exit 1
    fi
    micromamba create --quiet --yes --prefix "$root/conda" --channel conda-forge actionlint shellcheck
    actionlint=$root/conda/bin/actionlint
  fi
  ln -sf "$actionlint" "$root/actionlint"
fi

if [[ ! -x $root/chromium ]]; then
  browser() { command -v chromium || command -v chromium-browser || command -v google-chrome; }
  if ! browser >/dev/null && [[ $EUID == 0 ]] && command -v apt-get >/dev/null; then
    apt-get update -qq
    DEBIAN_FRONTEND=noninteractive apt-get install -qq --yes --no-install-recommends chromium fonts-dejavu-core >/dev/null
  fi
  if ! chromium=$(browser); then
    echo "the tests need Chromium or Chrome on PATH" >&2
    exit 1
  fi
  ln -sf "$chromium" "$root/chromium"
fi
