#!/usr/bin/env python3
"""Prints which searches of `greenrot generate` detect each of a list of faults.

`greenrot trial --faults` gives such tables too, but starts several times as many JVMs. Here a suite
is not rerun before its trial, and the suites of one fault share a trial. Suites and results are
kept in the work folder, and are not made again.

The CSV needs `id`, `classes`, `fixed_classpath` and `faulty_classpath`. The table `seeded` also
needs `faulty_tests`. The table `against` needs `checkout`, a git work tree with the fixed sources,
their folder in it as `sources`, and `faulty_commit`. Paths are relative to the CSV.
"""

import argparse
import csv
import json
import os
import re
import shutil
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from statistics import median

ROOT = Path(__file__).resolve().parent.parent
# The configurations of Gay's study of EvoSuite on Gson.
CONFIGURATIONS = {
    "BC": "branch",
    "DBC": "direct-branch",
    "EC": "exception",
    "LC": "line",
    "MC": "method",
    "MNEC": "method-no-exception",
    "OC": "output",
    "WMC": "weak-mutation",
    "All": "branch,direct-branch,exception,line,method,method-no-exception,output,weak-mutation",
    "BE": "branch,exception",
    "BEM": "branch,exception,method",
}
TABLES = {
    "sizes": {"Small": "--seed 1", "Exhaustive": "--seed 1 --exhaustive"},
    "default": {f"Seed{n}": f"--seed {n} --exhaustive" for n in (1, 2, 3)},
    "seeded": {
        f"Seed{n}": f"--seed {n} --exhaustive --seed-from {{faulty_tests}}" for n in (1, 2, 3)
    },
    "against": {"Seed1": "--seed 1 --against {faulty_commit} --sources {sources}"},
    "configurations": {
        name: f"--seed 1 --budget 2s --exhaustive --criteria {criteria}"
        for name, criteria in CONFIGURATIONS.items()
    },
}
Fault = dict[str, str]


def read_faults(file: Path, ids: list[str] | None = None) -> list[Fault]:
    with file.open() as lines:
        return [it for it in csv.DictReader(lines) if not ids or it["id"] in ids]


def classpath(home: Path, entries: str) -> str:
    return os.pathsep.join(str(home / entry) for entry in entries.split(os.pathsep))


@dataclass
class Experiment:
    greenrot: Path
    # The CSV's folder.
    home: Path
    work: Path
    columns: dict[str, str]
    # Options for every search.
    options: list[str]

    def run(self, folder: Path, *words: object) -> str:
        command = [str(word) for word in (self.greenrot, *words, "--format", "json")]
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
        if done.returncode != 0 and "no test was written" not in done.stderr:
            raise SystemExit(f"{' '.join(command)}\n{done.stderr}")
        return done.stdout

    def generate(self, fault: Fault, column: str) -> None:
        """Writes the suites under names that hold the column's."""
        out = self.work / fault["id"] / column
        if out.with_suffix(".json").exists():
            return
        words = [word.format(**fault) for word in self.columns[column].split()]
        folder = self.home / fault["checkout"] if "--against" in words else self.home
        words += ["--classpath", classpath(self.home, fault["fixed_classpath"]), "--out", str(out)]
        words += ["--workers", "1", "--force", *self.options]
        report = self.run(folder, "generate", *fault["classes"].split(), *words)
        for written in filter(None, (suite["file"] for suite in json.loads(report)["classes"])):
            file = folder / written
            renamed = re.sub("(Generated|Change)Test$", f"_{column}_Test", file.stem)
            file.with_stem(renamed).write_text(file.read_text().replace(file.stem, renamed))
            file.unlink()
        out.parent.mkdir(parents=True, exist_ok=True)
        out.with_suffix(".json").write_text(report)

    def detections(self, fault: Fault) -> list[bool]:
        folder = self.work / fault["id"]
        stored = folder / "trial.json"
        if not stored.exists():
            with tempfile.TemporaryDirectory() as suites:
                files = [it for name in self.columns for it in (folder / name).rglob("*.java")]
                if not files:
                    return [False] * len(self.columns)
                for file in files:
                    shutil.copy(file, suites)
                fixed, faulty = fault["fixed_classpath"], fault["faulty_classpath"]
                words = ["--tests", suites, "--fixed", fixed, "--faulty", faulty]
                stored.write_text(self.run(self.home, "trial", *words))
        tests = json.loads(stored.read_text())["tests"]
        ids = " ".join(test["id"] for test in tests if test["verdict"] == "detects")
        return [f"_{column}_Test#" in ids for column in self.columns]


def statements_per_test(source: str) -> list[int]:
    """Counts the semicolons that end a line, between each `@Test` and the end of its method."""
    bodies = re.finditer(r"^( +)@Test(.*?)^\1}", source, re.MULTILINE | re.DOTALL)
    return [len(re.findall(r";$", body[2], re.MULTILINE)) for body in bodies]


def print_sizes(work: Path, ids: list[str], column: str) -> None:
    files = [file for id in ids for file in (work / id / column).rglob("*Test.java")]
    sources = [file.read_text() for file in files]
    tests = [len(statements_per_test(source)) for source in sources]
    lines = [source.count("\n") for source in sources]
    statements = [count for source in sources for count in statements_per_test(source)]
    reports = [json.loads((work / id / f"{column}.json").read_text()) for id in ids]
    after = [suite["finish_seconds"] for report in reports for suite in report["classes"]]
    figures = {"tests": tests, "lines": lines, "statements": statements, "seconds after": after}
    shown = (f"{name} {median(all):.0f}, at most {max(all):.0f}" for name, all in figures.items())
    print(f"{column}, medians:", "; ".join(shown))


def print_table(columns: list[str], rows: dict[str, list[bool]]) -> None:
    print("| fault |", " | ".join(columns), "|\n" + "|---" * (len(columns) + 1) + "|")
    for name, row in rows.items():
        print("|", name, "|", " | ".join("yes" if it else "-" for it in row), "|")
    averages = (f"{sum(it) / len(rows):.0%}" for it in zip(*rows.values(), strict=True))
    print("| average |", " | ".join(averages), "|")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", choices=TABLES)
    parser.add_argument("faults", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--greenrot", type=Path, default=ROOT / "target/release/greenrot")
    parser.add_argument("--ids", nargs="*", help="only these faults")
    parser.add_argument("--columns", nargs="*", help="only these columns")
    parser.add_argument("--jobs", type=int, default=1, help="searches at once")
    parser.add_argument("--options", default="--runs 0", help="for every search")
    options = parser.parse_args()

    faults = read_faults(options.faults, options.ids)
    columns = TABLES[options.table]
    columns = {name: columns[name] for name in options.columns or columns}
    home, work = options.faults.resolve().parent, options.work.resolve() / options.table
    experiment = Experiment(
        options.greenrot.resolve(), home, work, columns, options.options.split()
    )
    with ThreadPoolExecutor(options.jobs) as pool:
        searches = [pool.submit(experiment.generate, it, name) for it in faults for name in columns]
        for search in searches:
            search.result()
    # One at a time, as a test that is kept waiting may be taken for one that has timed out.
    print_table(list(columns), {fault["id"]: experiment.detections(fault) for fault in faults})
    for column in columns:
        print_sizes(work, [fault["id"] for fault in faults], column)


if __name__ == "__main__":
    main()
