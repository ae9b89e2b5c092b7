#!/usr/bin/env bash
# Unpacks GNU Smalltalk, which stands in for Pharo in the tests. Debian 11 was the last release to
# ship it, so it comes from this machine's Debian mirror through an apt state of its own.
set -euo pipefail

target=$GREENROT_TEST_TOOLS/gst
sunit=$target/usr/share/gnu-smalltalk/SUnit
[ -f "$sunit/SUnit.st" ] && exit 0

mirror=$(apt-get update --print-uris |
  sed -n "s|^'\(.*/debian\)/dists/[a-z]*/main/binary-.*|\1|p" | sed -n 1p)
if [ -z "$mirror" ]; then
  echo "$0: apt has no Debian mirror to take GNU Smalltalk from" >&2
  exit 1
fi

state=$(mktemp -d)
trap 'rm -rf "$state"' EXIT
mkdir -p "$state/lists/partial" "$state/cache/archives/partial" "$state/debs"
echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror bullseye main" \
  > "$state/sources.list"
apt=(apt-get -qq -o "Dir::State::Lists=$state/lists" -o "Dir::Cache=$state/cache"
  -o "Dir::Etc::SourceList=$state/sources.list" -o Dir::Etc::SourceParts=/dev/null
  -o Dir::State::Status=/dev/null -o "APT::Sandbox::User=$(id -un)")
"${apt[@]}" update
(cd "$state/debs" &&
  "${apt[@]}" download gnu-smalltalk gnu-smalltalk-common libgst7 libffi7 libsigsegv2 libltdl7)

rm -rf "$target"
mkdir -p "$target"
for deb in "$state"/debs/*.deb; do
  dpkg-deb --extract "$deb" "$target"
done
python3 -m zipfile --extract "$sunit.star" "$sunit"
