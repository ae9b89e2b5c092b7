#!/usr/bin/env bash
# The steps of action.yml. It keeps to bash 3.2, which is what macOS has.
set -euo pipefail
home=$RUNNER_TEMP/greenrot-install

# A greenrot on PATH is used as it is. Otherwise the build is cached by the sources' checksum,
# and by the runner's image, whose C library it links to.
locate() {
  command -v greenrot >/dev/null && return
  cd "$GITHUB_ACTION_PATH"
  local sum
  sum=$(find Cargo.* src crates docs/kinds -type f -exec cksum {} + | sort | git hash-object --stdin)
  echo "key=$sum${ImageOS:+-$ImageOS}" >>"$GITHUB_OUTPUT"
}

install() {
  if [[ ! -d $home/bin ]]; then
    cargo install --locked --path "$GITHUB_ACTION_PATH" --root "$home" --target-dir "$RUNNER_TEMP/greenrot-target"
  fi
  echo "$home/bin" >>"$GITHUB_PATH"
}

# Runs the tests, and leaves the run in $1. Findings are not its business.
record() {
  local arguments=(check --save "$1" --fail-on never --no-baseline --output "$RUNNER_TEMP/greenrot.txt") word
  case $INPUT_SINCE in
    '' | false) ;;
    # Only a pull request has a base. Any other event checks every test.
    true) [[ -z ${GITHUB_BASE_REF:-} ]] || arguments+=("--since=origin/$GITHUB_BASE_REF") ;;
    *) arguments+=("--since=$INPUT_SINCE") ;;
  esac
  arguments+=(--)
  if [[ -n $INPUT_COMMAND ]]; then
    xargs printf '%s\0' <<<"$INPUT_COMMAND" >"$RUNNER_TEMP/greenrot-command" || return 2
    while IFS= read -r -d '' word; do
      arguments+=("$word")
    done <"$RUNNER_TEMP/greenrot-command"
  fi
  greenrot "${arguments[@]}"
}

# A report beside the one that decides. A failed test command (3) does not stop it.
also() {
  greenrot "$@" --fail-on never 2>"$RUNNER_TEMP/greenrot.log" || [[ $? == 3 ]] || {
    cat "$RUNNER_TEMP/greenrot.log" >&2
    return 2
  }
}

# Tries each of them, as greenrot removes an earlier report that it cannot bring up to date.
write_files() {
  local code=0
  [[ -z $INPUT_HTML ]] || also "$@" --format html "--output=$INPUT_HTML" || code=2
  [[ -z $INPUT_SARIF ]] || also "$@" --format sarif "--output=$INPUT_SARIF" || code=2
  return $code
}

run() {
  if [[ -n $INPUT_RUNS && -n $INPUT_SAVE$INPUT_COMMAND ]]; then
    echo "::error::greenrot: 'runs' judges saved runs, and cannot go with 'save' or 'command'"
    return 2
  fi
  if [[ -n $INPUT_SAVE ]]; then
    mkdir -p -- "$(dirname -- "$INPUT_SAVE")"
    record "$INPUT_SAVE"
    return
  fi

  local report=(report) pattern path
  if [[ -n $INPUT_RUNS ]]; then
    while read -r pattern; do
      # A pattern that matches nothing stays as it is, for greenrot to refuse.
      local IFS=$'\n'
      for path in $pattern; do
        report+=("$path")
      done
    done <<<"$INPUT_RUNS"
  else
    path=$RUNNER_TEMP/greenrot-run.json
    report+=("$path")
    record "$path" || [[ $? == 3 ]] || {
      rm -f "$path"
      write_files "${report[@]}" 2>/dev/null || true
      return 2
    }
  fi
  [[ -z $INPUT_BASELINE ]] || report+=("--baseline=$INPUT_BASELINE")

  write_files "${report[@]}"
  also "${report[@]}" --format markdown >>"$GITHUB_STEP_SUMMARY"
  [[ -z $INPUT_FAIL_ON ]] || report+=("--fail-on=$INPUT_FAIL_ON")
  greenrot "${report[@]}" --format github
}

"$1"
