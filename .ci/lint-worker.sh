#!/usr/bin/env bash
# Compiles the JVM worker with all of javac's warnings as errors.
set -euo pipefail
cd "$(dirname "$0")/.."

output=$(mktemp -d)
trap 'rm -rf "$output"' EXIT
mvn --batch-mode --quiet --file crates/generate/worker/pom.xml -Plint -Dworker.output="$output" compile
