#!/usr/bin/env python3
"""Prints which of a list of faults EvoSuite detects, for comparison with `faults.py sizes`.

It takes the same CSV and work folder, and adds the column `EvoSuite`. EvoSuite 1.0.6 is the last
release on Maven Central, and needs JDK 8. `--prepare` only brings the jars, so that the rest can
run with no network.
"""

import argparse
import json
import re
import subprocess
import time
from pathlib import Path

from faults import Fault, classpath, print_sizes, print_table, read_faults
from maven import jar

COLUMN = "EvoSuite"
EVOSUITE = "org.evosuite:evosuite-master:1.0.6"
RUNTIME = [
    "org.evosuite:evosuite-standalone-runtime:1.0.6",
    "junit:junit:4.13.2",
    "org.hamcrest:hamcrest-core:1.3",
]
# With its defaults, EvoSuite takes several times its budget after the search. Tests that its own
# check would drop fail on the fixed version here, and a late test gets every assertion.
SHORTCUTS = ["-Djunit_check=false", "-Dcoverage=false", "-Dassertion_timeout=15"]


def generate(fault: Fault, home: Path, out: Path, options: argparse.Namespace) -> None:
    out.mkdir(parents=True, exist_ok=True)
    started = time.monotonic()
    command = [options.jdk / "bin/java", "-jar", jar(options.work, EVOSUITE), "-seed", "1"]
    command += ["-class", fault["classes"], "-projectCP", classpath(home, fault["fixed_classpath"])]
    command += [f"-Dsearch_budget={options.seconds}", f"-Dtest_dir={out}", *SHORTCUTS]
    done = subprocess.run(command, cwd=out, capture_output=True, text=True, check=False)
    out.with_suffix(".log").write_text(done.stdout + done.stderr)
    after = max(0.0, time.monotonic() - started - options.seconds)
    out.with_suffix(".json").write_text(json.dumps({"classes": [{"finish_seconds": after}]}))


def failures(fault: Fault, version: str, out: Path, options: argparse.Namespace) -> set[str]:
    """The tests that fail on one version, apart from those that do not link."""
    runtime = [str(jar(options.work, it)) for it in RUNTIME]
    tools = options.jdk / "lib/tools.jar"
    entries = ":".join([str(out / "classes"), version, *runtime, str(tools)])
    command = [options.jdk / "bin/java", "-cp", entries, "org.junit.runner.JUnitCore"]
    command.append(fault["classes"] + "_ESTest")
    done = subprocess.run(command, cwd=out, capture_output=True, text=True, check=False)
    found = re.findall(r"^\d+\) (test\d+)\(.*\n(.*)", done.stdout, re.MULTILINE)
    unlinked = "NoSuchMethodError|NoSuchFieldError|NoClassDefFoundError|IllegalAccessError"
    return {name for name, message in found if not re.search(unlinked, message)}


def compiles(version: str, out: Path, options: argparse.Namespace) -> bool:
    """Compiles the suite, and first removes each test that javac rejects."""
    (out / "classes").mkdir(exist_ok=True)
    entries = ":".join([version, *(str(jar(options.work, it)) for it in RUNTIME)])
    javac = [options.jdk / "bin/javac", "-encoding", "UTF-8", "-cp", entries, "-d", out / "classes"]
    while True:
        command = [*javac, *out.rglob("*.java")]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        error = re.search(r"^(.*_ESTest\.java):(\d+): error", done.stderr, re.MULTILINE)
        if not error:
            return done.returncode == 0
        lines, at = Path(error[1]).read_text().splitlines(keepends=True), int(error[2])
        start = max(it for it in range(at) if lines[it].startswith("  @Test"))
        end = lines.index("  }\n", at)
        Path(error[1]).write_text("".join(lines[:start] + lines[end + 1 :]))


def detects(fault: Fault, home: Path, out: Path, options: argparse.Namespace) -> bool:
    fixed, faulty = (classpath(home, fault[f"{it}_classpath"]) for it in ("fixed", "faulty"))
    if not compiles(fixed, out, options):
        return False
    found = failures(fault, faulty, out, options)
    for _ in range(2):
        found = found and found & failures(fault, faulty, out, options)
    return bool(found and found - failures(fault, fixed, out, options))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("faults", type=Path)
    parser.add_argument("work", type=lambda it: Path(it).resolve())
    parser.add_argument("--jdk", type=lambda it: Path(it).resolve(), required=True)
    parser.add_argument("--seconds", type=int, default=60)
    parser.add_argument("--prepare", action="store_true")
    options = parser.parse_args()

    for artifact in [EVOSUITE, *RUNTIME]:
        jar(options.work, artifact)
    if options.prepare:
        return
    home, rows = options.faults.resolve().parent, {}
    for fault in read_faults(options.faults):
        out = options.work / "sizes" / fault["id"] / COLUMN
        if not out.with_suffix(".json").exists():
            generate(fault, home, out, options)
        stored = out / "detected.json"
        if not stored.exists():
            stored.write_text(json.dumps(detects(fault, home, out, options)))
        rows[fault["id"]] = [json.loads(stored.read_text())]
    print_table([COLUMN], rows)
    print_sizes(options.work / "sizes", list(rows), COLUMN)


if __name__ == "__main__":
    main()
