#!/usr/bin/env bash
# Compiles the Maven plug-in with all of javac's warnings as errors.
set -euo pipefail
cd "$(dirname "$0")/.."

copy=$(mktemp -d)
trap 'rm -rf "$copy"' EXIT
cp -R maven/pom.xml maven/src "$copy"
mvn --batch-mode --quiet --file "$copy/pom.xml" -Plint compile
