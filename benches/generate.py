#!/usr/bin/env python3
"""Measures `greenrot generate` on one core: tests run a second, and JaCoCo's branch coverage.

The JUnit and JaCoCo jars are those that tests/setup/java.sh installs.
"""

import argparse
import csv
import json
import os
import subprocess
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
JARS = Path(os.environ.get("GREENROT_TEST_TOOLS", ROOT / "target/test-tools")) / "java/jars"


def run(*command: object) -> str:
    return subprocess.run(
        [str(word) for word in command], check=True, stdout=subprocess.PIPE, text=True
    ).stdout


def jacoco_branches(source: str, classpath: str, name: str, work: Path) -> tuple[int, int]:
    """The covered and the total branches of the class, with the classes inside it."""
    junit = JARS / "junit5/junit-platform-console-standalone.jar"
    classes, data, report = work / "classes", work / "jacoco.exec", work / "jacoco.csv"
    run("javac", "-d", classes, "-cp", f"{classpath}:{junit}", source)
    agent = f"-javaagent:{JARS}/jacoco/org.jacoco.agent-runtime.jar=destfile={data}"
    run(
        "java",
        agent,
        "-jar",
        junit,
        "execute",
        "-cp",
        f"{classes}:{classpath}",
        "--scan-classpath",
        classes,
    )
    tool = JARS / "jacoco/org.jacoco.cli-nodeps.jar"
    run(
        "java",
        "-jar",
        tool,
        "report",
        data,
        "--classfiles",
        classpath.split(":")[0],
        "--csv",
        report,
    )
    with report.open() as lines:
        rows = [
            row
            for row in csv.DictReader(lines)
            if f"{row['PACKAGE']}.{row['CLASS']}.".startswith(f"{name}.")
        ]
    covered = sum(int(row["BRANCH_COVERED"]) for row in rows)
    return covered, covered + sum(int(row["BRANCH_MISSED"]) for row in rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name", help="the class, such as com.google.gson.stream.JsonReader")
    parser.add_argument("classpath", help="its first entry holds the class")
    parser.add_argument("--greenrot", default=ROOT / "target/release/greenrot")
    parser.add_argument("--budget", default="60s")
    parser.add_argument("--seed", default="1")
    arguments = parser.parse_args()

    cores = os.sched_getaffinity(0)
    with tempfile.TemporaryDirectory() as folder:
        # The search, its JVM and the JVM's compiler threads all inherit the one core.
        os.sched_setaffinity(0, {min(cores)})
        options = [
            "--budget",
            arguments.budget,
            "--seed",
            arguments.seed,
            "--out",
            folder,
            "--format",
            "json",
        ]
        output = run(
            arguments.greenrot,
            "generate",
            arguments.name,
            "--classpath",
            arguments.classpath,
            *options,
        )
        load = os.getloadavg()[0]
        os.sched_setaffinity(0, cores)
        (result,) = json.loads(output)["classes"]
        covered, total = jacoco_branches(
            result["file"], arguments.classpath, arguments.name, Path(folder)
        )

    print(f"tests run a second: {result['evaluations'] / result['search_seconds']:.0f}")
    print(f"tests written:      {result['tests']}, dropped: {result['dropped']}")
    print(f"JaCoCo branches:    {covered} of {total} ({covered / total:.1%})")
    print(f"load average:       {load:.1f}")


if __name__ == "__main__":
    main()
