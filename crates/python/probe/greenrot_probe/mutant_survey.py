"""Records which functions each test reaches in the first run. `survey/record.rs` reads this."""

from __future__ import annotations

import os
import sys
from time import time_ns

from .mutant_switches import Switches
from .system import append, join, read, unique_name
from .trace_file import encode

# Names the host for the processes that run tests on its behalf, as xdist's workers do.
HOST_VARIABLE = "GREENROT_HOST"
CLASSES = (bool, int, float, str, bytes, list, dict, tuple, set, frozenset, type(None))


def now() -> int:
    return time_ns() // 1000


class Survey(Switches):
    def __init__(self, count: int, traces: str) -> None:
        super().__init__([True] * (2 * count))
        self.count_of_functions, self.traces = count, traces
        self.path = join(traces, unique_name() + ".jsonl")
        self.start = (os.getcwd(), dict(os.environ))
        self.host = os.environ.get(HOST_VARIABLE, "")
        self.reached: list[int] = []
        self.returned: set[tuple[int, type]] = set()
        # A process is taken for some test's child until it runs a test itself.
        self.runs_tests = self.in_test = False
        self.since = 0

    def write(self, record: dict[str, object]) -> None:
        try:
            append(self.path, f"{encode(record)}\n".encode())
        except OSError:
            # A test may have used up its descriptors, or dropped its rights.
            pass

    def enter(self, number: int) -> bool:
        self[number] = False
        self.reached.append(number)
        if not self.runs_tests:
            self.write({"type": "child", "time": now(), "function": number})
        return False

    def returning(self, number: int, value: object) -> object:
        self[self.count_of_functions + number] = False
        if (number, type(value)) not in self.returned and value is not NotImplemented:
            self.returned.add((number, type(value)))
            self.write({"type": "returned", "function": number, "class": class_of(value)})
        return value

    def become_host(self) -> None:
        if not self.host:
            self.host = os.environ[HOST_VARIABLE] = unique_name()
            folder, variables = self.start
            command = [sys.executable, *original_arguments()]
            host = {"name": self.host, "command": command, "dir": folder, "env": variables}
            self.write({"type": "host", **host})

    def begin(self) -> None:
        if not self.runs_tests:
            self.note_loaded()
        self.in_test = True

    def end(self, key: str, test: str, path: str | None, outcome: str) -> None:
        """What ran since the last test, such as a class's set-up, counts for this one."""
        start, self.since, self.in_test = self.since, now(), False
        names = {"host": self.host, "key": key, "id": test, "path": path}
        times = {"start": start, "end": self.since}
        self.write({"type": "test", **names, **times, "outcome": outcome, "reached": self.take()})

    def note_loaded(self) -> None:
        """Records what has run outside the tests."""
        self.write({"type": "loaded", "host": self.host, "functions": self.take()})
        self.runs_tests, self.since = True, now()

    def take(self) -> list[int]:
        reached, self.reached = self.reached, []
        for number in reached:
            self[number] = self[self.count_of_functions + number] = True
        return reached

    def at_exit(self) -> None:
        if self.runs_tests:
            self.note_loaded()

    def after_fork(self) -> None:
        self.path = join(self.traces, unique_name() + ".jsonl")
        self.runs_tests = self.runs_tests and not self.in_test


def class_of(value: object) -> str:
    own = type(value)
    for known in CLASSES:
        if issubclass(own, known):
            return known.__name__
    is_iterator = "__next__" in vars(own) and own.__module__ in ("builtins", "itertools")
    return "iterator" if is_iterator else "object"


def original_arguments() -> list[str]:
    """The interpreter's options and arguments."""
    if sys.version_info >= (3, 10):
        return sys.orig_argv[1:]
    return os.fsdecode(read("/proc/self/cmdline")).split("\0")[1:-1]
