"""Times commands against a plain one, in rounds.

Each round runs every command once, in a rotating order, so a change in the machine's load falls on
all of them alike. A ratio is the median of the rounds' own ratios.
"""

import os
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

ENVIRONMENT = {name: it for name, it in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
# Within the project, where a cold run can remove it.
STATE = ENVIRONMENT["GREENROT_STATE_DIR"] = ".greenrot-state"


@dataclass
class Command:
    name: str
    words: list[str]
    # Patterns of the folders that are removed before each run.
    without: Sequence[str] = ()

    def seconds(self, root: Path) -> float:
        for cache in [it for pattern in self.without for it in root.glob(pattern)]:
            shutil.rmtree(cache)
        start = time.perf_counter()
        done = subprocess.run(self.words, cwd=root, env=ENVIRONMENT, capture_output=True)
        elapsed = time.perf_counter() - start
        if done.returncode != 0:
            output = (done.stdout + done.stderr).decode(errors="replace")
            sys.exit(f"{self.words} failed:\n{output[-4000:]}")
        return elapsed


def checking(greenrot: Path, words: list[str]) -> list[str]:
    return [str(greenrot.resolve()), "check", "--fail-on", "never", "--", *words]


def compare(commands: list[Command], root: Path, rounds: int) -> str:
    """The first command is the plain one. Each runs once beforehand, to fill its caches."""
    for command in commands:
        command.seconds(root)
    times: dict[str, list[float]] = {command.name: [] for command in commands}
    for number in range(rounds):
        first = number % len(commands)
        for command in commands[first:] + commands[:first]:
            times[command.name].append(command.seconds(root))
    plain = times.pop(commands[0].name)
    cells = [f"plain {statistics.median(plain):.3f} s"]
    for name, own in times.items():
        ratios = [seconds / base for seconds, base in zip(own, plain)]
        low, median, high = statistics.quantiles(ratios, n=4, method="inclusive")
        cells.append(f"{name} {median:.3f} (quartiles {low:.2f} to {high:.2f})")
    return ", ".join(cells)
