#!/usr/bin/env bash
# Compiles the Java agent with all of javac's warnings as errors.
set -euo pipefail
cd "$(dirname "$0")/.."

output=$(mktemp -d)
trap 'rm -rf "$output"' EXIT
mvn --batch-mode --quiet --file crates/java/agent/pom.xml -Plint -Dagent.output="$output" compile
