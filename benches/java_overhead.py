#!/usr/bin/env python3
"""Times `greenrot check` and JaCoCo against plain `mvn test` in a Maven project.

usage: java_overhead.py GREENROT PROJECT_DIR ROUNDS [MAVEN_ARGUMENT...]

Each round runs every command once, in a rotating order, so a change in the machine's load falls
on all of them alike. A ratio is the median of the rounds' own ratios. JaCoCo only records here:
the time for its report is not counted, and the time for greenrot's is.
"""

import resource
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

JACOCO = "org.jacoco:jacoco-maven-plugin:0.8.16:prepare-agent"


def measure(command: list[str], root: str) -> tuple[float, float]:
    """Returns the seconds on the clock, and those of processor time."""

    def processor() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    start, used = time.perf_counter(), processor()
    done = subprocess.run(command, cwd=root, capture_output=True, check=False)
    if done.returncode != 0:
        output = (done.stdout + done.stderr).decode(errors="replace")
        sys.exit(f"{command} failed:\n{output[-4000:]}")
    return time.perf_counter() - start, processor() - used


def main(greenrot: str, root: str, rounds: str, *arguments: str) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        coverage = Path(scratch) / "jacoco.exec"
        maven = ["mvn", "--batch-mode", "--quiet", *arguments]
        check = [str(Path(greenrot).resolve()), "check", "--fail-on", "never", "--"]
        commands = {
            "plain": [*maven, "test"],
            "check": [*check, *maven, "test"],
            "JaCoCo": [*maven, f"-Djacoco.destFile={coverage}", JACOCO, "test"],
        }
        for command in commands.values():
            measure(command, root)
        if not coverage.exists():
            print("this build's argLine keeps JaCoCo out, so it is not measured")
            del commands["JaCoCo"]
        names = list(commands)
        times: dict[str, list[tuple[float, float]]] = {name: [] for name in names}
        for number in range(int(rounds)):
            first = number % len(names)
            for name in names[first:] + names[:first]:
                times[name].append(measure(commands[name], root))
    for column, unit in enumerate(["clock", "processor"]):
        plain = [row[column] for row in times["plain"]]
        cells = [f"plain {statistics.median(plain):.2f} s"]
        for name in names[1:]:
            ratios = [row[column] / base for row, base in zip(times[name], plain)]
            low, median, high = statistics.quantiles(ratios, n=4)
            cells.append(f"{name} {median:.3f} (quartiles {low:.2f} to {high:.2f})")
        print(f"{unit}: {', '.join(cells)}")


if __name__ == "__main__":
    if len(sys.argv) < 4:
        sys.exit(__doc__)
    main(*sys.argv[1:])
