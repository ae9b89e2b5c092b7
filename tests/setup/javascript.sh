#!/usr/bin/env bash
# Installs three versions of Node, and two sets of runners.
set -euo pipefail

tools=$GREENROT_TEST_TOOLS/javascript

# From 22.18 on, Node reads ES modules in another way than before, and hooks them in yet another.
for version in 20 22.19 24; do
  if [ ! -x "$tools/node$version/bin/node" ]; then
    rm -rf "$tools/node$version"
    micromamba create --yes --quiet --prefix "$tools/node$version" --channel conda-forge "nodejs=$version"
  fi
done

# The list of packages is kept beside them, so that a change to it installs them again.
runners() {
  local folder=$tools/$1
  shift
  [ "$(cat "$folder/packages" 2>/dev/null)" = "$*" ] && return
  rm -rf "$folder"
  mkdir -p "$folder"
  PATH=$tools/node24/bin:$PATH npm install --silent --no-audit --no-fund --ignore-scripts --prefix "$folder" "$@"
  echo "$*" > "$folder/packages"
}

runners older jest@29.7.0 jest-environment-jsdom@29.7.0 ts-jest@29.4.15 typescript@5.9.3 @types/jest@29.5.14 \
  vitest@3.2.7 vite@7.3.8 mocha@10.8.2 chai@4.5.0 ts-node@10.9.2 @types/node@20.19.43
runners newer jest@30.5.2 @swc/jest@0.2.39 @swc/core@1.16.32 vitest@4.1.12 vite@7.3.8 mocha@11.8.0 chai@4.5.0 \
  tsx@4.23.18 sinon@22.1.0 supertest@7.3.2 should@13.2.3 pnpm@10.34.10 yarn@1.22.22
