#!/usr/bin/env python3
"""Times `greenrot check` against plain pytest on three real suites.

usage: python_overhead.py GREENROT WORK_DIR [ROUNDS] [--peers]

Each round runs every command once, so a change in the machine's load falls on all of them alike.
A ratio is the median of the rounds' own ratios. `--peers` adds coverage.py with per-test contexts,
and `check` and pytest with no bytecode cache.
"""

import os
import shutil
import statistics
import subprocess
import sys
import tarfile
import time
from pathlib import Path

REQUIREMENTS = ["pytest==8.3.5", "pytest-cov", "simplejson", "tzdata"]
SUITES = {
    "click==8.2.1": ["-k", "not test_echo_via_pager"],
    "marshmallow==3.26.1": [],
    "more-itertools==10.7.0": ["-k", "not test_primes and not test_roundtrip"],
}
ENVIRONMENT = {name: it for name, it in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}


def install(work: Path, requirement: str) -> tuple[Path, str]:
    """Returns the unpacked source distribution, and a Python that has it installed."""
    folder = work / requirement.partition("==")[0]
    python = str(folder / "venv" / "bin" / "python")
    if not (folder / "ready").exists():
        subprocess.run([sys.executable, "-m", "venv", "--clear", folder / "venv"], check=True)
        pip = [python, "-m", "pip", "--quiet"]
        download = ["download", "--no-deps", "--no-binary", folder.name, "--dest", str(folder)]
        subprocess.run([*pip, *download, requirement], check=True)
        with tarfile.open(next(folder.glob("*.tar.gz"))) as archive:
            archive.extractall(folder / "source", filter="data")
        source = str(next((folder / "source").iterdir()))
        subprocess.run([*pip, "install", *REQUIREMENTS, "--editable", source], check=True)
        (folder / "ready").touch()
    return next((folder / "source").iterdir()), python


def seconds(command: list[str], root: Path, cold: bool) -> float:
    if cold:
        for cache in [*root.rglob("__pycache__"), root / ".greenrot"]:
            shutil.rmtree(cache, ignore_errors=True)
    start = time.perf_counter()
    done = subprocess.run(command, cwd=root, env=ENVIRONMENT, capture_output=True, check=False)
    elapsed = time.perf_counter() - start
    if done.returncode != 0:
        sys.exit(f"{command} failed:\n{done.stdout.decode()}{done.stderr.decode()}")
    return elapsed


def compare(commands: dict[str, list[str]], root: Path, rounds: int, cold: bool) -> str:
    for command in commands.values():
        seconds(command, root, cold)
    times = [[seconds(it, root, cold) for it in commands.values()] for _ in range(rounds)]
    cells = [f"plain {statistics.median(row[0] for row in times):.2f} s"]
    for column, name in list(enumerate(commands))[1:]:
        ratios = [row[column] / row[0] for row in times]
        low, median, high = statistics.quantiles(ratios, n=4)
        cells.append(f"{name} {median:.3f} (quartiles {low:.2f} to {high:.2f})")
    return ", ".join(cells)


def main(greenrot: str, work: str, rounds: str = "21", peers: str = "") -> None:
    for requirement, arguments in SUITES.items():
        root, python = install(Path(work).resolve(), requirement)
        pytest = [python, "-m", "pytest", "-q", "-p", "no:cacheprovider", "tests", *arguments]
        plain = [*pytest, "-p", "no:pytest_cov"]
        check = [str(Path(greenrot).resolve()), "check", "--fail-on", "never", "--", *plain]
        commands = {"plain": plain, "check": check}
        coverage = {"coverage": [*pytest, "--cov=.", "--cov-context=test", "--cov-report="]}
        warm = commands | coverage if peers else commands
        print(f"{requirement}, warm: {compare(warm, root, int(rounds), False)}", flush=True)
        if peers:
            print(f"{requirement}, cold: {compare(commands, root, int(rounds), True)}", flush=True)


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    main(*sys.argv[1:])
