#!/usr/bin/env python3
"""Measures how time and memory grow when one thing about a job is made ten times as large.

usage: growth.py GREENROT WORK_DIR

The jobs are `check` on one test with many empty loops, `fix --diff` on one file with many edits,
and `report` on many saved runs. Times are greenrot's own: they leave out the test command.
"""

import argparse
import shutil
import sys
from collections.abc import Callable
from pathlib import Path

from scale import python_suite, stamping, watch

HEAD = "import unittest\n\n\nclass Test(unittest.TestCase):\n"
LOOP = "        for item in self.id()[:0]:\n            self.assertTrue(item)\n"
TESTS_IN_A_RUN = 2_000


def check(greenrot: str, root: Path, tests: str) -> tuple[float, int]:
    (root / "test_it.py").write_text(HEAD + tests)
    command = [stamping(root, "python", sys.executable), "-m", "unittest", "--quiet"]
    _, end, peak = watch([greenrot, "check", "--", *command], root)
    return end - float((root / ".ended").read_text()), peak


def loops(greenrot: str, root: Path, size: int) -> tuple[float, int]:
    return check(greenrot, root, "    def test_it(self):\n" + LOOP * size)


def edits(greenrot: str, root: Path, size: int) -> tuple[float, int]:
    check(greenrot, root, "".join(f"    def test_{it}(self):\n{LOOP}" for it in range(size)))
    start, end, peak = watch([greenrot, "fix", "--wake", "--diff"], root, code=0)
    return end - start, peak


def runs(greenrot: str, root: Path, size: int) -> tuple[float, int]:
    suite = root / "suite"
    command = python_suite(suite, TESTS_IN_A_RUN)
    watch([greenrot, "check", "--save", str(root / "run.json"), "--", *command], suite)
    copies = [str(shutil.copy(root / "run.json", root / f"run-{it}.json")) for it in range(size)]
    start, end, peak = watch([greenrot, "report", *copies], suite)
    return end - start, peak


JOBS: list[tuple[Callable[[str, Path, int], tuple[float, int]], int]] = [
    (loops, 500),
    (edits, 500),
    (runs, 20),
]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("greenrot", type=Path)
    parser.add_argument("work", type=Path)
    options = parser.parse_args()
    for job, usual in JOBS:
        for size in (usual, 10 * usual):
            root = options.work.resolve() / f"{job.__name__}-{size}"
            root.mkdir(parents=True)
            seconds, peak = job(str(options.greenrot.resolve()), root, size)
            print(f"{size} {job.__name__}: {seconds:.2f} s, {peak} MB", flush=True)


if __name__ == "__main__":
    main()
