"""Runs the jobs that greenrot sends, each in a fork of a process that has collected the tests.

`worker/messages.rs` defines the messages.
"""

from __future__ import annotations

import gc
import os
import sys
from os import _exit, write

from .mutant_switches import NAME
from .plan import parse_json
from .system import getpid, join
from .trace_file import encode

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, NoReturn

    from .mutant_switches import Mutants

KILL = 9
# In bytes, which a pipe takes without blocking.
MOST_NAMES = 4096


class Job:
    """Chooses the tests of one job, and reports on them."""

    def __init__(self, request: Any, worker: Worker) -> None:
        self.worker, self.process = worker, getpid()
        self.keys: list[str] = [it["key"] for it in request["tests"]]
        self.spin_millis: dict[str, int] = {it["key"]: it["spin_millis"] for it in request["tests"]}
        self.all_but: list[str] | None = request["all_but"]
        self.stop_at_failure: bool = request["stop_at_failure"]

    def choose(self, tests: dict[str, list[Any]], in_order: list[tuple[str, Any]]) -> list[Any]:
        """Gives the keys with their tests."""
        if self.all_but is None:
            return [(key, test) for key in self.keys for test in tests.get(key, ())]
        left_out = set(self.all_but)
        return [(key, test) for key, test in in_order if key not in left_out]

    def begin(self, key: str) -> None:
        def give_up() -> None:
            if getpid() == self.process:
                self.end(key, "failed")
                _exit(0)

        self.worker.send({"type": "began", "key": key})
        self.worker.mutants.reached.clear()
        millis = self.spin_millis.get(key)
        self.worker.mutants.watch((millis or 0) / 1000, give_up if millis else None)

    def end(self, key: str, outcome: str) -> bool:
        """Says whether the job goes on."""
        self.worker.mutants.watch(0.0, None)
        if getpid() == self.process and outcome in ("passed", "failed"):
            self.worker.send({"type": outcome, "key": key})
        return not (outcome == "failed" and self.stop_at_failure)


class Worker:
    def __init__(self, mutants: Mutants) -> None:
        self.mutants = mutants
        self.requests = open(join(mutants.folder, "requests"), "rb")  # noqa: SIM115
        self.events = os.open(join(mutants.folder, "events"), os.O_WRONLY)

    def send(self, event: dict[str, object]) -> None:
        write(self.events, f"{encode(event)}\n".encode())

    def refuse(self) -> NoReturn:
        """For a suite that could not be loaded."""
        self.send({"type": "ready", "failed": True})
        _exit(1)

    def serve(
        self, tests: list[tuple[str, Any]], run: Callable[[Job, list[Any]], None]
    ) -> NoReturn:
        """`tests` are the keys with their tests, in the suite's order."""
        by_key: dict[str, list[Any]] = {}
        for key, test in tests:
            by_key.setdefault(key, []).append(test)

        def carry_out(request: Any) -> None:
            self.mutants.reload()
            job = Job(request, self)
            run(job, job.choose(by_key, tests))

        sys.settrace(None)
        self.send({"type": "ready"})
        for line in self.requests:
            request = parse_json(line)
            if request["type"] == "run" and request["last"]:
                carry_out(request)
                self.send({"type": "ready"})
            elif request["type"] == "run":
                self.send({"type": "ready", "failed": not self.in_a_fork(carry_out, request)})
        _exit(0)

    def in_a_fork(self, carry_out: Callable[[Any], None], request: Any) -> bool:
        """Says whether the job came to its end. Any further request stops it."""
        from select import select

        # A collection in the fork would write to every object, and so copy all the memory.
        gc.freeze()
        known = len(sys.modules)
        listener, speaker = os.pipe()
        child = os.fork()
        if child == 0:
            status = 1
            try:
                os.setpgid(0, 0)
                carry_out(request)
                status = 0
            finally:
                write(speaker, b" " if self.mutants.bodies else libraries_since(known))
                _exit(status)
        os.close(speaker)
        if listener not in select([listener, self.requests.fileno()], [], [])[0]:
            os.kill(child, KILL)
            libraries = b""
        else:
            libraries = os.read(listener, MOST_NAMES)
        os.close(listener)
        status = os.waitpid(child, 0)[1]
        try:
            os.killpg(child, KILL)
        except OSError:
            pass
        preload(libraries.decode().split())
        return status == 0


def libraries_since(known: int) -> bytes:
    """Names the installed modules that a job has imported, unless one may need the project's."""
    new = {name: vars(it) for name, it in list(sys.modules.items())[known:] if type(it) is type(os)}
    installed = (sys.prefix + os.sep, sys.base_prefix + os.sep)
    names = [name for name, it in new.items() if str(it.get("__file__")).startswith(installed)]
    if any(NAME in it for it in new.values()):
        return b" "
    return " ".join([*names, ""]).encode()[:MOST_NAMES] or b" "


def preload(names: list[str]) -> None:
    """Imports what each fork would otherwise import again."""
    for name in names:
        try:
            __import__(name)
        except BaseException:
            pass
