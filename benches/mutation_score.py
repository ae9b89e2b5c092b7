#!/usr/bin/env python3
"""Measures PIT's mutation score of the suites that `faults.py` and `evosuite.py` have written.

It takes their CSV and the folder of one table, such as `WORK/sizes`. `--prepare` only brings the
jars, so that the rest can run with no network. A suite that has a score is not run again.
"""

import argparse
import csv
import json
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from evosuite import COLUMN, RUNTIME
from faults import Fault, classpath, read_faults
from maven import jar, jars, run

TOOLS = [
    "org.pitest:pitest-command-line:1.17.4",
    "org.pitest:pitest-junit5-plugin:1.2.3",
    "org.junit.jupiter:junit-jupiter:5.9.2",
    "org.junit.platform:junit-platform-launcher:1.9.2",
]
KILLED = ("KILLED", "TIMED_OUT", "MEMORY_ERROR")


def pit(name: str, library: str, suite: Path, options: argparse.Namespace) -> list[str]:
    """How each mutant of the class ends."""
    tools, prefix = jars(options.tools, TOOLS), ""
    if suite.name == COLUMN:
        plain = [it for it in tools.split(":") if "junit" not in Path(it).name]
        runtime = [jar(options.table.parent, it) for it in RUNTIME]
        tools = ":".join(map(str, [*plain, *runtime, options.jdk8 / "lib/tools.jar"]))
        prefix = f"{options.jdk8}/bin/"
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for source in suite.rglob("*.java"):
            # EvoSuite's own class loader would hide PIT's mutants from its tests.
            text = source.read_text().replace("ClassLoader = true", "ClassLoader = false")
            (folder / source.name).write_text(text)
        entries = f"{folder}:{library}:{tools}"
        javac = [f"{prefix}javac", "-J-XX:TieredStopAtLevel=1", "-encoding", "UTF-8"]
        run(*javac, "-d", folder, "-cp", entries, *folder.glob("*.java"))
        run(
            *[f"{prefix}java", "-XX:TieredStopAtLevel=1", "-cp", entries],
            "org.pitest.mutationtest.commandline.MutationCoverageReport",
            *["--targetClasses", f"{name},{name}$*", "--targetTests", f"{name}*Test"],
            *["--mutableCodePaths", library.replace(":", ","), "--sourceDirs", folder],
            *["--reportDir", folder, "--outputFormats", "CSV", "--timeoutConst", "300"],
            # PIT adds fields to the class, so a test that counts them fails; it then kills nothing.
            *["--skipFailingTests", "true"],
            *["--jvmArgs", "-XX:TieredStopAtLevel=1,-XX:+UseSerialGC,-Xmx256m"],
        )
        with (folder / "mutations.csv").open() as lines:
            return [row[5] for row in csv.reader(lines)]


def score(fault: Fault, column: str, options: argparse.Namespace) -> float:
    suite = options.table / fault["id"] / column
    if not any(suite.rglob("*.java")):
        return 0.0
    stored = suite / "pit.json"
    if not stored.exists():
        library = classpath(options.faults.resolve().parent, fault["fixed_classpath"])
        stored.write_text(json.dumps(pit(fault["classes"], library, suite, options)))
    endings: list[str] = json.loads(stored.read_text())
    return sum(it in KILLED for it in endings) / len(endings)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("faults", type=Path)
    parser.add_argument("table", type=lambda it: Path(it).resolve())
    parser.add_argument("--columns", nargs="*", default=["Small", "Exhaustive"])
    parser.add_argument("--ids", nargs="*", help="only these faults")
    parser.add_argument("--jdk8", type=lambda it: Path(it).resolve(), help="for EvoSuite's tests")
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("--prepare", action="store_true")
    options = parser.parse_args()

    options.tools = options.table.parent / "pit"
    jars(options.tools, TOOLS)
    if options.prepare:
        return
    faults = read_faults(options.faults, options.ids)
    with ThreadPoolExecutor(options.jobs) as pool:
        runs = [
            [pool.submit(score, it, name, options) for name in options.columns] for it in faults
        ]
        rows = [[run.result() for run in row] for row in runs]
    print("| fault |", " | ".join(options.columns), "|\n" + "|---" * (len(rows[0]) + 1) + "|")
    means = [sum(column) / len(rows) for column in zip(*rows, strict=True)]
    for name, row in zip([*(it["id"] for it in faults), "mean"], [*rows, means], strict=True):
        print("|", name, "|", " | ".join(f"{it:.1%}" for it in row), "|")


if __name__ == "__main__":
    main()
