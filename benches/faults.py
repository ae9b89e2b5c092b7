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
import subprocess
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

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
    "default": {f"Seed{n}": f"--seed {n}" for n in (1, 2, 3)},
    "seeded": {f"Seed{n}": f"--seed {n} --seed-from {{faulty_tests}}" for n in (1, 2, 3)},
    "against": {"Seed1": "--seed 1 --against {faulty_commit} --sources {sources}"},
    "configurations": {
        name: f"--seed 1 --budget 2s --criteria {criteria}"
        for name, criteria in CONFIGURATIONS.items()
    },
}
Fault = dict[str, str]


@dataclass
class Experiment:
    greenrot: Path
    # The CSV's folder.
    home: Path
    work: Path
    columns: dict[str, str]

    def run(self, folder: Path, *words: object) -> str:
        command = [str(word) for word in (self.greenrot, *words, "--format", "json")]
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
        if done.returncode != 0 and "no test was written" not in done.stderr:
            raise SystemExit(f"{' '.join(command)}\n{done.stderr}")
        return done.stdout

    def classpath(self, entries: str) -> str:
        return os.pathsep.join(str(self.home / entry) for entry in entries.split(os.pathsep))

    def generate(self, fault: Fault, column: str) -> None:
        """Writes the suites under names that hold the column's."""
        out = self.work / fault["id"] / column
        if out.with_suffix(".json").exists():
            return
        words = [word.format(**fault) for word in self.columns[column].split()]
        folder = self.home / fault["checkout"] if "--against" in words else self.home
        words += ["--classpath", self.classpath(fault["fixed_classpath"]), "--out", str(out)]
        words += ["--runs", "0", "--workers", "1", "--force"]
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
        if not any(folder.rglob("*.java")):
            return [False] * len(self.columns)
        stored = folder / "trial.json"
        if not stored.exists():
            versions = ["--fixed", fault["fixed_classpath"], "--faulty", fault["faulty_classpath"]]
            stored.write_text(self.run(self.home, "trial", "--tests", folder, *versions))
        tests = json.loads(stored.read_text())["tests"]
        ids = " ".join(test["id"] for test in tests if test["verdict"] == "detects")
        return [f"_{column}_Test#" in ids for column in self.columns]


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
    options = parser.parse_args()

    with options.faults.open() as lines:
        faults = [it for it in csv.DictReader(lines) if not options.ids or it["id"] in options.ids]
    columns = TABLES[options.table]
    columns = {name: columns[name] for name in options.columns or columns}
    home, work = options.faults.resolve().parent, options.work.resolve() / options.table
    experiment = Experiment(options.greenrot.resolve(), home, work, columns)
    with ThreadPoolExecutor(options.jobs) as pool:
        searches = [pool.submit(experiment.generate, it, name) for it in faults for name in columns]
        for search in searches:
            search.result()
    # One at a time, as a test that is kept waiting may be taken for one that has timed out.
    print_table(list(columns), {fault["id"]: experiment.detections(fault) for fault in faults})


if __name__ == "__main__":
    main()
