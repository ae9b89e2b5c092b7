#!/usr/bin/env python3
"""Times `greenrot check` against plain pytest on real suites, which it installs in WORK.

`--peers` adds coverage.py with per-test contexts and slipcover, and then times `check` and pytest
with no cache at all, as in a fresh checkout.
"""

import argparse
import subprocess
import sys
import tarfile
from pathlib import Path

from rounds import STATE, Command, checking, compare

REQUIREMENTS = ["pytest==8.3.5", "pytest-cov", "slipcover", "simplejson", "tzdata"]
SUITES = {
    "click==8.2.1": ["tests", "-k", "not test_echo_via_pager"],
    "marshmallow==3.26.1": ["tests"],
    "more-itertools==10.7.0": ["tests", "-k", "not test_primes and not test_roundtrip"],
    "networkx==3.4.2": [f"networkx/{part}" for part in ["classes", "generators", "readwrite"]],
}
CACHES = ["**/__pycache__", STATE]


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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("greenrot", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--rounds", type=int, default=21)
    parser.add_argument("--peers", action="store_true")
    parser.add_argument("--only", metavar="SUITE", default="")
    options = parser.parse_args()
    for suite in [suite for suite in SUITES if suite.startswith(options.only)]:
        root, python = install(options.work.resolve(), suite)
        pytest = ["-m", "pytest", "-q", "-p", "no:cacheprovider", *SUITES[suite]]
        plain = [python, *pytest, "-p", "no:pytest_cov"]
        warm = [Command("plain", plain), Command("check", checking(options.greenrot, plain))]
        cold = [Command(it.name, it.words, without=CACHES) for it in warm]
        if options.peers:
            coverage = ["--cov=.", "--cov-context=test", "--cov-report="]
            warm.append(Command("coverage.py", [python, *pytest, *coverage]))
            # pytest warns of slipcover's plugin, and a suite may turn warnings into errors.
            quiet = "-Wignore::pytest.PytestAssertRewriteWarning"
            warm.append(Command("slipcover", [python, "-m", "slipcover", *plain[1:], quiet]))
        print(f"{suite}, warm: {compare(warm, root, options.rounds)}", flush=True)
        if options.peers:
            print(f"{suite}, cold: {compare(cold, root, options.rounds)}", flush=True)


if __name__ == "__main__":
    main()
