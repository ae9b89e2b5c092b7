#!/usr/bin/env bash
# Installs what the Java tests run on: JDK 8, 17 and 25, Gradle, and the jars of the test libraries.
set -euo pipefail
tools=${GREENROT_TEST_TOOLS:?}/java
jars=$(cd "$(dirname "$0")/../projects/java-tools" && pwd)/pom.xml
mkdir -p "$tools"

from_conda_forge() {
  local folder=$1
  shift
  if ! command -v micromamba >/dev/null; then
    echo "the Java tests need $folder, and micromamba is not there to install it" >&2
    exit 1
  fi
  rm -rf "${tools:?}/$folder"
  micromamba create --yes --quiet --prefix "$tools/$folder" --channel conda-forge "$@"
}

# A JDK of the machine's own will do.
jdk() {
  local version=$1 home
  [ -x "$tools/jdk$version/bin/javac" ] && return
  for home in /usr/lib/jvm/* /Library/Java/JavaVirtualMachines/*/Contents/Home; do
    if [ -x "$home/bin/javac" ] && grep -Eqs "^JAVA_VERSION=\"(1\.)?${version}[.\"]" "$home/release"; then
      ln -sfn "$home" "$tools/jdk$version"
      return
    fi
  done
  from_conda_forge "conda-jdk$version" "openjdk=$version"
  home=$tools/conda-jdk$version
  [ -d "$home/lib/jvm" ] && home=$home/lib/jvm
  ln -sfn "$home" "$tools/jdk$version"
}

for version in 8 17 25; do
  jdk "$version"
done
[ -x "$tools/gradle/bin/gradle" ] || from_conda_forge gradle --no-deps gradle=9.3.1

if ! cmp -s "$jars" "$tools/jars/pom.xml"; then
  rm -rf "$tools/jars"
  mvn --batch-mode --quiet --file "$jars" -Djars="$tools/jars" validate
  cp "$jars" "$tools/jars/pom.xml"
fi
