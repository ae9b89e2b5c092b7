#!/usr/bin/env python3
"""Measures judging and reporting on generated suites, each ten times the size of the last.

usage: scale.py GREENROT WORK_DIR [--java JUNIT4_CLASS_PATH] [--tests N ...]

A file has ten tests, each with three assertions, a loop and a helper call. One test in a hundred
is rotten. The suites really run, under unittest or JUnit 4. "After the tests" is the time from the
end of the test command to the end of `check`. Memory is the peak of greenrot's own process, which
it reads from /proc.
"""

import argparse
import os
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

TESTS_IN_A_FILE = 10
FILES_IN_A_FOLDER = 100
ROTTEN_ONE_IN = 100

PYTHON_FILE = """import unittest


class Test{file}(unittest.TestCase):
    def check(self, total):
        self.assertGreaterEqual(total, 0)
{tests}"""
PYTHON_TEST = """
    def test_total_{test}(self):
        prices = list(range({size}))
        self.assertEqual(len(prices), {size})
        for price in prices:
            self.assertLess(price, {size})
        self.check(sum(prices))
        self.assertNotIn(-1, prices)
"""
JAVA_FILE = """package part{folder};

import static org.junit.Assert.*;

public class Test{file} {{
  private void check(int total) {{
    assertTrue(total >= 0);
  }}
{tests}}}
"""
JAVA_TEST = """
  @org.junit.Test
  public void total{test}() {{
    int[] prices = new int[{size}];
    assertEquals({size}, prices.length);
    for (int price : prices) {{
      assertTrue(price < {size});
    }}
    check(java.util.Arrays.stream(prices).sum());
    assertNotNull(prices.clone());
  }}
"""
JAVA_RUNNER = """public class All {
  public static void main(String[] arguments) throws Exception {
    for (int file = 0; file < Integer.parseInt(arguments[0]); file++) {
      Class<?> tests = Class.forName("part" + file / PER_FOLDER + ".Test" + file);
      if (!org.junit.runner.JUnitCore.runClasses(tests).wasSuccessful()) System.exit(1);
    }
  }
}
""".replace("PER_FOLDER", str(FILES_IN_A_FOLDER))


def write_suite(tests: int, file_text: str, test_text: str, path: Callable[[int], Path]) -> None:
    for file in range(tests // TESTS_IN_A_FILE):
        numbers = range(file * TESTS_IN_A_FILE, (file + 1) * TESTS_IN_A_FILE)
        bodies = [test_text.format(test=it, size=3 if it % ROTTEN_ONE_IN else 0) for it in numbers]
        folder = file // FILES_IN_A_FOLDER
        path(file).parent.mkdir(parents=True, exist_ok=True)
        path(file).write_text(file_text.format(file=file, folder=folder, tests="".join(bodies)))


def python_suite(root: Path, tests: int) -> list[str]:
    def path(file: int) -> Path:
        return root / f"tests/part{file // FILES_IN_A_FOLDER}/test_{file}.py"

    if not root.exists():
        write_suite(tests, PYTHON_FILE, PYTHON_TEST, path)
        for folder in [root / "tests", *(root / "tests").iterdir()]:
            (folder / "__init__.py").touch()
    return [stamping(root, "python", sys.executable), "-m", "unittest", "--quiet"]


def java_suite(root: Path, tests: int, junit: str) -> list[str]:
    def path(file: int) -> Path:
        return root / f"src/test/java/part{file // FILES_IN_A_FOLDER}/Test{file}.java"

    if not root.exists():
        write_suite(tests, JAVA_FILE, JAVA_TEST, path)
        (root / "All.java").write_text(JAVA_RUNNER)
        (root / ".sources").write_text("\n".join(map(str, root.rglob("*.java"))))
        javac = ["javac", "-cp", junit, "-d", ".classes", "@.sources"]
        subprocess.run(javac, cwd=root, check=True)
    arguments = ["-cp", os.pathsep.join([".classes", junit]), "All", str(tests // TESTS_IN_A_FILE)]
    return [stamping(root, "java", "java"), *arguments]


def stamping(root: Path, name: str, program: str) -> str:
    """A stand-in for the program that notes when it has ended."""
    script = root / ".bin" / name
    script.parent.mkdir(exist_ok=True)
    script.write_text(f'#!/bin/sh\n"{program}" "$@" && date +%s.%N > .ended\n')
    script.chmod(0o755)
    return str(script)


def watch(command: list[str], root: Path, code: int = 1) -> tuple[float, float, int]:
    """Returns when the process began and ended, and its peak in megabytes."""
    start, peak = time.time(), 0
    with (root / ".output").open("w") as out:
        process = subprocess.Popen(command, cwd=root, stdout=out, stderr=out)
        while process.poll() is None:
            for line in Path(f"/proc/{process.pid}/status").read_text().splitlines():
                if line.startswith("VmHWM:"):
                    peak = int(line.split()[1]) * 1024 // 10**6
            time.sleep(0.005)
    if process.returncode != code:
        sys.exit(f"{command} did not exit with {code}:\n{(root / '.output').read_text()[-2000:]}")
    return start, time.time(), peak


def measure(greenrot: str, root: Path, command: list[str]) -> str:
    _, end, peak = watch([greenrot, "check", "--", *command], root)
    cells = [f"after the tests {end - float((root / '.ended').read_text()):.2f} s, {peak} MB"]
    for form in ["terminal", "json", "html"]:
        runs = [watch([greenrot, "report", "--format", form], root) for _ in range(3)]
        seconds, peak = sorted((end - start, peak) for start, end, peak in runs)[1]
        cells.append(f"{form} report {seconds:.2f} s, {peak} MB")
    return "; ".join(cells)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("greenrot", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--java", metavar="JUNIT4_CLASS_PATH")
    parser.add_argument("--tests", type=int, nargs="+", default=[10_000, 100_000])
    options = parser.parse_args()
    for tests in options.tests:
        root = options.work.resolve() / f"{'java' if options.java else 'python'}-{tests}"
        suite = java_suite(root, tests, options.java) if options.java else python_suite(root, tests)
        print(f"{root.name}: {measure(str(options.greenrot.resolve()), root, suite)}", flush=True)


if __name__ == "__main__":
    main()
