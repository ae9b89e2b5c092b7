#!/usr/bin/env python3
"""Prints which searches of `greenrot generate` detect each of a list of faults.

`greenrot trial --faults` gives such tables too, but starts several times as many JVMs. Here a suite
is not rerun before its trial, and the suites of one fault share a trial. The CSV needs `id`,
`classes`, `fixed_classpath` and `faulty_classpath`; and `faulty_tests` for the table `seeded`.
Suites and results are kept in the work folder, and are not made again.
"""

import argparse
import csv
import json
import subprocess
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
    "default": {f"Seed{seed}": f"--seed {seed}" for seed in (1, 2, 3)},
    "seeded": {"Seed1": "--seed 1 --seed-from {faulty_tests}"},
    "configurations": {
        name: f"--seed 1 --budget 5000evals --criteria {criteria}"
        for name, criteria in CONFIGURATIONS.items()
    },
}
Fault = dict[str, str]


def greenrot(arguments: argparse.Namespace, *words: object) -> str:
    command = [str(word) for word in (arguments.greenrot.resolve(), *words, "--format", "json")]
    done = subprocess.run(
        command, cwd=arguments.faults.parent, capture_output=True, text=True, check=False
    )
    if done.returncode != 0 and "no test was written" not in done.stderr:
        raise SystemExit(done.stderr)
    return done.stdout


def generate(fault: Fault, column: str, folder: Path, arguments: argparse.Namespace) -> None:
    """Writes the suites under names that hold the column's."""
    words = [word.format(**fault) for word in TABLES[arguments.table][column].split()]
    words += ["--classpath", fault["fixed_classpath"], "--runs", "0", "--workers", "1", "--force"]
    out = folder / column
    report = greenrot(arguments, "generate", *fault["classes"].split(), *words, "--out", out)
    for written in filter(None, (suite["file"] for suite in json.loads(report)["classes"])):
        file = Path(written)
        renamed = file.stem.replace("GeneratedTest", f"_{column}_GeneratedTest")
        file.with_stem(renamed).write_text(file.read_text().replace(file.stem, renamed))
        file.unlink()
    folder.mkdir(parents=True, exist_ok=True)
    (folder / f"{column}.json").write_text(report)


def detections(fault: Fault, folder: Path, arguments: argparse.Namespace) -> list[bool]:
    stored = folder / "trial.json"
    if not stored.exists():
        versions = ["--fixed", fault["fixed_classpath"], "--faulty", fault["faulty_classpath"]]
        stored.write_text(greenrot(arguments, "trial", "--tests", folder, *versions))
    tests = json.loads(stored.read_text())["tests"]
    ids = " ".join(test["id"] for test in tests if test["verdict"] == "detects")
    return [f"_{column}_GeneratedTest#" in ids for column in TABLES[arguments.table]]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", choices=TABLES)
    parser.add_argument("faults", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--greenrot", type=Path, default=ROOT / "target/release/greenrot")
    parser.add_argument("--ids", nargs="*", help="only these faults")
    parser.add_argument("--search", metavar="COLUMN", help="only this search, and no trial")
    arguments = parser.parse_args()

    with arguments.faults.open() as lines:
        faults = [f for f in csv.DictReader(lines) if not arguments.ids or f["id"] in arguments.ids]
    columns, rows = TABLES[arguments.table], {}
    for fault in faults:
        folder = arguments.work.resolve() / arguments.table / fault["id"]
        for column in [arguments.search] if arguments.search else columns:
            if not (folder / f"{column}.json").exists():
                generate(fault, column, folder, arguments)
        if not arguments.search:
            rows[fault["id"]] = detections(fault, folder, arguments)
    if rows:
        print("| fault |", " | ".join(columns), "|\n" + "|---" * (len(columns) + 1) + "|")
        for name, row in rows.items():
            print("|", name, "|", " | ".join("yes" if it else "-" for it in row), "|")
        averages = (f"{sum(it) / len(rows):.0%}" for it in zip(*rows.values(), strict=True))
        print("| average |", " | ".join(averages), "|")


if __name__ == "__main__":
    main()
